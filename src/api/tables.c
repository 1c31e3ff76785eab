/*
 * tables.c
 *	  What wide.tables shows of a store.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/host/horizon.h"

enum
{
	STORE,
	BYTES,
	RUNS,
	ESTIMATED_ROWS,
	TOMBSTONES,
	COMPACTION_BEHIND,
	FIRST_EXPIRY,
	NCOLUMNS
};

/* A damaged store shows only its size, so that the view still lists the others. */
static void
measure(WideStore *store, Datum *values, bool *nulls)
{
	int64 runs = 0;
	int64 rows = 0;
	int64 tombstones = 0;
	int64 first_expiry = LSM_NEVER;
	LsmInfo info;

	values[BYTES] = Int64GetDatum((int64) RelationGetNumberOfBlocks(store->rel) * BLCKSZ);
	nulls[BYTES] = false;
	if (lsm_info(store->db, wide_arena(CurrentMemoryContext), &info) != LSM_OK)
		return;

	for (const LsmLayerInfo *layer = info.layers; layer < info.layers + info.nlayers; layer++)
	{
		runs += !layer->is_log;
		rows += Max(0, (int64) (layer->records - layer->tombstones - layer->superseded));
		tombstones += (int64) layer->tombstones;
		first_expiry = Min(first_expiry, layer->min_expiry);
	}

	LsmHorizon horizon = wide_horizon(NULL, store);

	values[RUNS] = Int64GetDatum(runs);
	values[ESTIMATED_ROWS] = Int64GetDatum(rows);
	values[TOMBSTONES] = Int64GetDatum(tombstones);
	values[COMPACTION_BEHIND] = BoolGetDatum(lsm_urgency(store->db, &horizon) != LSM_IDLE);
	values[FIRST_EXPIRY] = TimestampTzGetDatum(Max(first_expiry, MIN_TIMESTAMP));
	memset(nulls + RUNS, false, FIRST_EXPIRY - RUNS);
	nulls[FIRST_EXPIRY] = first_expiry == LSM_NEVER;
}

/* The lock is let go at once, since there may be more tables than the lock table holds. */
static void
describe_store(Oid store_relid, Datum *values, bool *nulls)
{
	values[STORE] = ObjectIdGetDatum(store_relid);
	nulls[STORE] = false;

	LockRelationOid(store_relid, AccessShareLock);
	if (wide_is_store(store_relid) && !isOtherTempNamespace(get_rel_namespace(store_relid)))
	{
		WideStore *store = wide_store_open_alone(store_relid, NoLock);

		measure(store, values, nulls);
		wide_store_close(store);
	}
	UnlockRelationOid(store_relid, AccessShareLock);
}

static bool
may_see(Oid relid)
{
	bool missing = false;

	return pg_class_aclcheck_ext(relid, GetUserId(), ACL_SELECT, &missing) == ACLCHECK_OK ||
		   (!missing && has_privs_of_role(GetUserId(), wide_relation_owner(relid)));
}

PG_FUNCTION_INFO_V1(wide_table_state);

/* One row, or none for what is not a wide table that the caller may see. */
Datum
wide_table_state(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Oid relid = PG_GETARG_OID(0);
	Datum values[NCOLUMNS] = {0};
	bool nulls[NCOLUMNS];

	InitMaterializedSRF(fcinfo, 0);
	if (!wide_is_wide(relid) || !may_see(relid))
		return (Datum) 0;

	Oid store_relid = wide_table_store(relid);

	memset(nulls, true, sizeof(nulls));
	if (OidIsValid(store_relid))
		describe_store(store_relid, values, nulls);
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	return (Datum) 0;
}
