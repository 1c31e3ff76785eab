/*
 * reach.c
 *	  What a set of changes reaches: the join values to lock, and the rows to redo.
 *
 * From each changed row we walk the join's tree outward, by its edges
 * alone and with no filter, so it reaches at least what the query does.  The
 * README says why the locks that it picks are enough.
 */
#include "postgres.h"

#include "access/xact.h"
#include "common/hashfn.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/view/joined/reach.h"

/* A walk from the changed rows of one table, on one side of the changes. */
typedef struct Walk
{
	WideReach *reach;
	int origin;
} Walk;

typedef struct ValueLocker
{
	WideJoinLocks *locks;
	const WideCrossing *crossing;
	WideJoinLockMode mode;
} ValueLocker;

/* Hands on the rows of one plan that no earlier plan gives.  See selects(). */
typedef struct Selection
{
	const WideReach *reach;
	WideSide side;
	int plan;
	WideRowCallback callback;
	void *arg;
} Selection;

/* Whether the crossing leaves a left join's right side, or a subquery, that holds the origin. */
static bool
leaves_group(const Walk *walk, const WideCrossing *crossing)
{
	const WideJoin *join = walk->reach->statements->join;

	return crossing->child == crossing->from && wide_heads_group(join, crossing->from) &&
		   wide_group_within(join, join->tables[walk->origin].group,
							 join->tables[crossing->from].group);
}

static WideJoinLockMode
lock_mode(const Walk *walk, const WideCrossing *crossing)
{
	if (crossing->child == crossing->to)
		return WIDE_JOIN_SHARE;
	if (crossing->from == walk->origin || leaves_group(walk, crossing))
		return WIDE_JOIN_EXCLUSIVE;
	return WIDE_JOIN_NO_LOCK;
}

/* Whether there is anything to lock beyond a crossing. */
static bool
leads_on(const Walk *walk, const WideCrossing *crossing)
{
	foreach_ptr(const WideCrossing, next, walk->reach->statements->crossings)
	{
		if (next->from == crossing->to && next->to != crossing->from &&
			(lock_mode(walk, next) != WIDE_JOIN_NO_LOCK || leads_on(walk, next)))
			return true;
	}
	return false;
}

static void
want_lock(void *arg, TupleTableSlot *slot)
{
	const ValueLocker *locker = arg;
	const WideCrossing *crossing = locker->crossing;
	uint64 hash = 0;

	for (int i = 0; i < slot->tts_nvalid; i++)
	{
		/* A NULL joins nothing. */
		if (slot->tts_isnull[i])
			return;
		hash = hash_combine64(
			hash, DatumGetUInt64(FunctionCall2Coll(&crossing->hashes[i], crossing->collations[i],
												   slot->tts_values[i], UInt64GetDatum(0))));
	}
	wide_join_locks_add(locker->locks, crossing->child, hash, locker->mode);
}

/* From two columns, of which the first is not NULL. */
static WideCtid
ctid_at(const TupleTableSlot *slot, int column)
{
	return (WideCtid){DatumGetObjectId(slot->tts_values[column + 1]),
					  *(ItemPointer) DatumGetPointer(slot->tts_values[column])};
}

static void
collect_ctid(void *set, TupleTableSlot *slot)
{
	wide_ctids_add(set, ctid_at(slot, 0));
}

static void
walk_from(const Walk *walk, int table, int previous, WideCtids *rows)
{
	WideReach *reach = walk->reach;

	foreach_ptr(const WideCrossing, crossing, reach->statements->crossings)
	{
		if (crossing->from != table || crossing->to == previous)
			continue;

		ValueLocker locker = {reach->locks, crossing, lock_mode(walk, crossing)};

		if (locker.mode != WIDE_JOIN_NO_LOCK)
			wide_projection_run_on(crossing->values, rows, &reach->finder, want_lock, &locker);
		if (!leaves_group(walk, crossing) && !leads_on(walk, crossing))
			continue;

		WideCtids *matches = wide_ctids_create();

		wide_plan_run_on(crossing->rows, rows, reach->finder.snapshot, collect_ctid, matches);
		if (leaves_group(walk, crossing))
			for (int i = 0; i < matches->count; i++)
				wide_ctids_add(reach->anchors[table], matches->items[i]);
		walk_from(walk, crossing->to, table, matches);
	}
}

WideReach *
wide_reach_begin(const WideCopyStatements *statements, const WideChanges *changes,
				 Snapshot snapshot)
{
	int ntables = statements->join->ntables;
	WideReach *reach = palloc(sizeof(WideReach));

	*reach = (WideReach){.statements = statements,
						 .changes = changes,
						 .locks = wide_join_locks_create(),
						 .anchors = palloc(ntables * sizeof(WideCtids *))};
	reach->snapshots[WIDE_BEFORE] = wide_snapshot_at(snapshot, changes->first_command);
	reach->snapshots[WIDE_AFTER] =
		wide_snapshot_at(reach->snapshots[WIDE_BEFORE], GetCurrentCommandId(false));
	for (int table = 0; table < ntables; table++)
		reach->anchors[table] = wide_ctids_create();

	for (int side = 0; side < WIDE_NSIDES; side++)
		for (int table = 0; table < ntables; table++)
		{
			Walk walk = {reach, table};

			reach->finder.snapshot = reach->snapshots[side];
			if (changes->versions[side][table]->count > 0)
				walk_from(&walk, table, -1, changes->versions[side][table]);
		}
	return reach;
}

void
wide_reach_end(WideReach *reach)
{
	wide_finder_end(&reach->finder);
	for (int side = 0; side < WIDE_NSIDES; side++)
		UnregisterSnapshot(reach->snapshots[side]);
}

/* Whether a row of the join has a version of a table at all. */
static bool
has_table(const WideCopyStatements *statements, const TupleTableSlot *slot, int table)
{
	return !statements->join->tables[table].hidden &&
		   !slot->tts_isnull[statements->tables[table].ctid_column];
}

static bool
has_one_of(const WideCopyStatements *statements, const TupleTableSlot *slot, int table,
		   WideCtids *set)
{
	return set->count > 0 && has_table(statements, slot, table) &&
		   wide_ctids_contain(set, ctid_at(slot, statements->tables[table].ctid_column));
}

/* Plan 2n is the "containing" of table n, and plan 2n + 1 its "anchored". */
static bool
selects(const Selection *selection, int plan, TupleTableSlot *slot)
{
	const WideReach *reach = selection->reach;
	const WideCopyStatements *statements = reach->statements;
	int table = plan / 2;

	if (plan % 2 == 0)
		return has_one_of(statements, slot, table,
						  reach->changes->versions[selection->side][table]);
	return !has_table(statements, slot, table) &&
		   has_one_of(statements, slot, statements->join->tables[table].parent,
					  reach->anchors[table]);
}

static void
pass_if_new(void *arg, TupleTableSlot *slot)
{
	const Selection *selection = arg;

	for (int plan = 0; plan < selection->plan; plan++)
		if (selects(selection, plan, slot))
			return;
	selection->callback(selection->arg, slot);
}

void
wide_reach_rows(WideReach *reach, WideSide side, WideRowCallback callback, void *arg)
{
	Selection selection = {reach, side, 0, callback, arg};

	reach->finder.snapshot = reach->snapshots[side];
	for (int table = 0; table < reach->statements->join->ntables; table++)
	{
		const WideTableStatements *plans = &reach->statements->tables[table];

		selection.plan = 2 * table;
		wide_rows_containing(reach->statements, table, reach->changes->versions[side][table],
							 &reach->finder, pass_if_new, &selection);
		selection.plan++;
		if (plans->anchored != NULL)
			wide_plan_run_on(plans->anchored, reach->anchors[table], reach->snapshots[side],
							 pass_if_new, &selection);
	}
}
