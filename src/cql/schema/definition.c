/*
 * definition.c
 *	  The CQL that makes a table, a view or an index again.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "src/cql/bind/predicate.h"
#include "src/cql/schema/schema.h"
#include "src/cql/schema/setting.h"

void
cql_check_may_describe(const CqlTable *table)
{
	if (pg_class_aclcheck(table->relid, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FOREIGN_TABLE, table->name);
}

static const char *
qualified_name(const CqlTable *table)
{
	return psprintf("%s.%s", cql_quote_name(table->keyspace), cql_quote_name(table->name));
}

static void
add_names(StringInfo out, const CqlTable *table, int from, int to)
{
	for (int i = from; i < to; i++)
		appendStringInfo(out, "%s%s", i > 0 ? ", " : "", cql_quote_name(table->columns[i].name));
}

static void
add_primary_key(StringInfo out, const CqlTable *table)
{
	appendStringInfoString(out, table->npartition > 1 ? "    PRIMARY KEY ((" : "    PRIMARY KEY (");
	add_names(out, table, 0, table->npartition);
	appendStringInfoString(out, table->npartition > 1 ? ")" : "");
	add_names(out, table, table->npartition, table->nkeys);
	appendStringInfoChar(out, ')');
}

static void
add_options(StringInfo out, const CqlTable *table, const char *lead, bool with_defaults)
{
	List *settings = cql_table_settings(table);
	const char *and = "\n    AND ";

	if (table->nkeys > table->npartition)
	{
		appendStringInfo(out, "%sCLUSTERING ORDER BY (", lead);
		for (int i = table->npartition; i < table->nkeys; i++)
			appendStringInfo(out, "%s %s%s", cql_quote_name(table->columns[i].name),
							 table->columns[i].descending ? "DESC" : "ASC",
							 i + 1 < table->nkeys ? ", " : ")");
		lead = and;
	}
	foreach_ptr(CqlSetting, setting, settings)
	{
		/* A copy of a table must not have its id, and a view takes no TTL, not even 0. */
		if (strcmp(setting->name, "id") == 0 || (!setting->is_given && !with_defaults) ||
			(table->is_view && !setting->is_given &&
			 strcmp(setting->name, "default_time_to_live") == 0))
			continue;
		appendStringInfo(out, "%s%s", lead, cql_format_setting(setting));
		lead = and;
	}
	appendStringInfoChar(out, ';');
}

static const CqlColumn *
column_of(const CqlTable *table, const Node *node)
{
	while (IsA(node, RelabelType) || IsA(node, CoerceToDomain))
		node = (const Node *) (IsA(node, RelabelType) ? ((const RelabelType *) node)->arg
													  : ((const CoerceToDomain *) node)->arg);
	for (int i = 0; IsA(node, Var) && i < table->ncolumns; i++)
	{
		if (table->columns[i].attnum == ((const Var *) node)->varattno)
			return &table->columns[i];
	}
	return NULL;
}

/* Adds a condition that compares a column of the base's key with constants.  False for any other.
 */
static bool
add_condition(StringInfo out, const CqlTable *base, const Node *node)
{
	bool is_list = IsA(node, ScalarArrayOpExpr) && ((const ScalarArrayOpExpr *) node)->useOr;

	if (!is_list && !(IsA(node, OpExpr) && list_length(((const OpExpr *) node)->args) == 2))
		return false;

	List *arguments =
		is_list ? ((const ScalarArrayOpExpr *) node)->args : ((const OpExpr *) node)->args;
	const char *op = get_opname(is_list ? ((const ScalarArrayOpExpr *) node)->opno
										: ((const OpExpr *) node)->opno);
	const CqlColumn *column = column_of(base, linitial(arguments));
	const Const *constant = lsecond(arguments);
	bool known = strcmp(op, "=") == 0;

	for (CqlOperator slice = CQL_LT; !is_list && slice <= CQL_GE; slice++)
		known |= strcmp(op, cql_operator_names[slice]) == 0;
	if (!known || column == NULL || !cql_is_key(column) || !IsA(constant, Const) ||
		constant->constisnull ||
		(!cql_is_scalar(column->type) &&
		 (strcmp(op, "=") != 0 ||
		  (is_list && column->type->kind != CQL_UDT && column->sql_type != JSONBOID))))
		return false;

	const CqlType *type = cql_is_scalar(column->type) ? cql_column_type(constant->consttype, NULL)
						  : is_list					  ? cql_collection_type(CQL_LIST, column->type)
													  : column->type;
	const CqlValue *value =
		cql_from_datum(type, getBaseType(constant->consttype), constant->constvalue);

	appendStringInfo(out, " AND %s %s", cql_quote_name(column->name), is_list ? "IN (" : op);
	if (!is_list)
		appendStringInfo(out, " %s", cql_format_literal(type, value));
	for (int i = 0; is_list && value != NULL && i < value->nitems; i++)
		appendStringInfo(out, "%s%s", i > 0 ? ", " : "",
						 value->items[i] ? cql_format_literal(type->members[0], value->items[i])
										 : "null");
	appendStringInfoString(out, is_list ? ")" : "");
	return true;
}

const char *
cql_view_condition(const CqlTable *table)
{
	const WideView *view = table->is_view ? cql_view(table->relid) : NULL;

	if (view == NULL || view->manual)
		return NULL;

	const CqlTable *base = cql_table(view->base_relid);
	StringInfo out = makeStringInfo();
	ListCell *cell;

	for (int i = 0; i < table->ncolumns; i++)
	{
		const CqlColumn *source =
			column_of(base, (const Node *) view->exprs[table->columns[i].attnum - 1]);

		if (source == NULL || source->role == CQL_STATIC ||
			strcmp(source->name, table->columns[i].name) != 0)
			return NULL;
	}

	for (int i = 0; i < table->nkeys; i++)
		appendStringInfo(out, "%s%s IS NOT NULL", i > 0 ? " AND " : "",
						 cql_quote_name(table->columns[i].name));
	foreach(cell, view->filter)
	{
		if (!add_condition(out, base, lfirst(cell)))
			return NULL;
	}
	return base->schema == table->schema ? out->data : NULL;
}

static const char *
view_definition(const CqlTable *table, const char *condition, bool with_defaults)
{
	StringInfo out = makeStringInfo();

	appendStringInfo(out, "CREATE MATERIALIZED VIEW %s AS\n    SELECT ", qualified_name(table));
	if (wide_view_options(table->relid).all_columns)
		appendStringInfoChar(out, '*');
	else
		add_names(out, table, 0, table->ncolumns);
	appendStringInfo(out, "\n    FROM %s\n    WHERE %s\n",
					 qualified_name(cql_table(table->base_relid)), condition);
	add_primary_key(out, table);
	add_options(out, table, with_defaults ? "\n WITH " : "\n    WITH ", with_defaults);
	return out->data;
}

/* Cassandra puts those that have elements after the others of their role. */
static List *
columns_to_declare(const CqlTable *table, bool as_cassandra)
{
	List *columns = NIL;
	List *put_off = NIL;

	for (int i = 0; i < table->ncolumns; i++)
	{
		CqlColumn *column = &table->columns[i];
		List **list = as_cassandra && cql_has_elements(column->type) ? &put_off : &columns;

		*list = lappend(*list, column);
		if (i + 1 == table->ncolumns || column[1].role != column->role)
		{
			columns = list_concat(columns, put_off);
			put_off = NIL;
		}
	}
	return columns;
}

const char *
cql_table_definition(const CqlTable *table, bool with_defaults)
{
	const char *condition = cql_view_condition(table);
	List *columns = columns_to_declare(table, with_defaults);
	bool key_is_inline = with_defaults && table->nkeys == 1;
	StringInfo out = makeStringInfo();

	if (condition != NULL)
		return view_definition(table, condition, with_defaults);
	if (table->is_view)
		appendStringInfoString(out, "-- CQL cannot define this view.  This table has its shape.\n");
	if (table->has_ttl_column)
		appendStringInfoString(out, "-- CQL has no ttl_column: give each write USING TTL.\n");

	appendStringInfo(out, "CREATE TABLE %s (\n", qualified_name(table));
	foreach_ptr(CqlColumn, column, columns)
	{
		bool is_first = column->position == 0;

		appendStringInfo(out, "%s    %s %s%s%s", is_first ? "" : ",\n",
						 cql_quote_name(column->name), cql_format_type(column->type),
						 column->role == CQL_STATIC ? " static" : "",
						 is_first && key_is_inline ? " PRIMARY KEY" : "");
	}
	if (!key_is_inline)
	{
		appendStringInfoString(out, ",\n");
		add_primary_key(out, table);
	}
	appendStringInfoString(out, "\n)");
	add_options(out, table, " WITH ", with_defaults);
	return out->data;
}

const char *
cql_keyspace_definition(Oid schema, bool with_defaults)
{
	List *settings = cql_keyspace_settings(schema);
	const CqlSetting *durable = cql_find_setting(settings, "durable_writes");
	const char *replication = cql_format_setting(cql_find_setting(settings, "replication"));
	const char *package = strstr(replication, CQL_REPLICATION_PACKAGE);
	bool shows_durable = with_defaults || !durable->value->integer;

	/* Cassandra shortens this one class. */
	return psprintf(
		"CREATE KEYSPACE %s WITH %.*s%s%s%s;", cql_quote_name(get_namespace_name(schema)),
		(int) (package - replication), replication, package + strlen(CQL_REPLICATION_PACKAGE),
		shows_durable ? "  AND " : "", shows_durable ? cql_format_setting(durable) : "");
}

const char *
cql_index_target(const CqlIndex *index)
{
	const char *column = cql_quote_name(index->column->name);

	return index->kind == CQL_INDEX_PLAIN
			   ? column
			   : psprintf("%s(%s)", cql_index_kinds[index->kind], column);
}

static const char *
quoted(const char *text)
{
	return cql_format_literal(cql_scalar_type(CQL_TEXT), cql_text_value(text));
}

const char *
cql_index_definition(const CqlTable *table, const CqlIndex *index)
{
	StringInfo out = makeStringInfo();

	appendStringInfo(out, "CREATE %sINDEX %s ON %s (%s)", index->class_name ? "CUSTOM " : "",
					 cql_quote_name(index->name), qualified_name(table), cql_index_target(index));
	if (index->class_name != NULL)
		appendStringInfo(out, " USING %s", quoted(index->class_name));
	foreach_ptr(DefElem, option, index->options)
		appendStringInfo(out, "%s%s: %s",
						 foreach_current_index(option) == 0 ? " WITH OPTIONS = {" : ", ",
						 quoted(option->defname), quoted(strVal(option->arg)));
	appendStringInfoString(out, index->options != NIL ? "};" : ";");
	return out->data;
}
