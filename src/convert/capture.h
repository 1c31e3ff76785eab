/*
 * capture.h
 *	  Noting which rows of a table change while it is being converted.
 */
#ifndef WIDE_CONVERT_CAPTURE_H
#define WIDE_CONVERT_CAPTURE_H

#include "utils/snapshot.h"
#include "utils/tuplesort.h"

#include "src/row/row.h"

/*
 * Between these, writers of the table fill its log if it has one, and DDL waits.
 * The span outlasts commits, but an abort or the session's end closes it.
 */
extern void wide_begin_capture(Oid relid);
extern void wide_end_capture(Oid relid);

/*
 * The places of the rows that were written between two snapshots, as sorted bytea
 * Datums, with repeats.  A place is a heap's tid, or else a key for wide_place_key().
 */
extern Tuplesortstate *wide_changed_places(Relation rel, Snapshot before, Snapshot after);
extern bool wide_place_key(LsmSlice place, WideKey *key);

extern void wide_register_capture(void);

#endif /* WIDE_CONVERT_CAPTURE_H */
