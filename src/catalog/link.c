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

#include "access/htup_details.h"
#include "access/relation.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_class.h"
#include "commands/defrem.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/inval.h"
#include "utils/syscache.h"

#include "src/catalog/link.h"
#include "src/catalog/lookup.h"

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
	List *found = wide_bound_relations(relid, DEPENDENCY_STORE, of_store);

	return found != NIL ? linitial_oid(found) : InvalidOid;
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

Relation
wide_try_table_of(Oid store_relid)
{
	Oid relid = wide_store_table(store_relid);

	return OidIsValid(relid) && ConditionalLockRelationOid(relid, AccessShareLock)
			   ? try_relation_open(relid, NoLock)
			   : NULL;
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

bool
wide_was_ever_written(Oid relid)
{
	Oid store_relid = wide_table_store(relid);

	if (!OidIsValid(store_relid))
		return false;

	Relation store = table_open(store_relid, AccessShareLock);
	bool written = RelationGetNumberOfBlocks(store) > 0;

	table_close(store, NoLock);
	return written;
}
