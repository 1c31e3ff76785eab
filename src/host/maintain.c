/*
 * maintain.c
 *	  Running the engine's maintenance, and deciding who runs it.
 *
 * A worker does, if one can be had.  Otherwise the writer flushes, which is
 * brief.  It does not compact while others may be waiting for its rows: that is
 * left to its next transaction's first write, or to autovacuum.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "commands/vacuum.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/memutils.h"

#include "src/compat.h"
#include "src/host/aside.h"
#include "src/host/horizon.h"
#include "src/host/maintain.h"
#include "src/host/progress.h"
#include "src/host/revisit.h"
#include "src/host/standby.h"
#include "src/host/statistics.h"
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

static bool
must_keep_length(Relation rel, bool asked)
{
	return !CheckRelationLockedByMe(rel, AccessExclusiveLock, true) &&
		   (!wide_vacuum_truncates(rel) || (RelationNeedsWAL(rel) && wide_spares_standbys(asked)));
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
