/*
 * unique.h
 *	  Keeping the declared key of a view unique.
 */
#ifndef WIDE_VIEW_KEYED_UNIQUE_H
#define WIDE_VIEW_KEYED_UNIQUE_H

#include "src/row/writer.h"
#include "src/view/keyed/sorted.h"
#include "src/view/keyed/view.h"

/* Adds a key to those to be checked, if a write of it matters.  Either record may be NULL. */
extern void wide_unique_note(WideSorted *keys, const LsmRecord *before, const LsmRecord *after);

/* Checks those keys, once the view's writer has been given all of a statement's records. */
extern void wide_unique_check_keys(const WideView *view, Relation rel, Snapshot snapshot,
								   WideWriter *writer, WideSorted *keys);

/* Checks all that a snapshot and this transaction's writes put in the view. */
extern void wide_unique_check_all(const WideView *view, Relation rel, Snapshot snapshot);

#endif /* WIDE_VIEW_KEYED_UNIQUE_H */
