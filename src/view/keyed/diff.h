/*
 * diff.h
 *	  Comparing what a view holds with what it should.
 */
#ifndef WIDE_VIEW_KEYED_DIFF_H
#define WIDE_VIEW_KEYED_DIFF_H

#include "src/row/row.h"
#include "src/view/keyed/view.h"

/* One key's record in the view, and from the source.  One of them may be NULL. */
typedef void (*WideDifference)(void *arg, const LsmRecord *stored, const LsmRecord *wanted);

/*
 * Reports each difference in one snapshot, in key order.  A key that the source
 * gives twice is 23505.  The caller has locked the view's base, if it has one.
 */
extern void wide_view_diff(Relation rel, Snapshot snapshot, WideDifference report, void *arg);

/* The same as faults, for wide.verify().  Does nothing for a table that is not a view. */
extern void wide_view_verify(Relation rel, LsmReport report, void *arg);

/* Adds a record to a batch, which stays within maintenance_work_mem. */
extern void wide_view_spool(LsmBatch *batch, const LsmRecord *record);

#endif /* WIDE_VIEW_KEYED_DIFF_H */
