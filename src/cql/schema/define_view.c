/*
 * define_view.c
 *	  CREATE MATERIALIZED VIEW, by way of wide.create_view.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/cql/bind/predicate.h"
#include "src/cql/schema/define_type.h"
#include "src/cql/schema/schema.h"

List *
cql_materialized_views(const CqlTable *table)
{
	List *views = cql_views(table->relid);
	List *indexes = cql_all_indexes(table);
	List *relids = NIL;
	ListCell *cell;

	foreach(cell, views)
		relids = lappend_oid(relids, ((const WideView *) lfirst(cell))->relid);
	foreach(cell, indexes)
		relids = list_delete_oid(
			relids, get_relname_relid(((const CqlIndex *) lfirst(cell))->name, table->schema));
	return relids;
}

/* The positions in the base of the columns of the view's key. */
static Bitmapset *
key_columns(const CqlCommand *command, const CqlTable *base, const CqlStatement *statement)
{
	const CqlDefinition *definition = &statement->definition;
	Bitmapset *key = NULL;

	cql_check_key(definition);
	for (int i = 0; i < definition->partition_key.count + definition->clustering_key.count; i++)
	{
		const CqlColumn *column = cql_find_column(base, cql_key_name(definition, i), false);

		cql_check_key_column(command, column->name, column->type, column->role == CQL_STATIC);
		key = bms_add_member(key, column->position);
	}
	for (int i = 0; i < base->nkeys; i++)
	{
		if (!bms_is_member(i, key))
			ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
					errmsg("the key of view \"%s\" lacks column \"%s\" of its base's key",
						   statement->name.name, base->columns[i].name));
	}
	if (bms_num_members(key) > base->nkeys + 1)
		cql_report_unportable(
			command, psprintf("view \"%s\", whose key adds more than one column to its base's",
							  statement->name.name));
	return key;
}

static Bitmapset *
selected_columns(const CqlTable *base, CqlList selectors)
{
	Bitmapset *selected = selectors.count == 0 ? bms_add_range(NULL, 0, base->ncolumns - 1) : NULL;

	cql_foreach(CqlSelector, selector, selectors)
	{
		if (selector->term->kind != CQL_TERM_COLUMN || selector->alias != NULL)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("a view selects only columns, under their own names"),
					errhint("wide.create_view can key a view by expressions."));
		selected =
			bms_add_member(selected, cql_find_column(base, selector->term->text, false)->position);
	}
	return selected;
}

/* An array of names for wide.create_view. */
static const char *
column_names(const CqlCommand *command, const CqlTable *base, const CqlStatement *statement,
			 const Bitmapset *key)
{
	Bitmapset *selected = selected_columns(base, statement->select.selectors);
	StringInfo names = makeStringInfo();

	for (int i = 0; i < base->ncolumns; i++)
	{
		const CqlColumn *column = &base->columns[i];

		if (bms_is_member(i, key) && !bms_is_member(i, selected))
			cql_report_unportable(
				command,
				psprintf("a view that does not select its key column \"%s\"", column->name));
		if (!bms_is_member(i, selected) || bms_is_member(i, key))
			continue;
		if (column->role == CQL_STATIC)
			ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
					errmsg("a view cannot have static column \"%s\"", column->name));
		if (column->type->kind == CQL_COUNTER)
			cql_report_unportable(command, psprintf("counter \"%s\" in a view", column->name));
		appendStringInfo(names, "%s%s", names->len > 0 ? ", " : "",
						 quote_literal_cstr(column->name));
	}
	return psprintf("ARRAY[%s]::pg_catalog.text[]", names->data);
}

static void
add_literal(StringInfo sql, const CqlColumn *column, const CqlValue *value)
{
	Oid output;
	bool is_varlena;

	if (value == NULL)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the value for column \"%s\" cannot be null", column->name));
	getTypeOutputInfo(column->sql_type, &output, &is_varlena);
	appendStringInfo(
		sql, "%s::%s",
		quote_literal_cstr(OidOutputFunctionCall(output, cql_column_datum(column, value))),
		format_type_be_qualified(column->sql_type));
}

static void
add_condition(StringInfo sql, const CqlPredicate *predicate)
{
	const CqlColumn *column = predicate->column;
	bool sorts_otherwise =
		column->type->kind == CQL_UUID || !cql_is_scalar(column->type) || column->collated;

	if (!cql_is_key(column) || predicate->is_tuple || predicate->op == CQL_NE ||
		predicate->op > CQL_IN || predicate->element != NULL ||
		(predicate->op == CQL_IN && type_is_array(column->sql_type)) ||
		(cql_is_slice(predicate->op) && sorts_otherwise))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a view cannot restrict column \"%s\" by %s", column->name,
					   cql_operator_names[predicate->op]),
				errhint("The filter of wide.create_view takes any condition."));

	appendStringInfo(sql, "%s%s OPERATOR(pg_catalog.%s) %s", sql->len > 0 ? " AND " : "",
					 column->sql_name,
					 predicate->op == CQL_IN ? "=" : cql_operator_names[predicate->op],
					 predicate->op == CQL_IN ? "ANY (ARRAY[" : "");
	for (int i = 0; i < predicate->nvalues; i++)
	{
		appendStringInfoString(sql, i > 0 ? ", " : "");
		add_literal(sql, column, predicate->values[i]);
	}
	if (predicate->op == CQL_IN)
		appendStringInfo(sql, "]::%s[])", format_type_be_qualified(column->sql_type));
}

/* The WHERE as SQL, or NULL.  A view leaves out rows with a null in their key without being told.
 */
static const char *
filter(CqlCommand *command, const CqlTable *base, const CqlStatement *statement,
	   const Bitmapset *key)
{
	CqlScope scope = {.table = base,
					  .markers = palloc0(sizeof(CqlMarker) * statement->markers.count)};
	List *predicates = NIL;
	Bitmapset *unrestricted = bms_copy(key);
	StringInfo sql = makeStringInfo();

	if (statement->markers.count > 0 && command->supply == NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the definition of a view cannot have bind markers"));
	cql_foreach(CqlRelation, relation, statement->where)
		predicates = lappend(predicates, cql_bind_predicate(&scope, relation));

	CqlInput input = {.values =
						  command->supply ? command->supply(command->arg, scope.markers) : NULL};

	foreach_ptr(CqlPredicate, predicate, predicates)
	{
		if (predicate->op != CQL_IS_NOT_NULL)
			add_condition(sql, cql_fill_predicate(predicate, &input));
		unrestricted = bms_del_member(unrestricted, predicate->column->position);
	}
	if (!bms_is_empty(unrestricted))
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("key column \"%s\" of view \"%s\" must be restricted",
					   base->columns[bms_next_member(unrestricted, -1)].name, statement->name.name),
				errhint("Add IS NOT NULL for it to the WHERE."));
	return sql->len > 0 ? sql->data : NULL;
}

static const char *
literal(const char *text)
{
	return text ? quote_literal_cstr(text) : "NULL";
}

void
cql_run_create_view(const CqlTable *base, const char *name, const char *partition_key,
					const char *clustering_key, const char *columns, const char *condition)
{
	cql_run_ddl(psprintf("SELECT wide.create_view(%s, '%u'::pg_catalog.regclass, %s, %s, %s, %s)",
						 literal(quote_qualified_identifier(base->keyspace, name)), base->relid,
						 literal(partition_key), literal(clustering_key),
						 columns ? columns : "NULL", literal(condition)));
}

void
cql_create_view(CqlCommand *command, const CqlStatement *statement)
{
	const CqlDefinition *definition = &statement->definition;
	const CqlTable *base = cql_base_to_extend(statement);
	const char *name = cql_new_name(statement->name.name);
	CqlOptions options = cql_read_options(command, statement);

	cql_vacate_name(base->schema, name);
	if (statement->if_not_exists && OidIsValid(get_relname_relid(name, base->schema)))
		return;

	Bitmapset *key = key_columns(command, base, statement);
	const char *columns = column_names(command, base, statement, key);

	if (definition->order.count > 0 && definition->order.count < definition->clustering_key.count)
		cql_report_unportable(command, "a view whose CLUSTERING ORDER BY leaves out columns");

	cql_run_create_view(base, name, cql_key_option(statement, CQL_PARTITION_KEY, base),
						definition->clustering_key.count > 0
							? cql_key_option(statement, CQL_CLUSTERING_KEY, base)
							: NULL,
						statement->select.selectors.count > 0 ? columns : NULL,
						filter(command, base, statement, key));
	cql_apply_options(get_relname_relid(name, base->schema), options);
}
