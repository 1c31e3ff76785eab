/*
 * build.c
 *	  Filling a view, and bringing it up to date.
 *
 * A plain build keeps the base's writers out, as CREATE INDEX does.  A
 * concurrent one lets them go on, and takes these transactions:
 *
 * 1. Fill the view from one snapshot, in bulk, while writers ignore it.  From
 *    the commit on, they keep it in step.
 * 2. Wait for the writers that began before that.  Then whatever the view lacks
 *    was committed during step 1, and a comparison in one snapshot finds it.
 * 3. Mend each difference, unless a writer has since written that key of the
 *    view: what it wrote is right, and newer.  If one is still at it, and so may
 *    roll back, commit and go to 2.  The build never waits while it holds a key,
 *    so it cannot deadlock with a writer.
 * 4. If the view is unique, writers check their keys against it from now on.
 *    Wait for those that do not, and then look for duplicates.
 *
 * The state is committed with each step, so a build can be resumed after any.
 * Locks are always taken on the source's tables first, and then on the view.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "commands/tablecmds.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/snapmgr.h"

#include "src/exec/observer.h"
#include "src/host/progress.h"
#include "src/row/writer.h"
#include "src/view/keyed/build.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/derive.h"
#include "src/view/keyed/diff.h"
#include "src/view/keyed/state.h"
#include "src/view/keyed/unique.h"

static WideWriter *
begin_writer(Relation rel, Snapshot snapshot)
{
	return wide_observed_writer(rel, snapshot, GetCurrentCommandId(true), NULL, NULL);
}

static void
put_record(void *writer, const LsmRecord *record)
{
	wide_writer_put(writer, record);
}

static void
put_correction(void *writer, const LsmRecord *stored, const LsmRecord *wanted)
{
	LsmRecord record = wide_correction(stored, wanted);

	wide_writer_put(writer, &record);
}

/* Makes the view equal to its source in a snapshot.  Nobody else is writing it. */
static void
fill(Relation rel, Snapshot snapshot)
{
	WideViewOptions options = wide_view_options(RelationGetRelid(rel));
	WideWriter *writer = begin_writer(rel, snapshot);
	bool first = options.state == WIDE_VIEW_FILLING;

	wide_progress_begin(RelationGetRelid(rel), first ? "build" : "refresh", "rows");
	if (first && !options.denormalized)
		wide_derive_from_base(rel, snapshot, put_record, writer);
	else
		wide_view_diff(rel, snapshot, put_correction, writer);
	wide_writer_end(writer);
	wide_progress_end();
}

static void
refuse_if_in_use(Oid relid)
{
	Relation rel = table_open(relid, NoLock);

	/* A write that is under way in this session has already chosen its views. */
	CheckTableNotInUse(rel, "build a view of");
	table_close(rel, NoLock);
}

/* Locks the base and the view.  The view's lock keeps out other builds, and ALTER. */
static Relation
open_view(Oid relid, LOCKMODE base_mode)
{
	bool denormalized = wide_view_options(relid).denormalized;
	Oid base = denormalized ? InvalidOid : wide_require_base(relid);

	if (!denormalized)
		LockRelationOid(base, base_mode);

	Relation rel = try_table_open(relid, ShareUpdateExclusiveLock);

	if (rel == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("wide view with OID %u was dropped while it was being built", relid));
	if (!denormalized && base_mode == ShareLock)
		refuse_if_in_use(base);
	return rel;
}

static void
note_difference(void *differs, const LsmRecord *stored, const LsmRecord *wanted)
{
	*(bool *) differs = true;
}

/*
 * Above READ COMMITTED, the view was filled from a newer snapshot than the
 * transaction's.  If that shows, the transaction must keep to the base.
 */
static void
check_own_snapshot(Relation rel)
{
	bool differs = false;

	PushCopiedSnapshot(GetTransactionSnapshot());
	UpdateActiveSnapshotCommandId();
	wide_view_diff(rel, GetActiveSnapshot(), note_difference, &differs);
	PopActiveSnapshot();
	if (differs)
		wide_view_runs_ahead(RelationGetRelid(rel));
}

static const WideView *
describe(Relation rel)
{
	Relation base = table_open(wide_require_base(RelationGetRelid(rel)), NoLock);
	const WideView *view = wide_view_define(rel, base);

	table_close(base, NoLock);
	return view;
}

static void
check_unique(Relation rel)
{
	const WideView *view = describe(rel);
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());

	if (view->nunique > 0)
		wide_unique_check_all(view, rel, snapshot);
	UnregisterSnapshot(snapshot);
}

void
wide_view_refresh(Oid relid)
{
	WideViewOptions options = wide_view_options(relid);
	Relation rel = open_view(relid, options.manual ? AccessShareLock : ShareLock);

	CommandCounterIncrement();

	/* An immediate view must not miss a commit; a manual one keeps to the transaction's past. */
	Snapshot snapshot =
		RegisterSnapshot(options.manual ? GetTransactionSnapshot() : GetLatestSnapshot());

	if (!wide_view_is_current(relid, snapshot))
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("could not serialize access due to concurrent refresh"));
	fill(rel, snapshot);
	UnregisterSnapshot(snapshot);
	if (options.unique_columns > 0)
		check_unique(rel);
	wide_view_set_state(rel, WIDE_VIEW_READY);

	if (IsolationUsesXactSnapshot() && !options.manual)
		check_own_snapshot(rel);
	table_close(rel, NoLock);
}

static void
spool_correction(void *sorted, const LsmRecord *stored, const LsmRecord *wanted)
{
	LsmRecord record = wide_correction(stored, wanted);

	wide_sorted_add(sorted, &record);
}

static void
wait_for_writers(Oid base)
{
	LOCKTAG tag;

	SET_LOCKTAG_RELATION(tag, MyDatabaseId, base);
	WaitForLockers(tag, ShareLock, false);
}

/* Steps 2 and 3.  False if a writer held a key that may need mending. */
static bool
catch_up(Relation rel)
{
	wide_progress_begin(RelationGetRelid(rel), "catch up", "rows");
	wait_for_writers(wide_require_base(RelationGetRelid(rel)));

	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	WideSorted *corrections = wide_sorted_begin(maintenance_work_mem);

	/* Writers would wait for a key that we wrote, so write them all at the very end. */
	wide_view_diff(rel, snapshot, spool_correction, corrections);

	WideWriter *writer = begin_writer(rel, snapshot);
	bool complete = true;

	for (const LsmRecord *record = wide_sorted_first(corrections); record != NULL;
		 record = wide_sorted_next(corrections))
		if (wide_writer_try_put(writer, record) == LSM_BUSY)
			complete = false;
	wide_writer_end(writer);
	wide_sorted_end(corrections);
	UnregisterSnapshot(snapshot);
	wide_progress_end();
	return complete;
}

bool
wide_view_build_step(Oid relid)
{
	WideViewOptions options = wide_view_options(relid);

	if (options.state == WIDE_VIEW_READY)
		return true;
	if (options.manual)
	{
		wide_view_refresh(relid);
		return true;
	}

	Relation rel = open_view(relid, AccessShareLock);
	WideViewState state = wide_view_options(relid).state;

	if (wide_view_changed_here(relid))
		ereport(ERROR, errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
				errmsg("each step of a concurrent build needs a transaction of its own"));

	if (state == WIDE_VIEW_FILLING)
	{
		Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());

		fill(rel, snapshot);
		UnregisterSnapshot(snapshot);
		state = WIDE_VIEW_CATCHING_UP;
		wide_view_set_state(rel, state);
	}
	else if (state == WIDE_VIEW_CATCHING_UP && catch_up(rel))
	{
		state = options.unique_columns > 0 ? WIDE_VIEW_CHECKING : WIDE_VIEW_READY;
		wide_view_set_state(rel, state);
	}
	else if (state == WIDE_VIEW_CHECKING)
	{
		wait_for_writers(wide_require_base(relid));
		check_unique(rel);
		state = WIDE_VIEW_READY;
		wide_view_set_state(rel, state);
	}
	table_close(rel, NoLock);
	return state == WIDE_VIEW_READY;
}
