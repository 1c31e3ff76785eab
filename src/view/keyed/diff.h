/*
 * diff.h
 *	  Comparing what a view holds with what it should.
 */
#ifndef WIDE_VIEW_KEYED_DIFF_H
#define WIDE_VIEW_KEYED_DIFF_H

#include "src/types/clock.h"
#include "src/view/keyed/record.h"
#include "src/view/keyed/sorted.h"
#include "src/view/keyed/view.h"

/* One key's record in the view, and from the source.  One of them may be NULL. */
typedef void (*WideDifference)(void *arg, const LsmRecord *stored, const LsmRecord *wanted);

typedef struct WideDiff
{
	Relation view;
	WideSorted *stored; /* or NULL for all that the view holds in the snapshot */
	Snapshot snapshot;
	WideSorted *wanted;
	const Bitmapset *timed; /* the columns whose write times must agree too */
	bool shows_keys;		/* in errors */
} WideDiff;

/* Reports each difference, in key order.  A key that is wanted twice is 23505. */
extern void wide_diff(const WideDiff *diff, WideDifference report, void *arg);

/* The same for a whole view and its source.  The caller has locked the base, if there is one. */
extern void wide_view_diff(Relation rel, Snapshot snapshot, WideDifference report, void *arg);

/* That, or another like it. */
typedef void (*WideViewDiff)(Relation rel, Snapshot snapshot, WideDifference report, void *arg);

/* Their differences as faults, for wide.verify().  They do nothing for a table that is not a view.
 */
extern void wide_view_verify(Relation rel, LsmReport report, void *arg);
extern void wide_view_verify_by(Relation rel, WideViewDiff diff, LsmReport report, void *arg);

/* The record that mends a difference. */
static inline LsmRecord
wide_correction(const LsmRecord *stored, const LsmRecord *wanted)
{
	return wanted ? *wanted : wide_view_tombstone(stored, wide_now());
}

#endif /* WIDE_VIEW_KEYED_DIFF_H */
