/*
 * upkeep.h
 *	  Bringing a denormalized copy up to date with this transaction's changes.
 */
#ifndef WIDE_VIEW_JOINED_UPKEEP_H
#define WIDE_VIEW_JOINED_UPKEEP_H

#include "src/view/joined/reach.h"

/*
 * Redoes the rows that the changes affect; with NULL, compares the whole copy
 * with its query, for which the caller's lock must keep out its other writers.
 * Runs as the copy's owner, in a command of its own.
 */
extern void wide_bring_up_to_date(const WideCopyStatements *statements, const WideChanges *changes);

/*
 * The same, under such a lock, for a partition that has come to one of the join's
 * tables or left it, as wide_backlog_add_partition() says.
 */
extern void wide_carry_partition(const WideCopyStatements *statements, int table, Oid partition,
								 WideSide side);

#endif /* WIDE_VIEW_JOINED_UPKEEP_H */
