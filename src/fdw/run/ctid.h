/*
 * ctid.h
 *	  The ctids that queries see, which last until the transaction ends.
 */
#ifndef WIDE_FDW_RUN_CTID_H
#define WIDE_FDW_RUN_CTID_H

#include "storage/itemptr.h"
#include "utils/snapshot.h"

#include "src/range/ranges.h"
#include "src/row/row.h"

extern void wide_ctid(Relation rel, const LsmRecord *row, ItemPointer ctid);

/* Gives its ctid to a copy of a row that the snapshot shows.  It leaks into the current context. */
extern void wide_find_ctid(Relation rel, Snapshot snapshot, TupleTableSlot *row);

/* The key that a ctid stands for, good until the next call.  False if it is another table's. */
extern bool wide_ctid_key(Relation rel, ItemPointer ctid, WideKey *key);

/*
 * The keys that a tid, or an array of them, stands for.  The rows that are there
 * now may have other ctids, so the scan must still check its condition.
 */
extern WideRanges wide_ctid_ranges(Relation rel, NullableDatum value, bool is_array);

#endif /* WIDE_FDW_RUN_CTID_H */
