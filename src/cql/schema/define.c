/*
 * define.c
 *	  The statements that define things, and those about keyspaces.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/cql/schema/define_type.h"
#include "src/cql/schema/schema.h"

void
cql_report_unportable(const CqlCommand *command, const char *what)
{
	if (command->as_cassandra)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("Cassandra would refuse %s", what),
				errhint("wide.cql accepts it, and drivers can then use it."));
	ereport(NOTICE, errmsg("Cassandra would refuse %s", what));
}

Oid
cql_find_keyspace(const char *name)
{
	if (name != NULL)
		return get_namespace_oid(cql_checked_name(name), false);

	List *path = fetch_search_path(false);

	if (path == NIL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_SCHEMA), errmsg("no keyspace is in use"),
				errhint("Name one, or run USE."));
	return linitial_oid(path);
}

List *
cql_list_keyspaces(void)
{
	return cql_list_oids(
		"SELECT oid FROM pg_catalog.pg_namespace WHERE nspname OPERATOR(pg_catalog.!~)"
		" '^(pg_.*|information_schema|wide|system(_schema|_virtual_schema)?)$' ORDER BY nspname");
}

List *
cql_list_tables(Oid schema)
{
	List *relids =
		cql_list_oids("SELECT c.oid FROM pg_catalog.pg_foreign_table f JOIN pg_catalog.pg_class c"
					  " ON c.oid OPERATOR(pg_catalog.=) f.ftrelid ORDER BY c.relname");
	List *tables = NIL;
	ListCell *cell;

	foreach(cell, relids)
	{
		if ((!OidIsValid(schema) || get_rel_namespace(lfirst_oid(cell)) == schema) &&
			wide_is_wide(lfirst_oid(cell)) && !wide_is_feed(lfirst_oid(cell)))
			tables = lappend_oid(tables, lfirst_oid(cell));
	}
	return tables;
}

bool
cql_is_word_character(char c)
{
	return c == '_' || (!IS_HIGHBIT_SET(c) && isalnum((unsigned char) c));
}

const char *
cql_new_name(const char *name)
{
	for (const char *at = cql_checked_name(name); *at != '\0'; at++)
	{
		if (!cql_is_word_character(*at))
			ereport(ERROR, errcode(ERRCODE_INVALID_NAME),
					errmsg("name \"%s\" may have only letters, digits and underscores", name));
	}
	return name;
}

static const CqlTable *
find_table(CqlName name, bool if_exists, bool view)
{
	Oid relid = cql_find_relation(name, if_exists);

	if (!OidIsValid(relid) || (if_exists && get_rel_relkind(relid) == RELKIND_COMPOSITE_TYPE))
		return NULL;

	const CqlTable *table = cql_table(relid);

	if (table->is_view != view)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				view ? errmsg("\"%s\" is a table, not a materialized view", table->name)
					 : errmsg("\"%s\" is a materialized view, not a table", table->name));
	return table;
}

/* NULL after IF EXISTS. */
static const CqlTable *
table_to_alter(CqlName name, bool if_exists, bool view)
{
	const CqlTable *table = find_table(name, if_exists, view);

	if (table != NULL && !object_ownercheck(RelationRelationId, table->relid, GetUserId()))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_FOREIGN_TABLE, table->name);
	return table;
}

/* Either name may give the keyspace of both. */
const CqlTable *
cql_base_to_extend(const CqlStatement *statement)
{
	CqlName base = statement->definition.base;
	const char *keyspace = statement->name.keyspace;

	if (keyspace != NULL && base.keyspace != NULL && strcmp(keyspace, base.keyspace) != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("\"%s\" must be in the keyspace of its table", statement->name.name));
	return table_to_alter((CqlName){keyspace ? keyspace : base.keyspace, base.name}, false, false);
}

static void
create_keyspace(CqlCommand *command, const CqlStatement *statement)
{
	const char *name = cql_new_name(statement->name.name);
	CqlOptions options = cql_read_options(command, statement);

	if (statement->if_not_exists && OidIsValid(get_namespace_oid(name, true)))
		return;
	cql_run_ddl(psprintf("CREATE SCHEMA %s", quote_identifier(name)));
	cql_apply_keyspace_options(get_namespace_oid(name, false), options);
}

static void
alter_keyspace(CqlCommand *command, const CqlStatement *statement)
{
	Oid schema = get_namespace_oid(cql_checked_name(statement->name.name), statement->if_exists);

	if (OidIsValid(schema))
		cql_apply_keyspace_options(schema, cql_read_options(command, statement));
}

/* To a driver, those keyspaces are not schemas that could be made or changed. */
static void
check_is_not_system(const CqlCommand *command, const CqlStatement *statement)
{
	const char *keyspace =
		statement->name.keyspace ? statement->name.keyspace : statement->definition.base.keyspace;

	if (statement->kind >= CQL_CREATE_KEYSPACE && statement->kind <= CQL_DROP_KEYSPACE)
		keyspace = statement->name.name;
	cql_refuse_system_keyspace(keyspace ? keyspace : command->keyspace);
}

/* There is no CASCADE: whatever CQL cannot see keeps the schema from being dropped. */
static void
drop_keyspace(const char *name, bool if_exists)
{
	Oid schema = get_namespace_oid(cql_checked_name(name), if_exists);
	StringInfo tables = makeStringInfo();
	ListCell *cell;

	if (!OidIsValid(schema))
		return;

	List *relids = cql_list_tables(schema);

	for (int views = true; views >= false; views--)
	{
		resetStringInfo(tables);
		foreach(cell, relids)
		{
			if (get_rel_name(lfirst_oid(cell)) != NULL &&
				(wide_view_options(lfirst_oid(cell)).source != NULL) == views)
				appendStringInfo(tables, "%s%s", tables->len > 0 ? ", " : "",
								 quote_qualified_identifier(name, get_rel_name(lfirst_oid(cell))));
		}
		if (tables->len > 0)
			cql_run_ddl(psprintf("DROP FOREIGN TABLE %s", tables->data));
	}
	cql_drop_types(schema);
	cql_run_ddl(psprintf("DROP SCHEMA %s", quote_identifier(name)));
}

static void
alter_relation(CqlCommand *command, const CqlStatement *statement)
{
	CqlStatementKind kind = statement->kind;
	const CqlTable *table =
		table_to_alter(statement->name, statement->if_exists, kind >= CQL_CREATE_VIEW);

	if (table == NULL)
		return;
	if (kind == CQL_ALTER_TABLE || kind == CQL_ALTER_VIEW)
		cql_apply_options(table->relid, cql_read_options(command, statement));
	else if (kind == CQL_DROP_TABLE)
		cql_drop_table(table);
	else if (kind == CQL_DROP_VIEW)
		cql_run_ddl(psprintf("DROP FOREIGN TABLE %s", table->sql_name));
	else
		cql_alter_columns(command, table, statement);
	if (kind == CQL_DROP_TABLE || kind == CQL_DROP_VIEW)
		cql_drop_unused_domains(table->schema);
}

void
cql_define(CqlCommand *command, const CqlStatement *statement)
{
	if (command->as_cassandra)
		check_is_not_system(command, statement);
	switch (statement->kind)
	{
		case CQL_TRUNCATE:
			cql_run_ddl(
				psprintf("TRUNCATE ONLY %s", find_table(statement->name, false, false)->sql_name));
			break;
		case CQL_CREATE_KEYSPACE:
			create_keyspace(command, statement);
			break;
		case CQL_ALTER_KEYSPACE:
			alter_keyspace(command, statement);
			break;
		case CQL_DROP_KEYSPACE:
			drop_keyspace(statement->name.name, statement->if_exists);
			break;
		case CQL_CREATE_TYPE:
		case CQL_ADD_FIELD:
		case CQL_RENAME_FIELDS:
		case CQL_DROP_TYPE:
			cql_define_type(statement);
			break;
		case CQL_CREATE_TABLE:
			cql_create_table(command, statement);
			break;
		case CQL_CREATE_VIEW:
			cql_create_view(command, statement);
			break;
		case CQL_CREATE_INDEX:
			cql_create_index(statement);
			break;
		case CQL_DROP_INDEX:
			cql_drop_index(statement);
			break;
		default:
			alter_relation(command, statement);
	}
}
