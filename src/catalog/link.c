/*
 * link.c
 *	  Recording and finding the link between a table and its store.
 *
 * Each depends on the other.  The table needs its store in the normal way, so
 * pg_dump creates the store first and drops it last.  The store is a part of the
 * table: it goes with it, and not without it.  That dependency is of the kind
 * that binds a member to its extension.  It acts just as an internal one does,
 * but pg_dump ignores it and so sees no loop.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_class.h"
#include "catalog/pg_depend.h"
#include "commands/defrem.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/syscache.h"

#include "src/catalog/link.h"

#define DEPENDENCY_STORE DEPENDENCY_EXTENSION

bool
wide_is_store(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));

	if (!HeapTupleIsValid(tuple))
		return false;

	Form_pg_class form = (Form_pg_class) GETSTRUCT(tuple);
	Oid method = form->relkind == RELKIND_RELATION ? form->relam : InvalidOid;

	ReleaseSysCache(tuple);
	return OidIsValid(method) && method == get_am_oid("wide_store", true);
}

static Oid
other_end(Oid relid, bool of_store)
{
	Relation catalog = table_open(DependRelationId, AccessShareLock);
	Oid found = InvalidOid;
	ScanKeyData keys[2];
	HeapTuple tuple;

	ScanKeyInit(&keys[0], of_store ? Anum_pg_depend_classid : Anum_pg_depend_refclassid,
				BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(RelationRelationId));
	ScanKeyInit(&keys[1], of_store ? Anum_pg_depend_objid : Anum_pg_depend_refobjid,
				BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(relid));

	SysScanDesc scan = systable_beginscan(
		catalog, of_store ? DependDependerIndexId : DependReferenceIndexId, true, NULL, 2, keys);

	while (!OidIsValid(found) && (tuple = systable_getnext(scan)) != NULL)
	{
		Form_pg_depend form = (Form_pg_depend) GETSTRUCT(tuple);

		if (form->deptype == DEPENDENCY_STORE && form->classid == form->refclassid)
			found = of_store ? form->refobjid : form->objid;
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return found;
}

Oid
wide_table_store(Oid relid)
{
	return other_end(relid, false);
}

Oid
wide_store_table(Oid store_relid)
{
	return other_end(store_relid, true);
}

void
wide_link(Oid relid, Oid store_relid)
{
	ObjectAddress table = {RelationRelationId, relid, 0};
	ObjectAddress store = {RelationRelationId, store_relid, 0};

	recordDependencyOn(&table, &store, DEPENDENCY_NORMAL);
	recordDependencyOn(&store, &table, DEPENDENCY_STORE);
	CacheInvalidateRelcacheByRelid(relid);
	CommandCounterIncrement();
}

void
wide_unlink(Oid relid, Oid store_relid)
{
	deleteDependencyRecordsForSpecific(RelationRelationId, relid, DEPENDENCY_NORMAL,
									   RelationRelationId, store_relid);
	deleteDependencyRecordsForSpecific(RelationRelationId, store_relid, DEPENDENCY_STORE,
									   RelationRelationId, relid);
}
