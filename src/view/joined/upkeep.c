/*
 * upkeep.c
 *	  Bringing a denormalized copy up to date with this transaction's changes.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#include "src/catalog/owner.h"
#include "src/row/writer.h"
#include "src/view/joined/upkeep.h"
#include "src/view/keyed/derive.h"
#include "src/view/keyed/diff.h"
#include "src/view/keyed/message.h"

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

/* Rows of the query, as the copy's records. */
typedef struct Rows
{
	WideSorted *sorted;
	uint64 digest; /* whatever their order; only above READ COMMITTED */
} Rows;

static uint64
hash_record(const LsmRecord *record)
{
	uint64 hash = hash_bytes_extended(record->key.data, (int) record->key.len, 0);

	for (int i = 0; i < record->ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];

		hash = hash_bytes_uint32_extended(cell->column, hash);
		if (cell->kind == LSM_CELL_BYTES)
			hash = hash_bytes_extended(cell->bytes, (int) cell->len, hash);
		else
			hash = hash_bytes_extended((const uint8 *) &cell->word, sizeof(cell->word), hash);
	}
	return hash;
}

static void
add_record(void *arg, const LsmRecord *record)
{
	Rows *rows = arg;

	if (rows->sorted != NULL)
		wide_sorted_add(rows->sorted, record);
	if (IsolationUsesXactSnapshot())
		rows->digest += hash_record(record);
}

/* Sorts the rows on each side of the changes, where asked to, and hashes their difference. */
static uint64
read_sides(const WideReach *reach, Relation copy, WideSorted *before, WideSorted *after)
{
	Rows rows[WIDE_NSIDES] = {[WIDE_BEFORE] = {before}, [WIDE_AFTER] = {after}};
	WideRowSink sink = wide_row_sink(copy, add_record, NULL);

	for (WideSide side = 0; side < WIDE_NSIDES; side++)
	{
		sink.arg = &rows[side];
		wide_reach_rows(reach, side, wide_derive_from_row, &sink);
	}
	return rows[WIDE_AFTER].digest - rows[WIDE_BEFORE].digest;
}

/*
 * A transaction with one snapshot must find the copy equal to the query in that
 * snapshot too, so the difference has to be the one that the snapshot calls for.
 */
static void
check_repeatable(const WideReach *latest, uint64 digest, Relation copy)
{
	if (same_moment(latest->snapshots[WIDE_AFTER], GetTransactionSnapshot()))
		return;

	WideReach *reach =
		wide_reach_begin(latest->statements, latest->changes, GetTransactionSnapshot());

	if (read_sides(reach, copy, NULL, NULL) != digest)
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("could not serialize access due to concurrent update"),
				errdetail("Another transaction changed rows that view \"%s\" joins to these.",
						  RelationGetRelationName(copy)));
	wide_reach_end(reach);
}

typedef struct Mender
{
	Relation copy;
	WideWriter *writer;
	WideSorted *corrections;
} Mender;

/*
 * A key that is new to our rows may be another row's.  And to take one that
 * was changed after the transaction's snapshot would put the copy, in that
 * snapshot, at odds with the query: the lock makes that 40001.
 */
static void
claim_key(void *arg, const LsmRecord *stored, const LsmRecord *wanted)
{
	const Mender *mender = arg;
	LsmRecord record = wide_correction(stored, wanted);

	if (stored == NULL || IsolationUsesXactSnapshot())
	{
		const LsmRecord *newest = wide_writer_lock(mender->writer, wide_record_key(&record));

		if (stored == NULL && wide_record_is_live(newest, wide_now()))
			wide_refuse_duplicate(mender->copy, record.key, false);
	}
	wide_sorted_add(mender->corrections, &record);
}

/* The writer may have no right to read the other tables, so errors show no key. */
static void
mend(Relation copy, Snapshot snapshot, WideSorted *stored, WideSorted *wanted)
{
	Mender mender = {copy, wide_writer_begin(copy, snapshot, GetCurrentCommandId(true), NULL, NULL),
					 wide_sorted_begin(work_mem)};

	wide_diff(&(WideDiff){.view = copy, .stored = stored, .snapshot = snapshot, .wanted = wanted},
			  claim_key, &mender);

	/* Each lock would have written what was pending, so these have waited for the last. */
	for (const LsmRecord *record = wide_sorted_first(mender.corrections); record != NULL;
		 record = wide_sorted_next(mender.corrections))
		wide_writer_put(mender.writer, record);
	wide_writer_end(mender.writer);
	wide_sorted_end(mender.corrections);
}

static void
redo_affected_rows(const WideCopyStatements *statements, const WideChanges *changes, Relation copy)
{
	WideReach *reach = reach_under_locks(statements, changes, copy);
	WideSorted *before = wide_sorted_begin(work_mem);
	WideSorted *after = wide_sorted_begin(work_mem);
	uint64 digest = read_sides(reach, copy, before, after);

	if (IsolationUsesXactSnapshot())
		check_repeatable(reach, digest, copy);
	wide_reach_end(reach);

	PushActiveSnapshot(GetTransactionSnapshot());
	mend(copy, GetActiveSnapshot(), before, after);
	PopActiveSnapshot();
	wide_sorted_end(before);
	wide_sorted_end(after);
}

static void
redo_all_rows(const WideCopyStatements *statements, Relation copy)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	WideSorted *wanted = wide_sorted_begin(work_mem);
	WideRowSink sink = wide_row_sink(copy, wide_sorted_add, wanted);

	wide_run_plan(statements->wanted, NULL, snapshot, wide_derive_from_row, &sink);
	mend(copy, snapshot, NULL, wanted);
	wide_sorted_end(wanted);
	UnregisterSnapshot(snapshot);
}

void
wide_bring_up_to_date(const WideCopyStatements *statements, const WideChanges *changes)
{
	wide_check_clock_for_write();

	/* ExclusiveLock waits for all who have written the copy, and lets readers in. */
	Relation copy =
		table_open(statements->copy, changes != NULL ? RowExclusiveLock : ExclusiveLock);
	WideSavedRole saved = wide_become_owner(statements->owner);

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
