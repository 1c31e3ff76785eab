/*
 * define_table.c
 *	  CREATE, ALTER and DROP TABLE.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/cql/schema/define_type.h"
#include "src/cql/schema/schema.h"
#include "src/ddl/revise.h"

static int
occurrences(CqlList names, const char *name)
{
	int count = 0;

	cql_foreach(const char, each, names)
		count += strcmp(each, name) == 0;
	return count;
}

static int
times_in_key(const CqlDefinition *definition, const char *name)
{
	return occurrences(definition->partition_key, name) +
		   occurrences(definition->clustering_key, name);
}

static void
check_column_count(int count)
{
	if (count > MaxHeapAttributeNumber)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("tables can have at most %d columns", MaxHeapAttributeNumber));
}

void
cql_check_key(const CqlDefinition *definition)
{
	const CqlList *clustering = &definition->clustering_key;

	if (definition->nprimary_keys != 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("a table needs exactly one PRIMARY KEY"));
	check_column_count(definition->partition_key.count + clustering->count);

	for (int i = 0; i < definition->partition_key.count + clustering->count; i++)
	{
		if (times_in_key(definition, cql_key_name(definition, i)) > 1)
			ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
					errmsg("column \"%s\" is in the primary key more than once",
						   cql_key_name(definition, i)));
	}
	for (int i = 0; i < definition->order.count; i++)
	{
		const CqlOrdering *ordering = definition->order.items[i];

		if (i >= clustering->count || strcmp(ordering->column, clustering->items[i]) != 0)
			ereport(
				ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("column \"%s\" is out of place in CLUSTERING ORDER BY", ordering->column),
				errdetail("It takes the clustering columns, in the order of the primary key."));
	}
}

void
cql_check_key_column(const CqlCommand *command, const char *name, const CqlType *type,
					 bool is_static)
{
	if (is_static)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("static column \"%s\" cannot be in the primary key", name));
	if (!cql_is_scalar(type) && !type->frozen)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("column \"%s\" must be frozen to be in the primary key", name),
				errhint("Write frozen<%s>.", cql_format_type(type)));
	if (!cql_is_ordered(type))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("column \"%s\" of type %s cannot be in the primary key", name,
					   cql_format_type(type)));
	if (type->kind == CQL_COUNTER)
		cql_report_unportable(command, psprintf("counter \"%s\" in a primary key", name));
}

const char *
cql_key_option(const CqlStatement *statement, CqlRole role, const CqlTable *base)
{
	const CqlDefinition *definition = &statement->definition;
	CqlList names =
		role == CQL_PARTITION_KEY ? definition->partition_key : definition->clustering_key;
	CqlList order = definition->order;
	StringInfo option = makeStringInfo();

	for (int i = 0; i < names.count; i++)
	{
		const CqlColumn *column = base ? cql_find_column(base, names.items[i], false) : NULL;
		bool descending = column != NULL && column->descending;
		const char *item = quote_identifier(names.items[i]);

		if (i < order.count)
			descending = ((const CqlOrdering *) order.items[i])->descending;

		/* Bare jsonb does not tell its order. */
		if (column != NULL && !cql_is_key(column) && column->sql_type == JSONBOID)
			item = psprintf(
				"%s::%s AS %s", item,
				cql_create_domain(base->schema, statement->name.name, column->name, column->type),
				item);
		appendStringInfo(option, "%s%s%s", i > 0 ? ", " : "", item,
						 descending && role == CQL_CLUSTERING_KEY ? " DESC" : "");
	}
	return option->data;
}

static void
check_fields_are_frozen(const CqlColumnDefinition *column, const CqlType *type)
{
	for (int i = 0; cql_is_unfrozen_udt(type) && i < type->nmembers; i++)
	{
		if (cql_is_unfrozen(type->fields[i].declared))
			ereport(
				ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg(
					"column \"%s\" must be frozen, because its field \"%s\" is a collection that is not",
					column->name, type->fields[i].name),
				errhint("Write frozen<%s>.", cql_format_type(type)));
	}
}

/* sql_type is how SQL declares it. */
static void
add_column(StringInfo sql, const CqlColumnDefinition *column, const CqlType *type,
		   const char *sql_type, bool clustered)
{
	if (column->is_static && !clustered)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("static column \"%s\" needs a table with clustering columns", column->name));
	check_fields_are_frozen(column, type);

	appendStringInfo(sql, "%s %s", quote_identifier(cql_checked_name(column->name)), sql_type);
	if (!cql_is_evident_column(type))
		appendStringInfo(sql, " OPTIONS (cql_type %s%s)", quote_literal_cstr(cql_format_type(type)),
						 column->is_static ? ", static 'true'" : "");
	else if (column->is_static)
		appendStringInfoString(sql, " OPTIONS (static 'true')");
	appendStringInfoString(sql, cql_sql_collation(type));
}

/* If a table has counters beside other columns, and had none such before the column first. */
static void
report_mixed_counters(const CqlCommand *command, Oid relid, AttrNumber first)
{
	const CqlTable *table = cql_table(relid);
	bool seen[2][2] = {{false}};

	for (const CqlColumn *column = table->columns + table->nkeys;
		 column < table->columns + table->ncolumns; column++)
	{
		seen[0][column->type->kind == CQL_COUNTER] |= column->attnum < first;
		seen[1][column->type->kind == CQL_COUNTER] = true;
	}
	if (seen[1][0] && seen[1][1] && !(seen[0][0] && seen[0][1]))
		cql_report_unportable(
			command, psprintf("counters beside other columns in table \"%s\"", table->name));
}

static void
check_key_is_declared(const CqlStatement *statement)
{
	const CqlDefinition *definition = &statement->definition;

	for (int i = 0; i < definition->partition_key.count + definition->clustering_key.count; i++)
	{
		const char *name = cql_key_name(definition, i);
		bool declared = false;

		cql_foreach(CqlColumnDefinition, column, definition->columns)
			declared |= strcmp(column->name, name) == 0;
		if (!declared)
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("column \"%s\" is in the primary key of \"%s\", but is not declared",
						   name, statement->name.name));
	}
}

void
cql_create_table(CqlCommand *command, const CqlStatement *statement)
{
	const CqlDefinition *definition = &statement->definition;
	const char *name = cql_new_name(statement->name.name);
	Oid schema = cql_find_keyspace(statement->name.keyspace);
	CqlOptions options = cql_read_options(command, statement);
	StringInfo sql = makeStringInfo();

	cql_vacate_name(schema, name);
	if (statement->if_not_exists && OidIsValid(get_relname_relid(name, schema)))
		return;
	check_column_count(definition->columns.count);
	cql_check_key(definition);
	check_key_is_declared(statement);

	appendStringInfo(sql, "CREATE FOREIGN TABLE %s ",
					 quote_qualified_identifier(get_namespace_name(schema), name));
	cql_foreach(CqlColumnDefinition, column, definition->columns)
	{
		const CqlType *type = cql_resolve_type(column->type, schema);
		bool in_key = times_in_key(definition, column->name) > 0;

		if (in_key)
			cql_check_key_column(command, column->name, type, column->is_static);
		appendStringInfoString(sql, column == definition->columns.items[0] ? "(" : ", ");
		add_column(sql, column, type,
				   in_key && cql_is_json(type) ? cql_create_domain(schema, name, column->name, type)
											   : cql_sql_declaration(type),
				   definition->clustering_key.count > 0);
	}
	appendStringInfo(sql, ") SERVER wide OPTIONS (partition_key %s",
					 quote_literal_cstr(cql_key_option(statement, CQL_PARTITION_KEY, NULL)));
	if (definition->clustering_key.count > 0)
		appendStringInfo(sql, ", clustering_key %s",
						 quote_literal_cstr(cql_key_option(statement, CQL_CLUSTERING_KEY, NULL)));
	appendStringInfoChar(sql, ')');
	cql_run_ddl(sql->data);

	Oid relid = get_relname_relid(name, schema);

	cql_apply_options(relid, options);
	report_mixed_counters(command, relid, 1);
}

static void
add_columns(const CqlCommand *command, const CqlTable *table, const CqlDefinition *definition)
{
	AttrNumber first = (AttrNumber) (table->natts + 1);
	StringInfo sql = makeStringInfo();

	cql_foreach(CqlColumnDefinition, column, definition->columns)
	{
		if (definition->if_column && cql_find_column(table, column->name, true))
			continue;

		const CqlType *type = cql_resolve_type(column->type, table->schema);

		appendStringInfoString(sql, sql->len > 0 ? ", ADD COLUMN " : "ADD COLUMN ");
		add_column(sql, column, type, cql_sql_declaration(type), table->nkeys > table->npartition);
	}
	if (sql->len > 0)
		cql_run_ddl(psprintf("ALTER FOREIGN TABLE %s %s", table->sql_name, sql->data));
	report_mixed_counters(command, table->relid, first);
}

static void
check_has_no_views(const CqlTable *table, const char *action)
{
	List *views = cql_materialized_views(table);

	if (views != NIL)
		ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				errmsg("cannot %s table \"%s\", because it has materialized view \"%s\"", action,
					   table->name, get_rel_name(linitial_oid(views))),
				errhint("Drop the view first."));
}

static void
check_has_no_index(const CqlTable *table, const CqlColumn *column, const char *action)
{
	List *indexes = cql_indexes(table, column);

	if (indexes != NIL)
		ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				errmsg("cannot %s column \"%s\", because it has index \"%s\"", action, column->name,
					   ((const CqlIndex *) linitial(indexes))->name),
				errhint("Drop the index first."));
}

/* The view of an index has every column, so it is built anew. */
static void
drop_columns(const CqlTable *table, const CqlDefinition *definition)
{
	List *indexes = cql_all_indexes(table);
	StringInfo sql = makeStringInfo();
	Bitmapset *attnums = NULL;
	ListCell *cell;

	cql_foreach(const char, name, definition->names)
	{
		const CqlColumn *column = cql_find_column(table, name, definition->if_column);

		if (column == NULL)
			continue;
		if (cql_is_key(column))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("cannot drop key column \"%s\"", name));
		check_has_no_index(table, column, "drop");
		check_has_no_views(table, "drop a column of");
		attnums = bms_add_member(attnums, column->attnum);
		appendStringInfo(sql, "%sDROP COLUMN %s", sql->len > 0 ? ", " : "", column->sql_name);
	}
	if (sql->len == 0)
		return;

	foreach(cell, indexes)
		cql_demolish_index(table, lfirst(cell));
	wide_revise_before_drop(table->relid, attnums);
	cql_run_ddl(psprintf("ALTER FOREIGN TABLE %s %s", table->sql_name, sql->data));
	foreach(cell, indexes)
		cql_build_index(table, lfirst(cell));
}

static void
rename_column(Oid relid, AttrNumber attnum, const char *name)
{
	cql_run_ddl(psprintf("ALTER FOREIGN TABLE %s RENAME COLUMN %s TO %s",
						 cql_table(relid)->sql_name,
						 quote_identifier(get_attname(relid, attnum, false)),
						 quote_identifier(cql_checked_name(name))));
}

/* The column's copies in the views get the new name too. */
static void
rename_columns(Oid relid, const CqlDefinition *definition)
{
	for (int i = 0; i < definition->names.count; i += 2)
	{
		const CqlTable *table = cql_table(relid);
		const CqlColumn *column =
			cql_find_column(table, definition->names.items[i], definition->if_column);
		List *views = cql_views(relid);

		if (column == NULL)
			continue;
		if (!cql_is_key(column))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("CQL cannot rename column \"%s\", which is not in the primary key",
						   column->name),
					errhint("SQL's ALTER FOREIGN TABLE can."));
		check_has_no_index(table, column, "rename");

		rename_column(relid, column->attnum, definition->names.items[i + 1]);
		foreach_ptr(const WideView, view, views)
		{
			if (view->column_of[column->attnum - 1] != InvalidAttrNumber)
				rename_column(view->relid, view->column_of[column->attnum - 1],
							  definition->names.items[i + 1]);
		}
	}
}

void
cql_alter_columns(const CqlCommand *command, const CqlTable *table, const CqlStatement *statement)
{
	if (statement->kind == CQL_ADD_COLUMNS)
		add_columns(command, table, &statement->definition);
	else if (statement->kind == CQL_DROP_COLUMNS)
		drop_columns(table, &statement->definition);
	else
		rename_columns(table->relid, &statement->definition);
}

void
cql_drop_table(const CqlTable *table)
{
	List *indexes = cql_all_indexes(table);
	ListCell *cell;

	check_has_no_views(table, "drop");
	foreach(cell, indexes)
		cql_demolish_index(table, lfirst(cell));
	cql_run_ddl(psprintf("DROP FOREIGN TABLE %s", table->sql_name));
}
