/*
 * upkeep.c
 *	  Bringing a denormalized copy up to date with this transaction's changes.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/types/clock.h"
#include "src/view/joined/mend.h"
#include "src/view/joined/rights.h"
#include "src/view/joined/upkeep.h"
#include "src/view/keyed/record.h"

/* The rows of a partition are traced through the join so many at a time. */
#define PARTITION_BATCH (1024 * 1024)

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

/* Rows of the join, as the copy's records. */
typedef struct Rows
{
	WideSorted *sorted;
	uint64 digest; /* whatever their order; only above READ COMMITTED */
} Rows;

static void
add_record(void *arg, const LsmRecord *record)
{
	Rows *rows = arg;

	if (rows->sorted != NULL)
		wide_sorted_add(rows->sorted, record);
	if (IsolationUsesXactSnapshot())
		rows->digest += wide_hash_record(record);
}

/* Sorts the rows on each side of the changes, where asked to, and hashes their difference. */
static uint64
read_sides(WideReach *reach, const WideCopy *copy, const WideDelta *delta)
{
	Rows rows[WIDE_NSIDES] = {{delta->sides[WIDE_BEFORE], 0}, {delta->sides[WIDE_AFTER], 0}};

	for (WideSide side = 0; side < WIDE_NSIDES; side++)
		wide_reach_rows(reach, side, wide_copy_row, &(WideCopySink){copy, add_record, &rows[side]});
	return rows[WIDE_AFTER].digest - rows[WIDE_BEFORE].digest;
}

/*
 * A transaction with one snapshot must find the copy equal to the query in that
 * snapshot too, so the difference has to be the one that the snapshot calls for.
 */
static void
check_repeatable(const WideReach *latest, uint64 digest, const WideCopy *copy)
{
	if (same_moment(latest->snapshots[WIDE_AFTER], GetTransactionSnapshot()))
		return;

	WideReach *reach =
		wide_reach_begin(latest->statements, latest->changes, GetTransactionSnapshot());

	if (read_sides(reach, copy, &(WideDelta){0}) != digest)
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("could not serialize access due to concurrent update"),
				errdetail("Another transaction changed rows that view \"%s\" joins to these.",
						  RelationGetRelationName(copy->rel)));
	wide_reach_end(reach);
}

static void
carry(const WideCopy *copy, WideDelta *delta)
{
	PushActiveSnapshot(GetTransactionSnapshot());
	wide_carry_delta(copy, delta);
	PopActiveSnapshot();
	wide_delta_end(delta);
}

static void
redo_affected_rows(const WideCopy *copy, const WideChanges *changes)
{
	WideReach *reach = reach_under_locks(copy->statements, changes, copy->rel);
	WideDelta delta = wide_delta_begin();
	uint64 digest = read_sides(reach, copy, &delta);

	if (IsolationUsesXactSnapshot())
		check_repeatable(reach, digest, copy);
	wide_reach_end(reach);
	carry(copy, &delta);
}

void
wide_bring_up_to_date(const WideCopyStatements *statements, const WideChanges *changes)
{
	wide_check_clock_for_write();

	WideSavedRole saved = wide_become_copy_owner(statements);
	WideCopy copy = wide_copy_open(statements);

	if (changes != NULL)
		redo_affected_rows(&copy, changes);
	else
		wide_mend_all(&copy);
	wide_copy_close(&copy);
	wide_leave_owner(saved);
	CommandCounterIncrement();
}

/* Gives the rows of the join that have a row of one partition, which need not be attached. */
static void
read_partition(int table, Oid relid, Snapshot snapshot, WideCopySink *to)
{
	Relation partition = table_open(relid, NoLock);
	TableScanDesc scan = table_beginscan(partition, snapshot, 0, NULL);
	TupleTableSlot *slot = table_slot_create(partition, NULL);
	WideCtids *rows = wide_ctids_create();
	WideFinder finder = {snapshot, NIL};

	for (bool more = true; more; rows->count = 0)
	{
		while (rows->count < PARTITION_BATCH &&
			   (more = table_scan_getnextslot(scan, ForwardScanDirection, slot)))
			wide_ctids_add(rows, (WideCtid){relid, slot->tts_tid});
		wide_rows_containing(to->copy->statements, table, rows, &finder, wide_copy_row, to);
	}
	wide_finder_end(&finder);
	ExecDropSingleTupleTableSlot(slot);
	table_endscan(scan);
	table_close(partition, NoLock);
}

void
wide_carry_partition(const WideCopyStatements *statements, int table, Oid partition, WideSide side)
{
	wide_check_clock_for_write();

	List *members = find_all_inheritors(partition, AccessShareLock, NULL);
	WideSavedRole saved = wide_become_copy_owner(statements);
	WideCopy copy = wide_copy_open(statements);
	WideDelta delta = wide_delta_begin();
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());

	foreach_oid(relid, members)
		if (get_rel_relkind(relid) == RELKIND_RELATION)
			read_partition(table, relid, snapshot,
						   &(WideCopySink){&copy, wide_sorted_add, delta.sides[side]});
	UnregisterSnapshot(snapshot);
	carry(&copy, &delta);
	wide_copy_close(&copy);
	wide_leave_owner(saved);
	CommandCounterIncrement();
}
