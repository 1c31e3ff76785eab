/*
 * maintain.c
 *	  Running the engine's maintenance, and deciding who runs it.
 *
 * A worker does, if one can be had.  Otherwise the writer flushes, which is
 * brief.  It does not compact while others may be waiting for its rows: that is
 * left to its next transaction's first write, or to autovacuum.
 */
#include "postgres.h"

#include "access/multixact.h"
#include "access/relation.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/autovacuum.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/host/aside.h"
#include "src/host/horizon.h"
#include "src/host/maintain.h"
#include "src/host/progress.h"
#include "src/host/revisit.h"
#include "src/host/standby.h"
#include "src/host/statistics.h"
#include "src/host/visibility.h"
#include "src/host/worker.h"

typedef enum Task
{
	FLUSH_IF_FREE,
	FLUSH_SEALED,
	FLUSH_ALL,
	MAINTAIN,
	COMPACT
} Task;

/* A process adds its detours to the table's in lots of this many. */
#define DETOUR_LOT 256

/* The OIDs of the tables for which this process found no worker. */
static List *owed = NIL;

/*
 * Shrinking takes a lock that cancels a standby's queries on the table, with or
 * without feedback.  So it is not done unasked while there is a standby, and
 * only VACUUM does it to one that has asked for its queries to be spared.
 */
static bool
spares_standbys(bool asked)
{
	WideStandbys standbys = wide_standbys();

	return standbys.with_feedback || (standbys.without_feedback && !asked);
}

static bool
must_keep_length(Relation rel, bool asked)
{
	return !CheckRelationLockedByMe(rel, AccessExclusiveLock, true) &&
		   (!wide_vacuum_truncates(rel) || (RelationNeedsWAL(rel) && spares_standbys(asked)));
}

/* Returns whether there may be more to do. */
static bool
run_task(Relation table, Task task)
{
	WideStore *store = wide_store_open(table, RowExclusiveLock);
	LsmHorizon horizon = wide_horizon(table, store);
	bool worked = false;

	horizon.keep_length = must_keep_length(store->rel, task == COMPACT);
	horizon.detours = wide_add_detours(RelationGetRelid(table), 0);
	wide_progress_begin(RelationGetRelid(table), task <= FLUSH_ALL ? "flush" : "compaction",
						"bytes");
	if (task == COMPACT)
		wide_store_check(store, lsm_compact(store->db, &horizon));
	else if (task == MAINTAIN)
		wide_store_check(store, lsm_maintain(store->db, &horizon, &worked));
	else if (task == FLUSH_IF_FREE)
		wide_store_check(store, lsm_try_flush(store->db, &horizon));
	else
		wide_store_check(store, lsm_flush(store->db, &horizon, task == FLUSH_ALL));
	wide_progress_end();
	wide_report_maintenance(RelationGetRelid(table), store);
	wide_store_close(store);
	return worked;
}

void
wide_flush(Relation table)
{
	run_task(table, FLUSH_ALL);
}

void
wide_compact(Relation table)
{
	run_task(table, COMPACT);
}

void
wide_flush_sealed(Relation table)
{
	run_task(table, FLUSH_SEALED);
}

bool
wide_maintain(Relation table)
{
	return run_task(table, MAINTAIN);
}

Relation
wide_open_to_maintain(Oid relid)
{
	if (!ConditionalLockRelationOid(relid, RowExclusiveLock) || !wide_is_wide(relid))
		return NULL;

	Relation table = relation_open(relid, NoLock);
	Oid store_relid = wide_table(table)->store_relid;

	if (OidIsValid(store_relid) && ConditionalLockRelationOid(store_relid, RowExclusiveLock))
		return table;
	relation_close(table, NoLock);
	return NULL;
}

static void
maintain_to_the_end(Relation table)
{
	while (wide_maintain(table))
		;
}

static void
flush_and_owe(Relation table, WideStore *store)
{
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

	owed = list_append_unique_oid(owed, RelationGetRelid(table));
	MemoryContextSwitchTo(caller);
	run_task(table, FLUSH_IF_FREE);

	LsmHorizon horizon = wide_horizon(NULL, store);

	if (lsm_urgency(store->db, &horizon) == LSM_DUE)
		wide_summon_vacuum(store->rel);
}

/* A worker could not see the store, or would wait for this transaction's lock. */
static bool
is_out_of_reach(Relation table, const WideStore *store)
{
	return RelationUsesLocalBuffers(store->rel) ||
		   store->rel->rd_createSubid != InvalidSubTransactionId ||
		   CheckRelationLockedByMe(table, ShareLock, true) ||
		   CheckRelationLockedByMe(store->rel, ShareLock, true);
}

void
wide_request_maintenance(Relation table, WideStore *store)
{
	if (likely(store->judged_epoch == lsm_epoch(store->db)))
		return;
	store->judged_epoch = lsm_epoch(store->db);

	LsmHorizon horizon = wide_horizon(NULL, store);
	LsmUrgency urgency = lsm_urgency(store->db, &horizon);

	if (urgency == LSM_IDLE)
		return;
	if (is_out_of_reach(table, store))
		maintain_to_the_end(table);
	else if (!wide_request_worker(RelationGetRelid(table), urgency > LSM_DUE))
		flush_and_owe(table, store);
	if (urgency == LSM_OVERDUE)
		wide_flush_sealed(table);
}

/* A reader never does the work itself, so it is left undone where no worker can do it. */
void
wide_note_detours(Oid relid, WideStore *store, uint64 detours)
{
	store->detours += detours;
	if (likely(store->detours < DETOUR_LOT) || RecoveryInProgress() ||
		RelationUsesLocalBuffers(store->rel))
		return;

	LsmHorizon horizon = wide_horizon(NULL, store);

	horizon.detours = wide_add_detours(relid, (int64) store->detours);
	store->detours = 0;
	if (lsm_urgency(store->db, &horizon) == LSM_DUE)
		wide_request_worker(relid, false);
}

static void
pay(void *relid)
{
	Relation table = wide_open_to_maintain(*(const Oid *) relid);

	if (table == NULL)
		return;
	maintain_to_the_end(table);
	relation_close(table, NoLock);
}

/* Every row lock, in any kind of table, takes a transaction id. */
void
wide_do_owed_maintenance(Relation table, WideStore *store)
{
	if (TransactionIdIsValid(GetTopTransactionIdIfAny()))
		return;
	wide_request_maintenance(table, store);
	while (unlikely(owed != NIL))
	{
		Oid relid = llast_oid(owed);

		owed = list_delete_last(owed);
		if (!wide_request_worker(relid, false))
			wide_run_aside(pay, &relid);
	}
}

static LsmXid
freeze_limit(const VacuumParams *params, LsmXid xmin)
{
	int age = params->freeze_min_age >= 0 ? params->freeze_min_age : vacuum_freeze_min_age;

	age = Min(age, autovacuum_freeze_max_age / 2);
	return xmin > (LsmXid) age ? xmin - age : 0;
}

/*
 * Rows that will expire, or whose freezing is delayed, are reported as dead
 * tuples, so that autovacuum keeps returning.  An id is used up so that the
 * horizon can pass this visit's time.
 */
static void
report_vacuum(WideStore *store, const LsmHorizon *horizon, TimestampTz started)
{
	Relation rel = store->rel;
	LsmXid oldest = horizon->xmin;
	bool updated;
	LsmInfo info;

	wide_store_check(store, lsm_info(store->db, wide_arena(CurrentMemoryContext), &info));
	for (int i = 0; i < info.nlayers; i++)
		if (info.layers[i].min_xid != LSM_FROZEN)
			oldest = Min(oldest, info.layers[i].min_xid);

	bool revisit =
		wide_holds_expiring(store) || (horizon->freeze_age > 0 && oldest < horizon->xmin);

	if (revisit)
		wide_current_xid();

	vac_update_relstats(rel, RelationGetNumberOfBlocks(rel), 0, 0, 0, false, (TransactionId) oldest,
						InvalidMultiXactId, &updated, &updated, false);
	pgstat_report_vacuum(RelationGetRelid(rel), false, wide_store_tally(RelationGetRelid(rel)).live,
						 revisit ? wide_enough_dead_tuples() : 0, started);
}

/*
 * Others lock the table before its store, so here the table is not waited for.
 * Without it the runs compress less well, but wraparound is still prevented.
 */
void
wide_vacuum(Relation rel, const VacuumParams *params)
{
	TimestampTz started = GetCurrentTimestamp();
	Oid relid = wide_store_table(RelationGetRelid(rel));
	Relation table = OidIsValid(relid) && ConditionalLockRelationOid(relid, AccessShareLock)
						 ? try_relation_open(relid, NoLock)
						 : NULL;
	WideStore *store = table != NULL ? wide_store_open_unchecked(table, NoLock)
									 : wide_store_open_alone(RelationGetRelid(rel), NoLock);
	LsmHorizon horizon = wide_horizon(table, store);

	horizon.keep_length = params->truncate == VACOPTVALUE_DISABLED ||
						  (MyBackendType == B_AUTOVAC_WORKER && spares_standbys(false));
	/* Autovacuum returns after every thousand writes, which is too often for that. */
	horizon.thorough = MyBackendType != B_AUTOVAC_WORKER;
	wide_progress_begin(relid, "vacuum", "bytes");
	wide_store_check(store, lsm_freeze(store->db, &horizon, freeze_limit(params, horizon.xmin)));
	wide_progress_end();
	wide_report_maintenance(relid, store);
	report_vacuum(store, &horizon, started);

	wide_store_close(store);
	if (table != NULL)
		relation_close(table, NoLock);
}
