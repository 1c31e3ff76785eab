/*
 * delete_many.h
 *	  Deleting many rows without locking and reading each.  Checks no privilege.
 */
#ifndef WIDE_ROW_DELETE_MANY_H
#define WIDE_ROW_DELETE_MANY_H

#include "src/row/writer.h"

/* Is given each row that is gone, with its partition's live statics or NULL. */
typedef void (*WideDeletedRow)(void *arg, const LsmRecord *row, const LsmRecord *statics);

/*
 * Deletes the rows of a range within one partition, though not its statics, by one
 * record, which also hides the back-dated writes that come later.  It starts a new
 * command.  Rows are read only for an observer, for deleted if that is not NULL, under
 * SERIALIZABLE, or if some may be dated after the delete.  Returns how many it saw go.
 */
extern uint64 wide_writer_delete_range(WideWriter *writer, LsmRange range, WideDeletedRow deleted,
									   void *arg);

/* Tombstones for rows that the writer's snapshot has shown, to be loaded all at once. */
typedef struct WideSweep WideSweep;

/* Lives in the writer's memory.  NULL if the table has observers. */
extern WideSweep *wide_sweep_begin(WideWriter *writer);
extern void wide_sweep_add(WideSweep *sweep, WideKey key);

/*
 * Deletes all the rows, and counts them.  False, with none deleted, if one has changed
 * since the snapshot or has a cell that may be later than the delete.
 */
extern bool wide_sweep_end(WideSweep *sweep, uint64 *count);

#endif /* WIDE_ROW_DELETE_MANY_H */
