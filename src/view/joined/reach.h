/*
 * reach.h
 *	  What a set of changes reaches: the join values to lock, and the rows to redo.
 */
#ifndef WIDE_VIEW_JOINED_REACH_H
#define WIDE_VIEW_JOINED_REACH_H

#include "src/view/joined/delta.h"
#include "src/view/joined/join_lock.h"

/* Changes that this transaction has made, and the copy lacks. */
typedef struct WideChanges
{
	CommandId first_command;

	/* By table of the join: the versions that went, and those that came. */
	WideCtids **versions[WIDE_NSIDES];
} WideChanges;

typedef struct WideReach
{
	const WideCopyStatements *statements;
	const WideChanges *changes;

	/* They agree on other transactions, and differ just by the changes. */
	Snapshot snapshots[WIDE_NSIDES];

	WideFinder finder;
	WideJoinLocks *locks;

	/* By table that heads a group: rows of its parent whose matches there change. */
	WideCtids **anchors;
} WideReach;

/* Walks the tables as a snapshot shows them. */
extern WideReach *wide_reach_begin(const WideCopyStatements *statements, const WideChanges *changes,
								   Snapshot snapshot);
extern void wide_reach_end(WideReach *reach);

/*
 * Gives, once each, the rows of the join on one side of the changes.  The rows
 * that it leaves out are the same on both sides.
 */
extern void wide_reach_rows(WideReach *reach, WideSide side, WideRowCallback callback, void *arg);

#endif /* WIDE_VIEW_JOINED_REACH_H */
