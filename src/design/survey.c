/*
 * survey.c
 *	  What a set of changes reaches: the join values to lock, and the rows to redo.
 *
 * From each changed row the survey walks the join's tree outward, by its edges
 * alone and with no filter, so it reaches at least what the query does.  The
 * README says why the locks that it picks are enough.
 */
#include "postgres.h"

#include "access/xact.h"
#include "common/hashfn.h"
#include "utils/snapmgr.h"

#include "src/design/survey.h"

/* A walk from the changed rows of one table, on one side of the changes. */
typedef struct Walk
{
	WideSurvey *survey;
	int origin;
	Snapshot snapshot;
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
	const WideSurvey *survey;
	WideSide side;
	int plan;
	WideRowCallback callback;
	void *arg;
} Selection;

/* Whether the crossing leaves a left join's right side that holds the origin. */
static bool
leaves_group(const Walk *walk, const WideCrossing *crossing)
{
	const WideJoin *join = walk->survey->recipe->join;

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
	ListCell *cell;

	foreach(cell, walk->survey->recipe->crossings)
	{
		const WideCrossing *next = lfirst(cell);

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

static void
collect_ctid(void *set, TupleTableSlot *slot)
{
	wide_ctids_add(set, (ItemPointer) DatumGetPointer(slot->tts_values[0]));
}

static void
walk_from(const Walk *walk, int table, int previous, WideCtids *rows)
{
	WideSurvey *survey = walk->survey;
	ListCell *cell;

	foreach(cell, survey->recipe->crossings)
	{
		const WideCrossing *crossing = lfirst(cell);

		if (crossing->from != table || crossing->to == previous)
			continue;

		ValueLocker locker = {survey->locks, crossing, lock_mode(walk, crossing)};

		if (locker.mode != WIDE_JOIN_NO_LOCK)
			wide_ctids_run(rows, crossing->values, walk->snapshot, want_lock, &locker);
		if (!leaves_group(walk, crossing) && !leads_on(walk, crossing))
			continue;

		WideCtids *matches = wide_ctids_create();

		wide_ctids_run(rows, crossing->rows, walk->snapshot, collect_ctid, matches);
		if (leaves_group(walk, crossing))
			for (int i = 0; i < matches->count; i++)
				wide_ctids_add(survey->anchors[table], &matches->items[i]);
		walk_from(walk, crossing->to, table, matches);
	}
}

/* A snapshot that sees this transaction's commands before the given one. */
static Snapshot
snapshot_at(Snapshot snapshot, CommandId command)
{
	PushCopiedSnapshot(snapshot);
	GetActiveSnapshot()->curcid = command;
	snapshot = RegisterSnapshot(GetActiveSnapshot());
	PopActiveSnapshot();
	return snapshot;
}

WideSurvey *
wide_survey_begin(const WideRecipe *recipe, const WideChanges *changes, Snapshot snapshot)
{
	int ntables = recipe->join->ntables;
	WideSurvey *survey = palloc(sizeof(WideSurvey));

	*survey = (WideSurvey){.recipe = recipe,
						   .changes = changes,
						   .locks = wide_join_locks_create(),
						   .anchors = palloc(ntables * sizeof(WideCtids *))};
	survey->snapshots[WIDE_BEFORE] = snapshot_at(snapshot, changes->first_command);
	survey->snapshots[WIDE_AFTER] =
		snapshot_at(survey->snapshots[WIDE_BEFORE], GetCurrentCommandId(false));
	for (int table = 0; table < ntables; table++)
		survey->anchors[table] = wide_ctids_create();

	for (int side = 0; side < WIDE_NSIDES; side++)
		for (int table = 0; table < ntables; table++)
		{
			Walk walk = {survey, table, survey->snapshots[side]};

			if (changes->versions[side][table]->count > 0)
				walk_from(&walk, table, -1, changes->versions[side][table]);
		}
	return survey;
}

void
wide_survey_end(WideSurvey *survey)
{
	for (int side = 0; side < WIDE_NSIDES; side++)
		UnregisterSnapshot(survey->snapshots[side]);
}

/* The version of a table that a row of the query has, or NULL. */
static ItemPointer
version_in(const WideRecipe *recipe, TupleTableSlot *slot, int table)
{
	int column = recipe->ncolumns + table;

	return slot->tts_isnull[column] ? NULL
									: (ItemPointer) DatumGetPointer(slot->tts_values[column]);
}

/* Plan 2n is the "containing" of table n, and plan 2n + 1 its "lacking". */
static bool
selects(const Selection *selection, int plan, TupleTableSlot *slot)
{
	const WideSurvey *survey = selection->survey;
	int table = plan / 2;
	ItemPointer version = version_in(survey->recipe, slot, table);

	if (plan % 2 == 0)
		return version != NULL &&
			   wide_ctids_contain(survey->changes->versions[selection->side][table], version);
	if (version != NULL || survey->anchors[table]->count == 0)
		return false;

	ItemPointer parent =
		version_in(survey->recipe, slot, survey->recipe->join->tables[table].parent);

	return parent != NULL && wide_ctids_contain(survey->anchors[table], parent);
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
wide_survey_rows(const WideSurvey *survey, WideSide side, WideRowCallback callback, void *arg)
{
	Selection selection = {survey, side, 0, callback, arg};

	for (int table = 0; table < survey->recipe->join->ntables; table++)
	{
		const WideRecipeTable *plans = &survey->recipe->tables[table];

		selection.plan = 2 * table;
		wide_ctids_run(survey->changes->versions[side][table], plans->containing,
					   survey->snapshots[side], pass_if_new, &selection);
		selection.plan++;
		wide_ctids_run(survey->anchors[table], plans->lacking, survey->snapshots[side], pass_if_new,
					   &selection);
	}
}
