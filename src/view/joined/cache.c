/*
 * cache.c
 *	  Remembering the statements of each denormalized copy, until the catalogs change.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "storage/lmgr.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "src/catalog/lookup.h"
#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/view/joined/cache.h"

typedef struct CachedStatements
{
	List *relids; /* all that it depends on, or NIL until they are known */
	bool complete;
	int holders;
	List *members;
	MemoryContext context;
	WideCopyStatements statements;
} CachedStatements;

static List *cache;

static void
build_statements(CachedStatements *cached)
{
	WideCopyStatements *statements = &cached->statements;

	statements->copy = wide_source_view(statements->source);
	if (!OidIsValid(statements->copy) || !wide_view_options(statements->copy).denormalized)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("relation \"%s\" is not the source of a denormalized view",
					   get_rel_name(statements->source)));
	statements->owner = wide_relation_owner(statements->copy);
	statements->state = wide_view_options(statements->copy).state;

	WideSavedRole saved = wide_become_owner(statements->owner);
	const WideShape *shape = wide_source_shape(statements->source);
	List *relids = list_make2_oid(statements->source, statements->copy);

	for (int i = 0; i < shape->join->ntables; i++)
		relids =
			list_concat(relids, find_all_inheritors(shape->join->tables[i].relid, NoLock, NULL));
	cached->relids = relids;
	wide_prepare_statements(statements, shape);
	wide_leave_owner(saved);
	cached->complete = true;
}

static void
relation_changed(Datum arg, Oid relid)
{
	foreach_ptr(CachedStatements, cached, cache)
		if (!OidIsValid(relid) || cached->relids == NIL || list_member_oid(cached->relids, relid))
			cached->statements.stale = true;
}

static void
definition_changed(Datum arg, int cacheid, uint32 hash)
{
	relation_changed(arg, InvalidOid);
}

static void
watch_catalogs(void)
{
	static const int watched[] = {NAMESPACEOID, PROCOID, OPEROID, TYPEOID,
								  ENUMOID,		COLLOID, AMOPOPID};
	static bool watching;

	if (watching)
		return;
	CacheRegisterRelcacheCallback(relation_changed, 0);
	for (size_t i = 0; i < lengthof(watched); i++)
		CacheRegisterSyscacheCallback(watched[i], definition_changed, 0);
	watching = true;
}

static void
let_go(void *cached)
{
	((CachedStatements *) cached)->holders--;
}

static const WideCopyStatements *
hold(CachedStatements *cached)
{
	MemoryContextCallback *callback = palloc(sizeof(MemoryContextCallback));

	*callback = (MemoryContextCallback){.func = let_go, .arg = cached};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, callback);
	cached->holders++;
	return &cached->statements;
}

const WideCopyStatements *
wide_copy_statements(Oid source, int root)
{
	ListCell *cell;

	foreach(cell, cache)
	{
		CachedStatements *cached = lfirst(cell);
		bool usable = cached->complete && !cached->statements.stale;

		if (!usable && cached->holders == 0)
		{
			cache = foreach_delete_current(cache, cell);
			MemoryContextDelete(cached->context);
		}
		else if (usable && cached->statements.source == source &&
				 (cached->statements.root == root || root == WIDE_ANY_ROOT))
			return hold(cached);
	}

	watch_catalogs();

	MemoryContext context =
		AllocSetContextCreate(CacheMemoryContext, "wide_fdw statements", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(CacheMemoryContext);
	CachedStatements *cached = MemoryContextAlloc(context, sizeof(CachedStatements));

	*cached =
		(CachedStatements){.context = context, .statements = {.source = source, .root = root}};
	cache = lappend(cache, cached);
	MemoryContextSwitchTo(caller);
	hold(cached);
	MemoryContextSwitchTo(context);
	build_statements(cached);
	MemoryContextSwitchTo(caller);
	return &cached->statements;
}

static WideMember *
describe_member(const WideCopyStatements *statements, Oid relid)
{
	WideMember *member = palloc0(sizeof(WideMember));

	member->relid = relid;
	member->table =
		get_rel_relispartition(relid) ? llast_oid(get_partition_ancestors(relid)) : relid;
	for (int i = 0; i < statements->join->ntables; i++)
	{
		if (statements->join->tables[i].relid != member->table)
			continue;
		for (int at = -1; (at = bms_next_member(statements->tables[i].columns, at)) >= 0;)
		{
			char *name = get_attname(member->table,
									 (AttrNumber) (at + FirstLowInvalidHeapAttributeNumber), false);

			member->columns = bms_add_member(
				member->columns, get_attnum(relid, name) - FirstLowInvalidHeapAttributeNumber);
		}
		return member;
	}
	ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
			errmsg("view \"%s\" does not read table \"%s\"", get_rel_name(statements->source),
				   get_rel_name(relid)));
}

const WideMember *
wide_copy_member(const WideCopyStatements *statements, Oid relid)
{
	CachedStatements *cached =
		(CachedStatements *) ((char *) statements - offsetof(CachedStatements, statements));

	foreach_ptr(const WideMember, member, cached->members)
		if (member->relid == relid)
			return member;

	MemoryContext caller = MemoryContextSwitchTo(cached->context);

	cached->members = lappend(cached->members, describe_member(statements, relid));
	MemoryContextSwitchTo(caller);
	return llast(cached->members);
}

/*
 * The tables are locked before the copy, so that TRUNCATE of one never waits
 * for the copy while its holder waits for the table.  Waiting may have brought
 * news of DDL, so the statements are looked up again.
 */
const WideCopyStatements *
wide_lock_copy(Oid source, int root, LOCKMODE table_mode, LOCKMODE copy_mode)
{
	LockRelationOid(source, AccessShareLock);

	const WideCopyStatements *statements = wide_copy_statements(source, root);

	for (int i = 0; i < statements->join->ntables; i++)
	{
		LockRelationOid(statements->join->tables[i].relid, table_mode);
		if (table_mode != AccessShareLock)
			find_all_inheritors(statements->join->tables[i].relid, table_mode, NULL);
	}
	LockRelationOid(statements->copy, copy_mode);
	return wide_copy_statements(source, root);
}
