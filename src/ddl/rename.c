/*
 * rename.c
 *	  What follows RENAME, SET SCHEMA and OWNER TO.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "commands/tablecmds.h"
#include "foreign/foreign.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/catalog/link.h"
#include "src/catalog/lookup.h"
#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/ddl/create.h"
#include "src/ddl/rename.h"

static Oid
lock_store(Oid relid)
{
	Oid store = wide_table_store(relid);

	if (OidIsValid(store))
		LockRelationOid(store, AccessExclusiveLock);
	return store;
}

static void
rename_store(Oid relid, Oid store)
{
	char *name = wide_choose_store_name(get_rel_name(relid), get_rel_namespace(relid),
										get_rel_namespace(store));

	RenameRelationInternal(store, name, true, false);
	wide_set_table_option(relid, "store", name);
}

void
wide_follow_name(Oid relid)
{
	Oid store = lock_store(relid);

	if (OidIsValid(store))
		rename_store(relid, store);
}

void
wide_follow_schema(Oid relid)
{
	Oid store = lock_store(relid);
	Oid schema = get_rel_namespace(relid);

	if (!OidIsValid(store) || get_rel_namespace(store) == schema)
		return;
	if (wide_name_is_taken(get_rel_name(store), schema))
		rename_store(relid, store);

	Relation rel = table_open(store, NoLock);

	AlterTableNamespaceInternal(rel, RelationGetNamespace(rel), schema, new_object_addresses());
	table_close(rel, NoLock);
	CommandCounterIncrement();
}

void
wide_follow_owner(Oid relid)
{
	Oid store = wide_table_store(relid);

	if (!OidIsValid(store) || wide_relation_owner(store) == wide_relation_owner(relid))
		return;
	ATExecChangeOwner(store, wide_relation_owner(relid), true, AccessExclusiveLock);
	CommandCounterIncrement();
}

static void
rename_in_option(Oid relid, const char *option, const char *old_name, const char *new_name)
{
	const char *value = wide_option(GetForeignTable(relid)->options, option);
	bool mentioned = false;
	StringInfoData text;

	initStringInfo(&text);
	foreach_ptr(const WideKeyName, column,
				value != NULL ? wide_parse_columns(option, value, true) : NIL)
	{
		bool renamed = strcmp(column->name, old_name) == 0;

		appendStringInfo(&text, "%s%s%s", text.len > 0 ? ", " : "",
						 quote_identifier(renamed ? new_name : column->name),
						 column->descending ? " DESC" : "");
		mentioned |= renamed;
	}
	if (mentioned)
		wide_set_table_option(relid, option, text.data);
}

/* The store is locked because pg_dump holds only that. */
void
wide_follow_column(Oid relid, const char *old_name, const char *new_name)
{
	lock_store(relid);
	rename_in_option(relid, "partition_key", old_name, new_name);
	rename_in_option(relid, "clustering_key", old_name, new_name);
	rename_in_option(relid, "ttl_column", old_name, new_name);
}
