/*
 * journal.h
 *	  Deltas that are left for another to apply: a concurrent build, or an outer statement.
 */
#ifndef WIDE_VIEW_JOINED_JOURNAL_H
#define WIDE_VIEW_JOINED_JOURNAL_H

#include "src/view/joined/delta.h"

/* Waits for nobody. */
extern void wide_journal_add(Relation copy, const WideDelta *delta);

/* Removes the entries that a snapshot sees, and adds their net effect to a delta.  Counts them. */
extern uint64 wide_journal_take(Relation copy, Snapshot snapshot, WideDelta *delta);

#endif /* WIDE_VIEW_JOINED_JOURNAL_H */
