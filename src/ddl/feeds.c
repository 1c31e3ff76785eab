/*
 * feeds.c
 *	  Linking a feed to its table, and what follows the table from then on.
 *
 * A trigger on the hidden table names the table in its WHEN, which follows renames, and
 * creating that trigger makes the link.  A restore creates it after it has loaded the
 * rows, so those are not taken for changes.  A parallel one waits only for the rows of
 * what the trigger depends on, and so that depends on both stores.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_foreign_table.h"
#include "catalog/pg_trigger.h"
#include "commands/defrem.h"
#include "commands/tablecmds.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/catalog/link.h"
#include "src/catalog/lookup.h"
#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/ddl/create.h"
#include "src/ddl/feeds.h"
#include "src/ddl/grants.h"
#include "src/ddl/refuse.h"
#include "src/ddl/rename.h"
#include "src/feed/expire.h"

static void
check_may_have_feed(Oid relid)
{
	const char *name = wide_require_name(relid);

	if (!wide_is_wide(relid))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not a wide table", name),
				get_rel_relkind(relid) == RELKIND_PARTITIONED_TABLE
					? errhint("Make a feed for each of its wide partitions.")
					: 0);
	wide_require_owner(relid, OBJECT_FOREIGN_TABLE);
	if (get_rel_persistence(relid) == RELPERSISTENCE_TEMP)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("temporary table \"%s\" cannot have a feed", name));
}

/* The store is locked too, so that no compaction is at work which would purge expired rows. */
Relation
wide_open_for_new_feed(Oid relid, const char *name)
{
	check_may_have_feed(relid);

	Relation rel = table_open(relid, ShareRowExclusiveLock);

	if (wide_table(rel)->is_view || wide_table(rel)->feed.name != NULL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" cannot have a feed", RelationGetRelationName(rel)),
				errhint("Make one for the table that it follows."));
	wide_store_close(wide_store_open(rel, ShareRowExclusiveLock));

	LockDatabaseObject(ForeignTableRelationId, hash_bytes((const uint8 *) name, (int) strlen(name)),
					   0, ExclusiveLock);
	if (OidIsValid(wide_feed_named(name)))
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
				errmsg("feed \"%s\" already exists", name));
	return rel;
}

/* The other relation that a trigger's WHEN names, or InvalidOid. */
static Oid
named_by_trigger(Oid relid, Oid trigger)
{
	Oid found = InvalidOid;

	foreach_ptr(FormData_pg_depend, need, wide_dependencies_of(TriggerRelationId, trigger))
		if (need->refclassid == RelationRelationId && need->refobjid != relid)
			found = need->refobjid;
	return found;
}

static void
start_feed(Oid relid, const char *name, Oid base)
{
	wide_require_owner(relid, OBJECT_FOREIGN_TABLE);

	Relation rel = wide_open_for_new_feed(base, name);
	uint64 epoch = lsm_env_random();

	wide_feed_close(wide_feed_open(relid, AccessExclusiveLock));
	wide_set_table_option(relid, "epoch", psprintf("%016llx", (unsigned long long) epoch));
	wide_link_feed(relid, base);
	wide_feeds_follow(base);
	wide_follow_grants(base);
	wide_set_all_alarms(rel, list_make1_oid(relid));
	table_close(rel, NoLock);
}

static void
depend_on_store(Oid trigger, Oid relid)
{
	recordDependencyOn(&(ObjectAddress){TriggerRelationId, trigger, 0},
					   &(ObjectAddress){RelationRelationId, wide_table_store(relid), 0},
					   DEPENDENCY_AUTO);
}

/* pg_upgrade brings the files later, with the changes and the alarms, so cursors stay good. */
void
wide_link_feed_by_trigger(const CreateTrigStmt *statement)
{
	Oid relid = RangeVarGetRelid(statement->relation, NoLock, true);
	WideFeedOptions feed = wide_feed_options(relid);

	if (feed.name == NULL)
		return;
	CommandCounterIncrement();

	Oid trigger = get_trigger_oid(relid, statement->trigname, false);
	Oid base = named_by_trigger(relid, trigger);

	if (!OidIsValid(base) || (OidIsValid(feed.base) && base != feed.base))
		return;

	/* A feed stays linked while a restore drops its trigger and makes it again. */
	if (IsBinaryUpgrade)
		wide_link_feed(relid, base);
	else if (!OidIsValid(feed.base))
		start_feed(relid, feed.name, base);
	depend_on_store(trigger, base);
	depend_on_store(trigger, relid);
}

void
wide_feeds_follow_store(Oid relid, Oid former)
{
	foreach_oid(feed, wide_feeds_of(relid))
	{
		Relation hidden = table_open(feed, AccessShareLock);
		const TriggerDesc *triggers = hidden->trigdesc;

		for (int i = 0; triggers != NULL && i < triggers->numtriggers; i++)
			changeDependencyFor(TriggerRelationId, triggers->triggers[i].tgoid, RelationRelationId,
								former, wide_table_store(relid));
		table_close(hidden, NoLock);
	}
}

static void
move_to_schema(Oid relid, Oid schema)
{
	Relation rel = table_open(relid, AccessExclusiveLock);
	Oid former = RelationGetNamespace(rel);
	char *name = pstrdup(RelationGetRelationName(rel));

	for (int pass = 1;
		 wide_name_is_taken(name, schema) || (pass > 1 && wide_name_is_taken(name, former)); pass++)
		name = makeObjectName(RelationGetRelationName(rel), NULL, psprintf("%d", pass));
	if (strcmp(name, RelationGetRelationName(rel)) != 0)
	{
		RenameRelationInternal(relid, name, true, false);
		CommandCounterIncrement();
	}
	AlterTableNamespaceInternal(rel, former, schema, new_object_addresses());
	table_close(rel, NoLock);
	CommandCounterIncrement();
	wide_follow_schema(relid);
}

void
wide_feeds_follow(Oid relid)
{
	foreach_oid(feed, wide_feeds_of(relid))
	{
		if (wide_relation_owner(feed) != wide_relation_owner(relid))
		{
			ATExecChangeOwner(feed, wide_relation_owner(relid), true, AccessExclusiveLock);
			CommandCounterIncrement();
			wide_follow_owner(feed);
		}
		if (get_rel_namespace(feed) != get_rel_namespace(relid))
			move_to_schema(feed, get_rel_namespace(relid));
	}
}

void
wide_protect_feed(Oid relid, const Node *statement)
{
	WideFeedOptions feed = wide_feed_options(relid);

	if (OidIsValid(feed.base) && !wide_suits_hidden(relid, feed.base, statement))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot alter \"%s\" because it holds feed \"%s\"", get_rel_name(relid),
					   feed.name),
				errhint("It follows the schema and owner of \"%s\". For other settings, drop the "
						"feed and make it again.",
						get_rel_name(feed.base)));
}

/*
 * A dump would link the feed to another table, or to none.  But a restore, which is known
 * by its empty search_path, must be able to drop the trigger and make it again.
 */
void
wide_protect_feed_trigger(const RangeVar *table)
{
	Oid relid = table != NULL ? RangeVarGetRelid(table, NoLock, true) : InvalidOid;
	WideFeedOptions feed = wide_feed_options(relid);

	if (OidIsValid(feed.base) && (*namespace_search_path != '\0' ||
								  !object_ownercheck(RelationRelationId, relid, GetUserId())))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot change the triggers of \"%s\" because it holds feed \"%s\"",
					   get_rel_name(relid), feed.name),
				errdetail("Its trigger ties it to \"%s\" in a dump.", get_rel_name(feed.base)),
				errhint("To drop the feed, use wide.drop_feed()."));
}
