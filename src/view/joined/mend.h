/*
 * mend.h
 *	  Writing to a copy what it lacks.
 */
#ifndef WIDE_VIEW_JOINED_MEND_H
#define WIDE_VIEW_JOINED_MEND_H

#include "src/view/joined/delta.h"

/* The records that the copy should have in a snapshot.  The caller ends them. */
extern WideSorted *wide_wanted_records(const WideCopy *copy, Snapshot snapshot, int kilobytes);

/*
 * Applies a delta, under the active snapshot.  It leads up to the tables as the given
 * snapshot shows them or, with NULL, it is this transaction's own.
 */
extern void wide_apply_delta(const WideCopy *copy, const WideDelta *delta, Snapshot leads_to);

/* Applies this transaction's own delta or, while the copy is being built, leaves it for the build.
 */
extern void wide_carry_delta(const WideCopy *copy, const WideDelta *delta);

/* Compares the whole copy with its query as they are now.  The caller keeps other writers out. */
extern void wide_mend_all(const WideCopy *copy);

#endif /* WIDE_VIEW_JOINED_MEND_H */
