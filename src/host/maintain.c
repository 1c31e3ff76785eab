/*
 * maintain.c
 *	  Running the engine's maintenance, and deciding who runs it.
 */
#include "postgres.h"

#include "access/multixact.h"
#include "access/relation.h"
#include "access/xact.h"
#include "pgstat.h"
#include "postmaster/autovacuum.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/host/horizon.h"
#include "src/host/maintain.h"
#include "src/host/progress.h"
#include "src/host/revisit.h"
#include "src/host/visibility.h"
#include "src/host/worker.h"

typedef enum Task
{
	FLUSH_SEALED,
	FLUSH_ALL,
	MAINTAIN,
	COMPACT
} Task;

/* Returns whether there may be more to do. */
static bool
run_task(Relation table, Task task)
{
	WideStore *store = wide_store_open(table, RowExclusiveLock);
	LsmHorizon horizon = wide_horizon(table, store);
	bool worked = false;

	wide_progress_begin(RelationGetRelid(table), task <= FLUSH_ALL ? "flush" : "compaction",
						"bytes");
	if (task == COMPACT)
		wide_store_check(store, lsm_compact(store->db, &horizon));
	else if (task == MAINTAIN)
		wide_store_check(store, lsm_maintain(store->db, &horizon, &worked));
	else
		wide_store_check(store, lsm_flush(store->db, &horizon, task == FLUSH_ALL));
	wide_progress_end();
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
	if (is_out_of_reach(table, store) ||
		!wide_request_worker(RelationGetRelid(table), urgency > LSM_DUE))
		while (wide_maintain(table))
			;
	if (urgency == LSM_OVERDUE)
		wide_flush_sealed(table);
}

static LsmXid
freeze_limit(const VacuumParams *params, LsmXid xmin)
{
	int age = params->freeze_min_age >= 0 ? params->freeze_min_age : vacuum_freeze_min_age;

	age = Min(age, autovacuum_freeze_max_age / 2);
	return xmin > (LsmXid) age ? xmin - age : 0;
}

/*
 * Rows that will expire are reported as dead tuples, so that autovacuum keeps
 * returning.  An id is used up so that the horizon can pass this visit's time.
 */
static void
report_vacuum(WideStore *store, LsmXid oldest, TimestampTz started)
{
	Relation rel = store->rel;
	bool expiring = wide_holds_expiring(store);
	bool updated;
	LsmInfo info;

	wide_store_check(store, lsm_info(store->db, wide_arena(CurrentMemoryContext), &info));
	for (int i = 0; i < info.nlayers; i++)
		if (info.layers[i].min_xid != LSM_FROZEN)
			oldest = Min(oldest, info.layers[i].min_xid);
	if (expiring)
		wide_current_xid();

	vac_update_relstats(rel, RelationGetNumberOfBlocks(rel), 0, 0, 0, false, (TransactionId) oldest,
						InvalidMultiXactId, &updated, &updated, false);
	pgstat_report_vacuum(RelationGetRelid(rel), false, 0, expiring ? wide_enough_dead_tuples() : 0,
						 started);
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

	wide_progress_begin(relid, "vacuum", "bytes");
	wide_store_check(store, lsm_freeze(store->db, &horizon, freeze_limit(params, horizon.xmin)));
	wide_progress_end();
	report_vacuum(store, horizon.xmin, started);

	wide_store_close(store);
	if (table != NULL)
		relation_close(table, NoLock);
}
