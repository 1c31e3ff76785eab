/*
 * lookup.c
 *	  Questions to PostgreSQL's catalogs that have no function there.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_foreign_table.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/catalog/lookup.h"
#include "src/compat.h"

/* The object's OID is in the column after that of its catalog. */
static List *
find_dependencies(Oid index, AttrNumber column, Oid catalog, Oid object)
{
	Relation depend = table_open(DependRelationId, AccessShareLock);
	List *rows = NIL;
	ScanKeyData keys[2];
	HeapTuple tuple;

	ScanKeyInit(&keys[0], column, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(catalog));
	ScanKeyInit(&keys[1], column + 1, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(object));

	SysScanDesc scan = systable_beginscan(depend, index, true, NULL, 2, keys);

	while ((tuple = systable_getnext(scan)) != NULL)
		rows = lappend(rows, memcpy(palloc(sizeof(FormData_pg_depend)), GETSTRUCT(tuple),
									offsetof(FormData_pg_depend, deptype) + sizeof(char)));
	systable_endscan(scan);
	table_close(depend, AccessShareLock);
	return rows;
}

List *
wide_dependencies_of(Oid catalog, Oid object)
{
	return find_dependencies(DependDependerIndexId, Anum_pg_depend_classid, catalog, object);
}

List *
wide_dependencies_on(Oid catalog, Oid object)
{
	return find_dependencies(DependReferenceIndexId, Anum_pg_depend_refclassid, catalog, object);
}

List *
wide_bound_relations(Oid relid, DependencyType type, bool upward)
{
	List *rows = upward ? wide_dependencies_of(RelationRelationId, relid)
						: wide_dependencies_on(RelationRelationId, relid);
	List *found = NIL;

	foreach_ptr(FormData_pg_depend, row, rows)
		if (row->deptype == (char) type && row->classid == row->refclassid)
			found = lappend_oid(found, upward ? row->refobjid : row->objid);
	list_free_deep(rows);
	list_sort(found, list_oid_cmp);
	return found;
}

List *
wide_foreign_tables(void)
{
	Relation catalog = table_open(ForeignTableRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, ForeignTableRelidIndexId, true, NULL, 0, NULL);
	List *relids = NIL;
	HeapTuple tuple;

	while ((tuple = systable_getnext(scan)) != NULL)
		relids = lappend_oid(relids, ((Form_pg_foreign_table) GETSTRUCT(tuple))->ftrelid);
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return relids;
}

Oid
wide_relation_owner(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));

	if (!HeapTupleIsValid(tuple))
		return InvalidOid;

	Oid owner = ((Form_pg_class) GETSTRUCT(tuple))->relowner;

	ReleaseSysCache(tuple);
	return owner;
}

char *
wide_require_name(Oid relid)
{
	char *name = get_rel_name(relid);

	if (name == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", relid));
	return name;
}

void
wide_require_owner(Oid relid, ObjectType kind)
{
	if (!object_ownercheck(RelationRelationId, relid, GetUserId()))
		aclcheck_error(ACLCHECK_NOT_OWNER, kind, get_rel_name(relid));
}

bool
wide_is_own_function(Oid function, const char *name)
{
	return get_func_namespace(function) == get_namespace_oid("wide", true) &&
		   strcmp(get_func_name(function), name) == 0;
}

char *
wide_qualified_name(Oid relid)
{
	return quote_qualified_identifier(get_namespace_name_or_temp(get_rel_namespace(relid)),
									  get_rel_name(relid));
}
