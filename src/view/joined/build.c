/*
 * build.c
 *	  Filling an immediate copy, and comparing it with its query.
 *
 * A plain build keeps the tables' writers out.  A concurrent one lets them go on,
 * and takes these transactions:
 *
 * 1. From its commit on, writers leave their deltas in the journal.  It is the one that
 *    makes the copy, since DDL on the tables pays no heed to a copy before this step.
 * 2. Wait for the writers that began before that.  Fill the copy from one snapshot,
 *    which clears the journal of all that the snapshot sees.
 * 3. Apply the journal, again and again while it keeps getting shorter.  Then keep
 *    the writers out, apply the last of it, and leave the copy to them.
 *
 * The state is committed with each step, so a build can be resumed after any.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "commands/tablecmds.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "src/exec/observer.h"
#include "src/host/polite_lock.h"
#include "src/host/progress.h"
#include "src/view/joined/backlog.h"
#include "src/view/joined/build.h"
#include "src/view/joined/cache.h"
#include "src/view/joined/journal.h"
#include "src/view/joined/mend.h"
#include "src/view/joined/rights.h"
#include "src/view/joined/summary.h"
#include "src/view/keyed/state.h"

/* Writers can wait while so many entries of the journal are applied. */
#define FEW_ENTRIES 1000

/* ---- Comparing ---- */

typedef struct Comparison
{
	WideTotals *totals;
	WideDifference report;
	void *arg;
} Comparison;

static void
report_if_wrong(void *arg, const LsmRecord *stored, const LsmRecord *wanted)
{
	const Comparison *comparison = arg;

	if (stored == NULL || wanted == NULL ||
		!wide_totals_is_as_right(comparison->totals, stored, wanted))
		comparison->report(comparison->arg, stored, wanted);
}

/* Rows that are not grouped come from the source itself, which tests its expansion too. */
void
wide_copy_diff(Relation rel, Snapshot snapshot, WideDifference report, void *arg)
{
	const WideCopyStatements *statements =
		wide_lock_copy(wide_require_source(RelationGetRelid(rel)), WIDE_ANY_ROOT, AccessShareLock,
					   AccessShareLock);

	if (statements->totals == NULL)
	{
		wide_view_diff(rel, snapshot, report, arg);
		return;
	}

	WideSavedRole saved = wide_become_copy_owner(statements);
	WideCopy copy = wide_copy_open(statements);
	WideSorted *wanted = wide_wanted_records(&copy, snapshot, maintenance_work_mem);

	wide_diff(&(WideDiff){.view = rel, .snapshot = snapshot, .wanted = wanted}, report_if_wrong,
			  &(Comparison){copy.totals, report, arg});
	wide_sorted_end(wanted);
	wide_copy_close(&copy);
	wide_leave_owner(saved);
}

/* ---- Filling ---- */

static void
put_correction(void *writer, const LsmRecord *stored, const LsmRecord *wanted)
{
	LsmRecord record = wide_correction(stored, wanted);

	wide_writer_put(writer, &record);
}

/* Nobody else is writing the copy's rows.  Leaves it in the given state. */
static void
fill(const WideCopyStatements *statements, WideViewState state)
{
	Relation rel = table_open(statements->copy, NoLock);

	CommandCounterIncrement();

	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	WideWriter *writer = wide_observed_writer(rel, snapshot, GetCurrentCommandId(true), NULL, NULL);

	wide_progress_begin(statements->copy,
						statements->state == WIDE_VIEW_READY ? "refresh" : "build", "rows");
	if (statements->over_wide)
		wide_check_nothing_expires(statements, snapshot);
	wide_copy_diff(rel, snapshot, put_correction, writer);
	wide_writer_end(writer);
	wide_progress_end();
	UnregisterSnapshot(snapshot);
	wide_view_set_state(rel, state);
	table_close(rel, NoLock);
}

/* The right to make triggers, which the copy needs anyway, allows a lock that keeps writers out. */
static void
check_may_lock_tables(const WideCopyStatements *statements)
{
	for (int i = 0; i < statements->join->ntables; i++)
	{
		Oid table = statements->join->tables[i].relid;

		if (pg_class_aclcheck(table, statements->owner, ACL_TRIGGER) != ACLCHECK_OK)
			aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, get_rel_name(table));
	}
}

/* The changes of a statement that is under way would be counted twice. */
static void
refuse_if_in_use(const WideCopyStatements *statements)
{
	if (statements->over_wide)
	{
		Relation base = table_open(statements->join->tables[0].relid, NoLock);

		CheckTableNotInUse(base, "build a view of");
		table_close(base, NoLock);
	}
	else if (statements->totals != NULL && wide_backlog_is_open(statements->source))
		ereport(ERROR, errcode(ERRCODE_OBJECT_IN_USE),
				errmsg("cannot refresh wide view \"%s\" from a statement that changes its tables",
					   get_rel_name(statements->copy)));
}

void
wide_copy_refresh(Oid relid)
{
	Oid source = wide_require_source(relid);

	check_may_lock_tables(wide_copy_statements(source, WIDE_ANY_ROOT));

	const WideCopyStatements *statements =
		wide_lock_copy(source, WIDE_ANY_ROOT, ShareLock, ShareUpdateExclusiveLock);

	refuse_if_in_use(statements);
	fill(statements, WIDE_VIEW_READY);
}

/* ---- Building while writers go on ---- */

static uint64
apply_journal(const WideCopy *copy)
{
	WideDelta delta = wide_delta_begin();

	CommandCounterIncrement();
	PushActiveSnapshot(GetLatestSnapshot());

	uint64 entries = wide_journal_take(copy->rel, GetActiveSnapshot(), &delta);

	wide_apply_delta(copy, &delta, GetActiveSnapshot());
	PopActiveSnapshot();
	wide_delta_end(&delta);
	return entries;
}

static void
catch_up(const WideCopyStatements *statements)
{
	WideSavedRole saved = wide_become_copy_owner(statements);
	WideCopy copy = wide_copy_open(statements);
	int patience = WIDE_FIRST_PATIENCE;

	wide_progress_begin(statements->copy, "catch up", "rows");
	do
	{
		uint64 entries = PG_UINT64_MAX;

		for (uint64 last = entries;
			 (entries = apply_journal(&copy)) > FEW_ENTRIES && entries < last;)
			last = entries;
	} while (!wide_try_lock(statements->copy, ExclusiveLock, &patience));
	apply_journal(&copy);
	wide_progress_end();
	wide_view_set_state(copy.rel, WIDE_VIEW_READY);
	wide_copy_close(&copy);
	wide_leave_owner(saved);
}

bool
wide_copy_build_step(Oid relid)
{
	WideViewState awaited = wide_view_options(relid).state;

	if (awaited == WIDE_VIEW_CATCHING_UP)
	{
		LOCKTAG tag;

		SET_LOCKTAG_RELATION(tag, MyDatabaseId, relid);
		WaitForLockers(tag, ShareLock, false);
	}

	const WideCopyStatements *statements = wide_lock_copy(
		wide_require_source(relid), WIDE_ANY_ROOT, AccessShareLock, ShareUpdateExclusiveLock);

	if (statements->state == WIDE_VIEW_READY || statements->state != awaited)
		return statements->state == WIDE_VIEW_READY;
	if (awaited != WIDE_VIEW_FILLING && wide_view_changed_here(relid))
		ereport(ERROR, errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
				errmsg("each step of a concurrent build needs a transaction of its own"));

	if (awaited == WIDE_VIEW_FILLING)
	{
		Relation rel = table_open(relid, NoLock);

		wide_view_set_state(rel, WIDE_VIEW_CATCHING_UP);
		table_close(rel, NoLock);
	}
	else if (awaited == WIDE_VIEW_CATCHING_UP)
		fill(statements, WIDE_VIEW_CHECKING);
	else
		catch_up(statements);
	return awaited == WIDE_VIEW_CHECKING;
}
