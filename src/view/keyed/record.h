/*
 * record.h
 *	  Comparing and deleting the records of a view.
 */
#ifndef WIDE_VIEW_KEYED_RECORD_H
#define WIDE_VIEW_KEYED_RECORD_H

#include "nodes/bitmapset.h"

#include "src/range/span.h"
#include "src/row/row.h"

/* Whether a cell, which may be NULL, is other than null at a time. */
static inline bool
wide_cell_has_value(const LsmCell *cell, int64 time)
{
	return cell != NULL && cell->kind > LSM_CELL_NULL && cell->expiry > time;
}

/* When a record becomes a row, or the given time if that is later. */
extern int64 wide_birth(const LsmRecord *record, int64 from);

/*
 * Whether two records of one key read the same from a time on: in values and
 * expiries, and in the write times of the given columns.
 */
extern bool wide_same_row(const LsmRecord *a, const LsmRecord *b, int64 from,
						  const Bitmapset *timed);

/* Of its key and its values, and not of their times. */
extern uint64 wide_hash_record(const LsmRecord *record);

/* A record that deletes another's key. */
static inline LsmRecord
wide_view_tombstone(const LsmRecord *record, int64 time)
{
	return (LsmRecord){.key = record->key,
					   .partition_len = record->partition_len,
					   .kind = LSM_DELETE,
					   .time = time,
					   .expiry = LSM_NEVER};
}

#endif /* WIDE_VIEW_KEYED_RECORD_H */
