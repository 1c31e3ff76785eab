/*
 * read.h
 *	  Reading the rows of a wide table, for callers that have no SQL statement.
 *
 * A read checks the current role's privileges as a SELECT would.  The caller
 * keeps the table open and the snapshot alive until it ends.
 */
#ifndef WIDE_EXEC_READ_H
#define WIDE_EXEC_READ_H

#include "src/row/reader.h"

typedef struct WideRead
{
	const Bitmapset *columns; /* attnums to give; the others may come back NULL */
	const Bitmapset *tested;  /* others that the caller needs SELECT on */
	bool keys;				  /* it calls wide_read_key() */
	bool times;				  /* it calls wide_read_times(), which takes SELECT on every column */
	bool reverse;
	bool lone_statics; /* as in WideReadOptions */

	/*
	 * An open view that wide_read_seek_keys() reads in the table's place, or NULL.
	 * It must be in step for the snapshot.  Like an index, it needs no privilege.
	 */
	Relation view;
	const AttrNumber *column_of; /* by the table's attnum - 1: its copy in the view */
} WideRead;

typedef struct WideTimes
{
	TimestampTz written;
	int64 expiry; /* or LSM_NEVER */
} WideTimes;

typedef struct WideRows WideRows;

/* Lives in the current memory context. */
extern WideRows *wide_read_begin(Relation rel, Snapshot snapshot, const WideRead *read);
extern void wide_read_end(WideRows *rows);

/* A row is good until the next of these calls.  NULL if there is none. */
extern void wide_read_seek(WideRows *rows, const LsmRange *range);
extern TupleTableSlot *wide_read_next(WideRows *rows);
extern TupleTableSlot *wide_read_get(WideRows *rows, WideKey key);

/* Of the last row: its key, and the times of a column outside it.  False for a null. */
extern WideKey wide_read_key(const WideRows *rows);
extern bool wide_read_times(const WideRows *rows, AttrNumber attnum, WideTimes *times);

/* For a column that has times: those of each element, in the order of compound.h. */
extern WideTimes *wide_read_element_times(const WideRows *rows, AttrNumber attnum, int *count);

/*
 * Finds keys for wide_read_get(), which may be called meanwhile.  The range is of
 * the view if there is one, but the keys are always the table's.
 */
extern void wide_read_seek_keys(WideRows *rows, const LsmRange *range);
extern bool wide_read_next_key(WideRows *rows, WideKey *key);

/* Warns of a scan that has passed more than wide.tombstone_warn_threshold. */
extern void wide_warn_of_tombstones(Relation rel, uint64 tombstones);

#endif /* WIDE_EXEC_READ_H */
