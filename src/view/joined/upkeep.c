/*
 * upkeep.c
 *	  Bringing a denormalized copy up to date with this transaction's changes.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "nodes/nodeFuncs.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#include "src/catalog/owner.h"
#include "src/types/clock.h"
#include "src/view/joined/difference.h"
#include "src/view/joined/upkeep.h"

/* Whether the same other transactions have ended for both.  It may say no in doubt. */
static bool
same_moment(Snapshot a, Snapshot b)
{
	return a->xmax == b->xmax && a->xcnt == b->xcnt &&
		   (a->xcnt == 0 || memcmp(a->xip, b->xip, a->xcnt * sizeof(TransactionId)) == 0);
}

/*
 * Walks and locks until a walk needs no lock that was not held when its
 * snapshot was taken.  Nobody else can then commit a change that it should see.
 */
static WideReach *
reach_under_locks(const WideCopyStatements *statements, const WideChanges *changes, Relation copy)
{
	const WideJoinLocks *held = NULL;

	for (;;)
	{
		WideReach *reach = wide_reach_begin(statements, changes, GetLatestSnapshot());

		if (!wide_join_locks_take(reach->locks, held, copy) ||
			same_moment(reach->snapshots[WIDE_AFTER], GetLatestSnapshot()))
			return reach;
		held = reach->locks;
		wide_reach_end(reach);
	}
}

static WideDifference *
make_difference(const WideReach *reach, Relation copy)
{
	WideDifference *difference = wide_difference_begin(copy);

	wide_reach_rows(reach, WIDE_BEFORE, wide_difference_old_row, difference);
	wide_reach_rows(reach, WIDE_AFTER, wide_difference_new_row, difference);
	return difference;
}

/*
 * A transaction with one snapshot must find the copy equal to the query in that
 * snapshot too, so the difference has to be the one that the snapshot calls for.
 */
static void
check_repeatable(const WideReach *latest, const WideDifference *difference, Relation copy)
{
	if (same_moment(latest->snapshots[WIDE_AFTER], GetTransactionSnapshot()))
		return;

	WideReach *reach =
		wide_reach_begin(latest->statements, latest->changes, GetTransactionSnapshot());
	WideDifference *expected = make_difference(reach, copy);

	if (wide_difference_digest(expected) != wide_difference_digest(difference))
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("could not serialize access due to concurrent update"),
				errdetail("Another transaction changed rows that view \"%s\" joins to these.",
						  RelationGetRelationName(copy)));
	wide_difference_discard(expected);
	wide_reach_end(reach);
}

static void
redo_affected_rows(const WideCopyStatements *statements, const WideChanges *changes, Relation copy)
{
	WideReach *reach = reach_under_locks(statements, changes, copy);
	WideDifference *difference = make_difference(reach, copy);

	if (IsolationUsesXactSnapshot())
		check_repeatable(reach, difference, copy);
	wide_reach_end(reach);

	PushActiveSnapshot(GetTransactionSnapshot());
	wide_difference_apply(difference, GetActiveSnapshot());
	PopActiveSnapshot();
}

static void
redo_all_rows(const WideCopyStatements *statements, Relation copy)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	WideDifference *difference = wide_difference_begin(copy);

	wide_run_plan(statements->stored, NULL, snapshot, wide_difference_old_row, difference);
	wide_run_plan(statements->wanted, NULL, snapshot, wide_difference_new_row, difference);
	wide_difference_apply(difference, snapshot);
	UnregisterSnapshot(snapshot);
}

/* The difference moves Datums from one to the other, so a difference would be fatal. */
static void
check_columns(const WideCopyStatements *statements, Relation copy)
{
	TupleDesc desc = RelationGetDescr(copy);
	bool same = desc->natts == statements->ncolumns;

	for (int i = 0; same && i < desc->natts; i++)
		same =
			TupleDescAttr(desc, i)->atttypid ==
			exprType(
				(Node *) list_nth_node(TargetEntry, statements->join->query->targetList, i)->expr);
	if (!same)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("columns of view \"%s\" are not those of its query",
					   RelationGetRelationName(copy)),
				errhint("Drop the view and call wide.denormalize again."));
}

void
wide_bring_up_to_date(const WideCopyStatements *statements, const WideChanges *changes)
{
	wide_check_clock_for_write();

	/* ExclusiveLock waits for all who have written the copy, and lets readers in. */
	Relation copy =
		table_open(statements->copy, changes != NULL ? RowExclusiveLock : ExclusiveLock);
	WideSavedRole saved = wide_become_owner(statements->owner);

	check_columns(statements, copy);

	/* A policy could hide a row now that it showed before: fail, rather than drift. */
	set_config_option("row_security", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
					  false);
	SPI_connect();
	if (changes != NULL)
		redo_affected_rows(statements, changes, copy);
	else
		redo_all_rows(statements, copy);
	SPI_finish();
	wide_leave_owner(saved);
	table_close(copy, NoLock);
	CommandCounterIncrement();
}
