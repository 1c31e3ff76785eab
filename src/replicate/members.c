/*
 * members.c
 *	  Putting a store in the place of its table, or of an earlier store.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "catalog/namespace.h"
#include "catalog/pg_publication.h"
#include "catalog/pg_subscription_rel.h"
#include "nodes/makefuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/replicate/members.h"

static void
name_store(PublicationTable *member)
{
	Oid relid = RangeVarGetRelid(member->relation, NoLock, true);
	Oid store = wide_is_store(relid) ? relid : wide_is_wide(relid) ? wide_table_store(relid) : 0;

	if (!OidIsValid(store))
		return;
	if (member->whereClause != NULL || member->columns != NIL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot publish only a part of wide table \"%s\"", get_rel_name(relid)),
				errhint("Leave out the column list and the WHERE clause."));

	/* An event trigger's own memory does not outlast it. */
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(member));

	member->relation = makeRangeVar(get_namespace_name(get_rel_namespace(store)),
									get_rel_name(store), member->relation->location);
	MemoryContextSwitchTo(caller);
}

void
wide_name_stores(List *objects)
{
	foreach_node(PublicationObjSpec, object, objects)
		if (object->pubobjtype == PUBLICATIONOBJ_TABLE)
			name_store(object->pubtable);
}

/* A store whose first copy is not done stays, and PostgreSQL refuses to drop it. */
static void
pass_subscriptions(Oid former, Oid store_relid)
{
	Relation catalog = table_open(SubscriptionRelRelationId, RowExclusiveLock);
	ScanKeyData key;
	HeapTuple tuple;

	ScanKeyInit(&key, Anum_pg_subscription_rel_srrelid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(former));

	SysScanDesc scan =
		systable_beginscan(catalog, SubscriptionRelSrrelidSrsubidIndexId, true, NULL, 1, &key);

	while ((tuple = systable_getnext(scan)) != NULL)
	{
		HeapTuple copy = heap_copytuple(tuple);
		Form_pg_subscription_rel member = (Form_pg_subscription_rel) GETSTRUCT(copy);

		member->srrelid = store_relid;
		if (member->srsubstate == SUBREL_STATE_READY)
			CatalogTupleUpdate(catalog, &tuple->t_self, copy);
	}
	systable_endscan(scan);
	table_close(catalog, RowExclusiveLock);
}

void
wide_pass_membership(Oid former, Oid store_relid)
{
	PublicationRelInfo member = {.relation = table_open(store_relid, NoLock)};

	foreach_oid(publication, GetRelationPublications(former))
		publication_add_relation(publication, &member, false);
	table_close(member.relation, NoLock);
	pass_subscriptions(former, store_relid);
	CommandCounterIncrement();
}
