/*
 * upkeep.h
 *	  Bringing a denormalized copy up to date with this transaction's changes.
 */
#ifndef WIDE_VIEW_JOINED_UPKEEP_H
#define WIDE_VIEW_JOINED_UPKEEP_H

#include "src/view/joined/reach.h"

/*
 * Redoes the rows that the changes affect; with NULL, compares the whole copy
 * with its query.  Runs as the copy's owner, in a command of its own.
 */
extern void wide_bring_up_to_date(const WideCopyStatements *statements, const WideChanges *changes);

#endif /* WIDE_VIEW_JOINED_UPKEEP_H */
