/*
 * operation.c
 *	  wide.flush, compact, runs, size and verify.
 */
#include "postgres.h"

#include "access/relation.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/host/maintain.h"
#include "src/row/writer.h"
#include "src/view/joined/build.h"
#include "src/view/joined/resume.h"

/* Privileges are checked before the lock is asked for, so that nobody can queue for it. */
static Relation
open_wide(Oid relid, LOCKMODE mode, bool allowed, AclResult refusal)
{
	if (!allowed && wide_is_wide(relid))
		aclcheck_error(refusal, OBJECT_FOREIGN_TABLE, get_rel_name(relid));

	Relation rel = relation_open(relid, wide_is_wide(relid) ? mode : AccessShareLock);

	wide_table(rel);
	return rel;
}

static Relation
open_to_read(Oid relid)
{
	return open_wide(relid, AccessShareLock,
					 pg_class_aclcheck(relid, GetUserId(), ACL_SELECT) == ACLCHECK_OK,
					 ACLCHECK_NO_PRIV);
}

static Datum
maintain(Oid relid, const char *name, void (*work)(Relation))
{
	PreventCommandIfReadOnly(name);

	Relation rel =
		open_wide(relid, RowExclusiveLock,
				  object_ownercheck(RelationRelationId, relid, GetUserId()), ACLCHECK_NOT_OWNER);

	wide_drain();
	work(rel);
	relation_close(rel, NoLock);
	PG_RETURN_VOID();
}

PG_FUNCTION_INFO_V1(wide_flush_table);

Datum
wide_flush_table(PG_FUNCTION_ARGS)
{
	return maintain(PG_GETARG_OID(0), "wide.flush()", wide_flush);
}

PG_FUNCTION_INFO_V1(wide_compact_table);

Datum
wide_compact_table(PG_FUNCTION_ARGS)
{
	return maintain(PG_GETARG_OID(0), "wide.compact()", wide_compact);
}

PG_FUNCTION_INFO_V1(wide_size);

Datum
wide_size(PG_FUNCTION_ARGS)
{
	Relation rel = open_to_read(PG_GETARG_OID(0));
	WideStore *store = wide_store_open_unchecked(rel, AccessShareLock);
	int64 size = (int64) RelationGetNumberOfBlocks(store->rel) * BLCKSZ;

	wide_store_close(store);
	relation_close(rel, NoLock);
	PG_RETURN_INT64(size);
}

static void
put_layer(ReturnSetInfo *result, const LsmLayerInfo *layer)
{
	Datum values[] = {Int64GetDatum((int64) layer->id),
					  CStringGetTextDatum(layer->is_log ? "log" : "run"),
					  Int64GetDatum((int64) layer->tier),
					  Int64GetDatum((int64) layer->bytes),
					  Int64GetDatum((int64) layer->records),
					  Int64GetDatum((int64) layer->tombstones),
					  Int64GetDatum((int64) layer->partitions),
					  Int64GetDatum(wide_token_from_key(layer->min_token)),
					  Int64GetDatum(wide_token_from_key(layer->max_token)),
					  BoolGetDatum(layer->min_xid == LSM_FROZEN),
					  TimestampTzGetDatum(layer->min_expiry),
					  TimestampTzGetDatum(layer->max_expiry)};
	bool nulls[lengthof(values)] = {false};

	nulls[lengthof(values) - 2] = layer->min_expiry == LSM_NEVER;
	nulls[lengthof(values) - 1] =
		layer->max_expiry == LSM_NEVER || layer->max_expiry == PG_INT64_MIN;
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

PG_FUNCTION_INFO_V1(wide_runs);

Datum
wide_runs(PG_FUNCTION_ARGS)
{
	Relation rel = open_to_read(PG_GETARG_OID(0));
	WideStore *store = wide_store_open_unchecked(rel, AccessShareLock);
	LsmInfo info = wide_store_info(store);

	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < info.nlayers; i++)
		put_layer((ReturnSetInfo *) fcinfo->resultinfo, &info.layers[i]);
	wide_store_close(store);
	relation_close(rel, NoLock);
	return (Datum) 0;
}

static void
put_fault(void *arg, const char *fault)
{
	ReturnSetInfo *result = arg;
	Datum value = CStringGetTextDatum(fault);
	bool isnull = false;

	tuplestore_putvalues(result->setResult, result->setDesc, &value, &isnull);
}

PG_FUNCTION_INFO_V1(wide_verify);

Datum
wide_verify(PG_FUNCTION_ARGS)
{
	Relation rel = open_to_read(PG_GETARG_OID(0));
	WideStore *store = wide_store_open_unchecked(rel, AccessShareLock);
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	lsm_verify(store->db, put_fault, result);
	wide_store_close(store);

	/* Reading the rows of a damaged store would be an error, and lose the list. */
	if (tuplestore_tuple_count(result->setResult) == 0)
		wide_view_verify_by(
			rel, wide_is_followed_copy(RelationGetRelid(rel)) ? wide_copy_diff : wide_view_diff,
			put_fault, result);
	relation_close(rel, NoLock);
	return (Datum) 0;
}
