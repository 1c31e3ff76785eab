/*
 * revisit.c
 *	  Keeping autovacuum coming to the stores that hold rows which will expire.
 *
 * Nothing of ours runs for an idle table.  So its store claims to have dead
 * tuples, and every vacuum renews the claim while there is cause.  The claim is
 * only a statistic: ANALYZE overwrites it, a crash loses it, and a promoted
 * standby never had it.  In each case it is made again.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/relation.h"
#include "access/table.h"
#include "access/xlog.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/autovacuum.h"
#include "storage/lmgr.h"

#include "src/host/revisit.h"
#include "src/host/shared.h"

void (*wide_first_use_hook)(bool in_database) = NULL;

bool
wide_holds_expiring(WideStore *store)
{
	bool expiring = false;
	LsmInfo info = wide_store_info(store);

	for (int i = 0; i < info.nlayers; i++)
		expiring |= info.layers[i].min_expiry != LSM_NEVER;
	return expiring;
}

/* More than autovacuum's threshold for a relation that claims to have no tuples. */
int
wide_enough_dead_tuples(void)
{
	return Min(autovacuum_vac_thresh, PG_INT32_MAX - 1) + 1;
}

/* The second function subtracts, and counts only for a relation that was counted before. */
void
wide_summon_vacuum(Relation rel)
{
	pgstat_count_heap_insert(rel, 0);
	pgstat_update_heap_dead_tuples(rel, -wide_enough_dead_tuples());
}

void
wide_announce_expiry(WideStore *store)
{
	if (store->announced_epoch == lsm_epoch(store->db))
		return;
	store->announced_epoch = lsm_epoch(store->db);
	wide_summon_vacuum(store->rel);
}

/* True for the first to ask in a database since the server started, while there is room. */
static bool
is_first_in_database(bool *no_room)
{
	WideShared *shared = wide_shared();
	Oid *seen = shared->used_databases;
	int i = 0;

	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	while (i < WIDE_MAX_DATABASES && OidIsValid(seen[i]) && seen[i] != MyDatabaseId)
		i++;

	*no_room = i == WIDE_MAX_DATABASES;

	bool first = !*no_room && !OidIsValid(seen[i]);

	if (first)
		seen[i] = MyDatabaseId;
	LWLockRelease(&shared->lock);
	return first;
}

/* The caller is a user's statement, so it reads no store and waits for none. */
static void
announce_unread(Oid relid)
{
	if (!ConditionalLockRelationOid(relid, AccessShareLock))
		return;

	Relation rel = try_relation_open(relid, NoLock);

	if (rel != NULL)
	{
		if (rel->rd_createSubid == InvalidSubTransactionId)
			wide_summon_vacuum(rel);
		relation_close(rel, NoLock);
	}
	UnlockRelationOid(relid, AccessShareLock);
}

void
wide_announce_after_start(Oid access_method)
{
	static bool asked = false;

	if (asked || RecoveryInProgress())
		return;
	asked = true;

	bool unknown;
	bool first = is_first_in_database(&unknown);

	if (wide_first_use_hook != NULL)
		wide_first_use_hook(first || unknown);
	if (!first)
		return;

	Relation classes = table_open(RelationRelationId, AccessShareLock);
	TableScanDesc scan = table_beginscan_catalog(classes, 0, NULL);
	HeapTuple tuple;

	while ((tuple = heap_getnext(scan, ForwardScanDirection)) != NULL)
	{
		Form_pg_class class = (Form_pg_class) GETSTRUCT(tuple);

		if (class->relam == access_method && class->relpersistence != RELPERSISTENCE_TEMP)
			announce_unread(class->oid);
	}
	table_endscan(scan);
	table_close(classes, AccessShareLock);
}
