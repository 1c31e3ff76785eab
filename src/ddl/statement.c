/*
 * statement.c
 *	  From a utility statement to the wide tables that it reaches.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "commands/tablecmds.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/parse_type.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "src/catalog/link.h"
#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/ddl/alter.h"
#include "src/ddl/create.h"
#include "src/ddl/feeds.h"
#include "src/ddl/partition.h"
#include "src/ddl/refuse.h"
#include "src/ddl/rename.h"
#include "src/ddl/retype.h"
#include "src/ddl/statement.h"
#include "src/ddl/types.h"

/* What the caller does not own, the statement will refuse or skip by itself. */
static Oid
owned_relation(const RangeVar *name)
{
	Oid relid = name != NULL ? RangeVarGetRelid(name, NoLock, true) : InvalidOid;

	return OidIsValid(wide_relation_owner(relid)) &&
				   has_privs_of_role(GetUserId(), wide_relation_owner(relid))
			   ? relid
			   : InvalidOid;
}

/*
 * The strongest lock on a wide table comes with its store's.  A subscription or a COPY locks
 * the store first, and all others the table, so this never waits for one while it has the other.
 */
static Oid
lock_relation(const RangeVar *name, LOCKMODE mode)
{
	for (;;)
	{
		Oid relid = RangeVarGetRelidExtended(name, mode, RVR_MISSING_OK,
											 RangeVarCallbackOwnsRelation, NULL);
		Oid store = mode == AccessExclusiveLock && wide_is_wide(relid) ? wide_table_store(relid)
																	   : InvalidOid;

		if (!OidIsValid(store) || ConditionalLockRelationOid(store, mode))
			return relid;
		UnlockRelationOid(relid, mode);
		LockRelationOid(store, mode);
		if (!ConditionalLockRelationOid(relid, mode))
			UnlockRelationOid(store, mode);
	}
}

static void
protect_hidden(const RangeVar *name, const Node *node)
{
	Oid relid = owned_relation(name);

	if (wide_is_store(relid) && OidIsValid(wide_store_table(relid)))
		wide_refuse_reshaping(relid, node);
	wide_protect_feed(relid, node);
}

/* ATTACH PARTITION stands alone in its statement. */
static RangeVar *
attached_relation(const AlterTableStmt *alter)
{
	const AlterTableCmd *command = linitial(alter->cmds);

	return command->subtype == AT_AttachPartition && alter->objtype != OBJECT_INDEX
			   ? castNode(PartitionCmd, command->def)->name
			   : NULL;
}

/* A table with no child now may have a wide one by the time that the lock is granted. */
static void
begin_alter(WideDdl *statement, AlterTableStmt *alter)
{
	protect_hidden(alter->relation, statement->node);
	protect_hidden(attached_relation(alter), statement->node);
	if (!wide_alter_concerns_rows(alter) || !OidIsValid(owned_relation(alter->relation)))
		return;

	LOCKMODE mode = AlterTableGetLockLevel(alter->cmds);
	Oid relid = lock_relation(alter->relation, mode);
	List *tables = wide_is_wide(relid) ? list_make1_oid(relid) : NIL;

	if (OidIsValid(relid) && alter->relation->inh && wide_alter_recurses(alter))
		tables = wide_tables_under(relid, mode);
	foreach_oid(table, tables)
		statement->befores = lappend(statement->befores, wide_alter_begin(table, alter));

	/* An ordinary table among them needs its USING, and PostgreSQL then refuses the others. */
	if (wide_is_wide(relid) && wide_alter_has(alter, AT_AlterColumnType) &&
		list_length(find_all_inheritors(relid, NoLock, NULL)) == list_length(tables))
		wide_hide_using(alter);
}

/* Afterwards the old name will not find it. */
static void
begin_rename(WideDdl *statement, const RangeVar *name)
{
	protect_hidden(name, statement->node);
	if (wide_is_wide(owned_relation(name)))
		statement->relid = lock_relation(name, AccessExclusiveLock);
}

/* A trigger's name is that of its table, and then its own. */
static RangeVar *
table_of_trigger(const List *name)
{
	return makeRangeVarFromNameList(list_truncate(list_copy(name), list_length(name) - 1));
}

void
wide_ddl_begin(WideDdl *statement)
{
	Node *node = statement->node;

	if (IsA(node, AlterTableStmt))
		begin_alter(statement, (AlterTableStmt *) node);
	else if (IsA(node, RenameStmt))
		begin_rename(statement, ((RenameStmt *) node)->relation);
	else if (IsA(node, AlterObjectSchemaStmt))
		begin_rename(statement, ((AlterObjectSchemaStmt *) node)->relation);
	else if (IsA(node, CreateTrigStmt))
		wide_protect_feed_trigger(((CreateTrigStmt *) node)->relation);
	else if (IsA(node, AlterObjectDependsStmt))
		wide_protect_feed_trigger(((AlterObjectDependsStmt *) node)->relation);
	else if (IsA(node, DropStmt) && ((DropStmt *) node)->removeType == OBJECT_TRIGGER)
		wide_protect_feed_trigger(table_of_trigger(linitial(((DropStmt *) node)->objects)));
}

void
wide_link_what_is_named(const Node *node)
{
	if (IsA(node, CreateStmt) || IsA(node, CreateForeignTableStmt))
		wide_find_partner(owned_relation(((const CreateStmt *) node)->relation));
	else if (IsA(node, AlterTableStmt))
		wide_find_partner(
			RangeVarGetRelid(((const AlterTableStmt *) node)->relation, NoLock, true));
	else if (IsA(node, CreateTrigStmt))
		wide_link_feed_by_trigger((const CreateTrigStmt *) node);
}

static void
end_create(const CreateStmt *create)
{
	Oid relid = create->partbound != NULL ? owned_relation(create->relation) : InvalidOid;

	if (get_rel_relispartition(relid))
		wide_check_new_partition(relid);
}

static void
end_alter(const WideDdl *statement, const AlterTableStmt *alter)
{
	Oid relid = RangeVarGetRelid(alter->relation, NoLock, true);
	ListCell *cell;

	if (!OidIsValid(relid))
		return;
	foreach(cell, statement->befores)
		wide_alter_end(lfirst(cell), alter);
	if (wide_is_wide(relid))
	{
		wide_follow_owner(relid);
		wide_feeds_follow(relid);
	}
	if (wide_alter_has(alter, AT_AlterColumnType))
		foreach(cell, find_all_inheritors(relid, NoLock, NULL))
			wide_refuse_stored_row_type(lfirst_oid(cell));
	if (get_rel_relkind(relid) == RELKIND_PARTITIONED_TABLE && attached_relation(alter) != NULL)
		wide_check_new_partition(RangeVarGetRelid(attached_relation(alter), NoLock, false));
}

static void
end_rename(const WideDdl *statement, const RenameStmt *rename)
{
	if (rename->renameType == OBJECT_COLUMN || rename->renameType == OBJECT_ATTRIBUTE)
	{
		Oid relid = RangeVarGetRelid(rename->relation, NoLock, true);

		foreach_oid(table, OidIsValid(relid) ? wide_tables_under(relid, NoLock) : NIL)
			wide_follow_column(table, rename->subname, rename->newname);
	}
	else if (rename->subname == NULL && wide_is_wide(statement->relid))
		wide_follow_name(statement->relid);
}

static void
end_alter_domain(const AlterDomainStmt *alter)
{
	/* The subtypes are ADD CONSTRAINT, SET NOT NULL and VALIDATE CONSTRAINT. */
	if ((alter->subtype == 'C' && !castNode(Constraint, alter->def)->skip_validation) ||
		alter->subtype == 'O' || alter->subtype == 'V')
		wide_check_domain(typenameTypeId(NULL, makeTypeNameFromNameList(alter->typeName)));
}

void
wide_ddl_end(const WideDdl *statement)
{
	Node *node = statement->node;

	if (IsA(node, AlterTableStmt))
		end_alter(statement, (AlterTableStmt *) node);
	else if (IsA(node, RenameStmt))
		end_rename(statement, (RenameStmt *) node);
	else if (IsA(node, AlterObjectSchemaStmt) && wide_is_wide(statement->relid))
	{
		wide_follow_schema(statement->relid);
		wide_feeds_follow(statement->relid);
	}
	else if (IsA(node, AlterDomainStmt))
		end_alter_domain((AlterDomainStmt *) node);

	wide_link_what_is_named(node);
	if (IsA(node, CreateStmt) || IsA(node, CreateForeignTableStmt))
		end_create((CreateStmt *) node);
}
