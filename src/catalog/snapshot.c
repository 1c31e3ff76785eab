/*
 * snapshot.c
 *	  What an old snapshot knows of a table that has since been altered.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/transam.h"
#include "catalog/pg_class.h"
#include "utils/fmgroids.h"
#include "utils/syscache.h"

#include "src/catalog/snapshot.h"

TransactionId
wide_last_altered_by(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for relation %u", relid);

	TransactionId xid = HeapTupleHeaderGetXmin(tuple->t_data);

	ReleaseSysCache(tuple);
	return xid;
}

/* A relation's number of columns as a snapshot sees it, or -1 if it does not see the relation. */
static int
natts_in_snapshot(Oid relid, Snapshot snapshot)
{
	Relation catalog = table_open(RelationRelationId, AccessShareLock);
	ScanKeyData key;

	ScanKeyInit(&key, Anum_pg_class_oid, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(relid));

	SysScanDesc scan = systable_beginscan(catalog, ClassOidIndexId, true, snapshot, 1, &key);
	HeapTuple tuple = systable_getnext(scan);
	int natts = tuple != NULL ? ((Form_pg_class) GETSTRUCT(tuple))->relnatts : -1;

	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return natts;
}

int
wide_columns_in_snapshot(const WideTable *table, Snapshot snapshot)
{
	if (TransactionIdPrecedes(table->altered_by, snapshot->xmin))
		return table->natts;

	int natts = natts_in_snapshot(table->relid, snapshot);

	return natts >= 0 ? natts : table->natts;
}

void
wide_check_store_in_snapshot(Relation rel, const WideTable *table, Snapshot snapshot)
{
	if (!TransactionIdPrecedes(table->altered_by, snapshot->xmin) &&
		natts_in_snapshot(table->store_relid, snapshot) < 0 &&
		natts_in_snapshot(table->relid, snapshot) >= 0)
		ereport(
			ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg("could not serialize access to wide table \"%s\"", RelationGetRelationName(rel)),
			errdetail("Its rows were rewritten after the snapshot was taken."));
}
