/*
 * describe.c
 *	  DESCRIBE, whose rows are those that Cassandra's server gives.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "commands/dbcommands.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "src/cql/bind/expr.h"
#include "src/cql/schema/define_type.h"
#include "src/cql/schema/schema.h"

/* A mere listing has no definitions. */
static void
begin(CqlCommand *command, bool listing)
{
	static const char *const names[] = {"keyspace_name", "type", "name", "create_statement"};
	CqlResultColumn *columns = palloc(sizeof(CqlResultColumn) * lengthof(names));

	for (size_t i = 0; i < lengthof(names); i++)
		columns[i] = (CqlResultColumn){names[i], cql_scalar_type(CQL_TEXT)};
	command->sink->begin(command->sink, (int) lengthof(names) - listing, columns);
}

static void
emit_in(CqlCommand *command, const char *keyspace, const char *type, const char *name,
		const char *definition)
{
	const CqlValue *values[] = {cql_text_value(cql_quote_name(keyspace)), cql_text_value(type),
								cql_text_value(cql_quote_name(name)),
								definition ? cql_text_value(definition) : NULL};

	command->sink->row(command->sink, values);
}

static void
emit(CqlCommand *command, Oid schema, const char *type, const char *name, const char *definition)
{
	emit_in(command, get_namespace_name(schema), type, name, definition);
}

static void
emit_index(CqlCommand *command, const CqlTable *table, const CqlIndex *index)
{
	emit(command, table->schema, "index", index->name, cql_index_definition(table, index));
}

static void
emit_type(CqlCommand *command, const CqlType *type)
{
	emit(command, get_namespace_oid(type->keyspace, false), "type", type->name,
		 cql_type_definition(type));
}

/* A table comes with its indexes and views. */
static void
emit_table(CqlCommand *command, const CqlTable *table)
{
	List *indexes = cql_all_indexes(table);
	List *views = table->is_view ? NIL : cql_materialized_views(table);
	ListCell *cell;

	emit_in(command, table->keyspace, table->is_view ? "materialized_view" : "table", table->name,
			cql_table_definition(table, command->as_cassandra));
	foreach(cell, indexes)
		emit_index(command, table, lfirst(cell));
	foreach(cell, views)
		emit_table(command, cql_table(lfirst_oid(cell)));
}

/* The tables of a schema, and the views that have no wide base to come with. */
static List *
base_tables(Oid schema)
{
	List *relids = cql_list_tables(schema);
	ListCell *cell;

	foreach(cell, relids)
	{
		if (cql_view(lfirst_oid(cell)) != NULL)
			relids = foreach_delete_current(relids, cell);
	}
	return relids;
}

static void
emit_keyspace(CqlCommand *command, Oid schema, bool with_tables)
{
	const char *name = get_namespace_name(schema);
	List *types = with_tables ? cql_list_types(schema) : NIL;
	List *relids = with_tables ? base_tables(schema) : NIL;
	ListCell *cell;

	emit(command, schema, "keyspace", name, cql_keyspace_definition(schema, command->as_cassandra));
	foreach(cell, types)
		emit_type(command, lfirst(cell));
	foreach(cell, relids)
		emit_table(command, cql_table(lfirst_oid(cell)));
}

/* Only a driver sees these. */
static List *
system_keyspaces(const CqlCommand *command)
{
	return command->as_cassandra ? list_make3("system", "system_schema", "system_virtual_schema")
								 : NIL;
}

static bool
is_system(const CqlCommand *command, const char *keyspace)
{
	return command->as_cassandra && cql_is_system_keyspace(keyspace);
}

static void
emit_system_tables(CqlCommand *command, const char *keyspace, bool in_full)
{
	List *tables = cql_system_tables(keyspace);

	foreach_ptr(CqlTable, table, tables)
		emit_in(command, keyspace, "table", table->name,
				in_full ? cql_table_definition(table, true) : NULL);
}

/* NULL is the one in use. */
static void
describe_keyspace(CqlCommand *command, const char *name, bool with_tables)
{
	name = name ? name : command->keyspace;
	if (!is_system(command, name))
	{
		emit_keyspace(command, cql_find_keyspace(name), with_tables);
		return;
	}
	emit_in(command, name, "keyspace", name,
			psprintf("CREATE KEYSPACE %s WITH replication = {'class': 'LocalStrategy'}"
					 "  AND durable_writes = true;",
					 name));
	if (with_tables)
		emit_system_tables(command, name, true);
}

static void
emit_keyspaces(CqlCommand *command, bool in_full)
{
	List *schemas = cql_list_keyspaces();
	List *built_in = in_full ? NIL : system_keyspaces(command);
	ListCell *cell;

	foreach(cell, schemas)
	{
		if (in_full)
			emit_keyspace(command, lfirst_oid(cell), true);
		else
			emit(command, lfirst_oid(cell), "keyspace", get_namespace_name(lfirst_oid(cell)), NULL);
	}
	foreach_ptr(char, name, built_in)
		emit_in(command, name, "keyspace", name, NULL);
}

/* A script has run USE if its search path is not the one that its session began with. */
static bool
has_keyspace(const CqlCommand *command)
{
	if (command->as_cassandra)
		return command->keyspace != NULL;
	return strcmp(namespace_search_path, GetConfigOptionResetString("search_path")) != 0;
}

/* The schemas that a listing is of: the keyspace in use, or else all. */
static List *
listed_schemas(const CqlCommand *command)
{
	if (!has_keyspace(command))
		return cql_list_keyspaces();
	return is_system(command, command->keyspace) ? NIL : list_make1_oid(cql_find_keyspace(NULL));
}

static void
list_tables(CqlCommand *command)
{
	List *schemas = listed_schemas(command);
	List *built_in = system_keyspaces(command);

	foreach_oid(schema, schemas)
	{
		List *relids = base_tables(schema);

		foreach_oid(relid, relids)
			emit(command, schema, "table", get_rel_name(relid), NULL);
	}
	foreach_ptr(char, name, built_in)
	{
		if (!has_keyspace(command) || strcmp(name, command->keyspace) == 0)
			emit_system_tables(command, name, false);
	}
}

const char *
cql_cluster_name(void)
{
	return get_database_name(MyDatabaseId);
}

static void
describe_cluster(CqlCommand *command)
{
	const CqlType *text = cql_scalar_type(CQL_TEXT);
	const CqlResultColumn columns[] = {{"cluster", text}, {"partitioner", text}, {"snitch", text}};
	const CqlValue *values[] = {cql_text_value(cql_cluster_name()),
								cql_text_value("Murmur3Partitioner"),
								cql_text_value("SimpleSnitch")};

	command->sink->begin(command->sink, lengthof(columns),
						 memcpy(palloc(sizeof(columns)), columns, sizeof(columns)));
	command->sink->row(command->sink, values);
}

static int
compare_type_names(const ListCell *a, const ListCell *b)
{
	return strcmp(((const CqlType *) lfirst(a))->name, ((const CqlType *) lfirst(b))->name);
}

static void
list_types(CqlCommand *command)
{
	List *schemas = listed_schemas(command);

	foreach_oid(schema, schemas)
	{
		List *types = cql_list_types(schema);

		list_sort(types, compare_type_names);
		foreach_ptr(const CqlType, type, types)
			emit(command, schema, "type", type->name, NULL);
	}
}

static void
describe_relation(CqlCommand *command, CqlName name, CqlStatementKind kind)
{
	const char *keyspace = name.keyspace ? name.keyspace : command->keyspace;

	if (is_system(command, keyspace))
	{
		emit_in(command, keyspace, "table", name.name,
				cql_table_definition(cql_system_table((CqlName){keyspace, name.name}), true));
		return;
	}

	const CqlTable *table = cql_table(cql_find_relation(name, false));

	cql_check_may_describe(table);
	if (command->as_cassandra && kind != CQL_DESCRIBE &&
		(cql_view_condition(table) != NULL) != (kind == CQL_DESCRIBE_VIEW))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not a %s", table->name,
					   kind == CQL_DESCRIBE_VIEW ? "materialized view" : "table"),
				errhint("DESCRIBE with a name alone takes either."));
	emit_table(command, table);
}

/* False if there is none. */
static bool
describe_index(CqlCommand *command, CqlName name, bool missing_ok)
{
	const CqlTable *table;
	const CqlIndex *index = cql_find_index(name, missing_ok, &table);

	if (index == NULL)
		return false;
	cql_check_may_describe(table);
	emit_index(command, table, index);
	return true;
}

static void
describe_anything(CqlCommand *command, CqlName name)
{
	const char *word = name.keyspace == NULL ? cql_checked_name(name.name) : "";
	bool lists_nothing = strcmp(word, "functions") == 0 || strcmp(word, "aggregates") == 0;

	if (strcmp(word, "cluster") == 0)
	{
		describe_cluster(command);
		return;
	}
	begin(command, lists_nothing || strcmp(word, "keyspaces") == 0 || strcmp(word, "tables") == 0 ||
					   strcmp(word, "types") == 0);
	if (lists_nothing)
		return;
	if (strcmp(word, "keyspaces") == 0)
		emit_keyspaces(command, false);
	else if (strcmp(word, "tables") == 0)
		list_tables(command);
	else if (strcmp(word, "types") == 0)
		list_types(command);
	else if (is_system(command, word) || OidIsValid(get_namespace_oid(word, true)))
		describe_keyspace(command, word, true);
	else if (!describe_index(command, name, true))
		describe_relation(command, name, CQL_DESCRIBE);
}

void
cql_describe(CqlCommand *command, const CqlStatement *statement)
{
	if (statement->kind != CQL_DESCRIBE)
		begin(command, false);
	switch (statement->kind)
	{
		case CQL_DESCRIBE_SCHEMA:
			emit_keyspaces(command, true);
			break;
		case CQL_DESCRIBE_KEYSPACE:
		case CQL_DESCRIBE_ONLY_KEYSPACE:
			describe_keyspace(command, statement->name.name,
							  statement->kind == CQL_DESCRIBE_KEYSPACE);
			break;
		case CQL_DESCRIBE_TYPE:
			emit_type(command, cql_find_type(statement->name, false));
			break;
		case CQL_DESCRIBE_TABLE:
		case CQL_DESCRIBE_VIEW:
			describe_relation(command, statement->name, statement->kind);
			break;
		case CQL_DESCRIBE_INDEX:
			describe_index(command, statement->name, false);
			break;
		default:
			describe_anything(command, statement->name);
	}
}
