/*
 * describe.c
 *	  DESCRIBE, whose rows are those that Cassandra's server gives.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "utils/lsyscache.h"

#include "src/cql/bind/expr.h"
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
emit(CqlCommand *command, Oid schema, const char *type, const char *name, const char *definition)
{
	const CqlValue *values[] = {cql_text_value(cql_quote_name(get_namespace_name(schema))),
								cql_text_value(type), cql_text_value(cql_quote_name(name)),
								definition ? cql_text_value(definition) : NULL};

	command->sink->row(command->sink, values);
}

static void
emit_index(CqlCommand *command, const CqlTable *table, const CqlIndex *index)
{
	emit(command, table->schema, "index", index->name, cql_index_definition(table, index));
}

/* A table comes with its indexes and views. */
static void
emit_table(CqlCommand *command, const CqlTable *table)
{
	List *indexes = cql_all_indexes(table);
	List *views = table->is_view ? NIL : cql_materialized_views(table);
	ListCell *cell;

	emit(command, table->schema, table->is_view ? "materialized_view" : "table", table->name,
		 cql_table_definition(table));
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
	List *relids = with_tables ? base_tables(schema) : NIL;
	ListCell *cell;

	emit(
		command, schema, "keyspace", name,
		psprintf(
			"CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': '1'};",
			cql_quote_name(name)));
	foreach(cell, relids)
		emit_table(command, cql_table(lfirst_oid(cell)));
}

/* The schemas that a user could keep tables in. */
static List *
keyspaces(void)
{
	return cql_list_oids(
		"SELECT oid FROM pg_catalog.pg_namespace"
		" WHERE nspname OPERATOR(pg_catalog.!~) '^(pg_.*|information_schema|wide)$' ORDER BY nspname");
}

static void
emit_keyspaces(CqlCommand *command, bool in_full)
{
	List *schemas = keyspaces();
	ListCell *cell;

	foreach(cell, schemas)
	{
		if (in_full)
			emit_keyspace(command, lfirst_oid(cell), true);
		else
			emit(command, lfirst_oid(cell), "keyspace", get_namespace_name(lfirst_oid(cell)), NULL);
	}
}

static void
list_tables(CqlCommand *command)
{
	Oid schema = cql_find_keyspace(NULL);
	List *relids = base_tables(schema);
	ListCell *cell;

	foreach(cell, relids)
		emit(command, schema, "table", get_rel_name(lfirst_oid(cell)), NULL);
}

static void
describe_relation(CqlCommand *command, CqlName name)
{
	const CqlTable *table = cql_table(cql_find_relation(name, false));

	cql_check_may_describe(table);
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

	begin(command, strcmp(word, "keyspaces") == 0 || strcmp(word, "tables") == 0);
	if (strcmp(word, "keyspaces") == 0)
		emit_keyspaces(command, false);
	else if (strcmp(word, "tables") == 0)
		list_tables(command);
	else if (strcmp(word, "cluster") == 0 || strcmp(word, "types") == 0 ||
			 strcmp(word, "functions") == 0 || strcmp(word, "aggregates") == 0)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("DESCRIBE %s is not supported", word));
	else if (OidIsValid(get_namespace_oid(word, true)))
		emit_keyspace(command, get_namespace_oid(word, false), true);
	else if (!describe_index(command, name, true))
		describe_relation(command, name);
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
			emit_keyspace(command, cql_find_keyspace(statement->name.name),
						  statement->kind == CQL_DESCRIBE_KEYSPACE);
			break;
		case CQL_DESCRIBE_TABLE:
		case CQL_DESCRIBE_VIEW:
			describe_relation(command, statement->name);
			break;
		case CQL_DESCRIBE_INDEX:
			describe_index(command, statement->name, false);
			break;
		default:
			describe_anything(command, statement->name);
	}
}
