/*
 * grants.c
 *	  Letting whoever may read a table read its store, which pg_dump must do.
 *
 * These grants only get a reader past PostgreSQL's check of the store.  The store
 * itself then asks about the table, so one that lingers gives nothing away.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/indexing.h"
#include "catalog/namespace.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/am/access.h"
#include "src/catalog/link.h"
#include "src/catalog/lookup.h"
#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/ddl/grants.h"
#include "src/view/keyed/view.h"

/* GRANT takes no lock, and a parallel restore grants on a table and on its store at once. */
static void
lock_grants(Oid store)
{
	LockDatabaseObject(RelationRelationId, store, 0, ExclusiveLock);
}

static Acl *
acl_of(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));
	bool isnull;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for relation %u", relid);

	Datum stored = SysCacheGetAttr(RELOID, tuple, Anum_pg_class_relacl, &isnull);
	Acl *acl = isnull ? acldefault(OBJECT_TABLE, ((Form_pg_class) GETSTRUCT(tuple))->relowner)
					  : DatumGetAclPCopy(stored);

	ReleaseSysCache(tuple);
	return acl;
}

/* The roles, and PUBLIC, to which an ACL gives SELECT. */
static List *
readers_in(const Acl *acl)
{
	List *roles = NIL;

	for (int i = 0; i < ACL_NUM(acl); i++)
		if (ACLITEM_GET_PRIVS(ACL_DAT(acl)[i]) & ACL_SELECT)
			roles = list_append_unique_oid(roles, ACL_DAT(acl)[i].ai_grantee);
	return roles;
}

/* Those who may read a table or some of its columns, since several grants may add up to all. */
static List *
readers_of(Oid relid)
{
	List *roles = readers_in(acl_of(relid));
	CatCList *columns = SearchSysCacheList1(ATTNUM, ObjectIdGetDatum(relid));

	for (int i = 0; i < columns->n_members; i++)
	{
		bool isnull;
		Datum acl =
			SysCacheGetAttr(ATTNUM, &columns->members[i]->tuple, Anum_pg_attribute_attacl, &isnull);

		if (!isnull && !((Form_pg_attribute) GETSTRUCT(&columns->members[i]->tuple))->attisdropped)
			roles = list_concat_unique_oid(roles, readers_in(DatumGetAclP(acl)));
	}
	ReleaseSysCacheList(columns);
	return roles;
}

static Acl *
with_select(const Acl *acl, Oid owner, Oid role, int change)
{
	AclItem item = {.ai_grantee = role, .ai_grantor = owner};

	ACLITEM_SET_PRIVS_GOPTIONS(item, ACL_SELECT,
							   change == ACL_MODECHG_DEL ? ACL_SELECT : ACL_NO_RIGHTS);
	return aclupdate(acl, &item, change, owner, DROP_CASCADE);
}

/* Not by GRANT, which in an update script would record the ACL as the extension's own. */
static void
replace_acl(Oid relid, const Acl *old, const Acl *new)
{
	Relation catalog = table_open(RelationRelationId, RowExclusiveLock);
	HeapTuple tuple = SearchSysCacheLockedCopy1(RELOID, ObjectIdGetDatum(relid));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for relation %u", relid);

	ItemPointerData place = tuple->t_self;
	int column = Anum_pg_class_relacl;
	Datum value = PointerGetDatum(new);
	bool isnull = false;
	Oid *old_roles;
	Oid *new_roles;
	int nold = aclmembers(old, &old_roles);
	int nnew = aclmembers(new, &new_roles);

	tuple =
		heap_modify_tuple_by_cols(tuple, RelationGetDescr(catalog), 1, &column, &value, &isnull);
	CatalogTupleUpdate(catalog, &place, tuple);
	wide_unlock_catalog_row(catalog, &place);
	updateAclDependencies(RelationRelationId, relid, 0, wide_relation_owner(relid), nold, old_roles,
						  nnew, new_roles);
	table_close(catalog, RowExclusiveLock);
	CommandCounterIncrement();
}

static void
share_store(Oid relid)
{
	Oid store = wide_table_store(relid);
	Oid base = wide_is_feed(relid) ? wide_feed_options(relid).base : wide_refilling_base(relid);

	if (!OidIsValid(store))
		return;
	lock_grants(store);

	Oid owner = wide_relation_owner(store);
	List *readers = readers_of(relid);
	const Acl *old = acl_of(store);
	const Acl *new = old;

	if (OidIsValid(base))
		readers = list_concat_unique_oid(readers, readers_of(base));
	foreach_oid(role, list_difference_oid(readers_in(old), readers))
		if (role != owner)
			new = with_select(new, owner, role, ACL_MODECHG_DEL);
	foreach_oid(role, list_difference_oid(readers, readers_in(old)))
		new = with_select(new, owner, role, ACL_MODECHG_ADD);
	if (!aclequal(old, new))
		replace_acl(store, old, new);
}

void
wide_follow_grants(Oid relid)
{
	Relation rel = try_table_open(relid, AccessShareLock);

	if (rel == NULL)
		return;

	List *views = wide_views(rel);

	share_store(relid);
	foreach_ptr(const WideView, view, views)
	{
		LockRelationOid(view->relid, AccessShareLock);
		share_store(view->relid);
	}
	foreach_oid(feed, wide_feeds_of(relid))
	{
		LockRelationOid(feed, AccessShareLock);
		share_store(feed);
	}
	table_close(rel, NoLock);
}

static List *
foreign_tables_in(Oid schema)
{
	List *relids = NIL;

	foreach_oid(relid, wide_foreign_tables())
		if (get_rel_namespace(relid) == schema)
			relids = lappend_oid(relids, relid);
	return relids;
}

/* What the statement names, or the foreign tables in the schemas that it names. */
static List *
granted_relations(const GrantStmt *grant)
{
	List *relids = NIL;

	if (grant->objtype != OBJECT_TABLE)
		return NIL;
	foreach_ptr(Node, name, grant->objects)
		if (grant->targtype == ACL_TARGET_OBJECT)
			relids = lappend_oid(relids, RangeVarGetRelid((RangeVar *) name, NoLock, true));
		else
			relids = list_concat(relids, foreign_tables_in(get_namespace_oid(strVal(name), true)));
	return relids;
}

void
wide_grant_begin(const GrantStmt *grant)
{
	foreach_oid(relid, granted_relations(grant))
		if (wide_is_store(relid) && object_ownercheck(RelationRelationId, relid, GetUserId()))
			lock_grants(relid);
}

void
wide_grant_end(const GrantStmt *grant)
{
	foreach_oid(relid, granted_relations(grant))
		if (wide_is_wide(relid))
			wide_follow_grants(relid);
}
