/*
 * query.c
 *	  Cassandra's rules for the clauses of a SELECT.
 */
#include "postgres.h"

#include "src/compat.h"
#include "src/cql/bind/query.h"

const char *const cql_json_column = "[json]";

static void
add_output(CqlQuery *query, const char *name, const CqlExpr *expr)
{
	query->columns[query->noutputs] = (CqlResultColumn){name, expr->type};
	query->outputs[query->noutputs++] = expr;
}

/* A cast of a column to its own type leaves no trace in the name. */
static const char *
output_name(const CqlScope *scope, const CqlSelector *selector, const CqlExpr *expr)
{
	const CqlTerm *term = selector->term;

	if (selector->alias != NULL)
		return selector->alias;
	if (term->kind == CQL_TERM_CAST && cql_argument(term, 0)->kind == CQL_TERM_COLUMN &&
		cql_find_column(scope->table, cql_argument(term, 0)->text, false)->type == expr->type)
		term = cql_argument(term, 0);
	return cql_format_term(term);
}

static void
bind_outputs(CqlQuery *query, CqlList selectors)
{
	CqlScope *scope = &query->scope;
	const CqlTable *table = scope->table;
	int count = selectors.count > 0 ? selectors.count : table->ncolumns;

	if (selectors.count > MaxTupleAttributeNumber)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("a SELECT can have at most %d selectors", MaxTupleAttributeNumber));

	query->outputs = (const CqlExpr **) palloc(sizeof(CqlExpr *) * count);
	query->columns = palloc(sizeof(CqlResultColumn) * count);
	for (int i = 0; selectors.count == 0 && i < table->ncolumns; i++)
		add_output(query, table->columns[i].name,
				   cql_field_expr(scope, &table->columns[i], CQL_FIELD_VALUE));

	cql_foreach(CqlSelector, selector, selectors)
	{
		if (cql_is_untyped(selector->term))
			ereport(ERROR, errcode(ERRCODE_INDETERMINATE_DATATYPE),
					errmsg("cannot tell the type of %s", cql_format_term(selector->term)),
					errhint("Put a type before it, as in (int) 1."));

		const CqlExpr *expr = cql_bind(scope, selector->term, NULL, "a selector");

		add_output(query, output_name(scope, selector, expr), expr);
	}
}

/* The first selected column of that role, or NULL. */
static const CqlColumn *
selected(const CqlQuery *query, CqlRole role)
{
	foreach_ptr(const CqlField, field, query->scope.fields)
	{
		if (field->column->role == role)
			return field->column;
	}
	return NULL;
}

static void
check_statics(const CqlQuery *query)
{
	if (selected(query, CQL_STATIC) && !selected(query, CQL_CLUSTERING_KEY) &&
		!selected(query, CQL_REGULAR) && cql_restriction_of(query->where, CQL_CLUSTERING_KEY))
		ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
				errmsg("a SELECT of static columns alone cannot restrict clustering columns"));
}

static void
check_distinct(CqlQuery *query)
{
	const CqlTable *table = query->scope.table;

	for (CqlRole role = CQL_CLUSTERING_KEY; role <= CQL_REGULAR;
		 role += CQL_REGULAR - CQL_CLUSTERING_KEY)
	{
		const CqlPredicate *restriction = cql_restriction_of(query->where, role);
		const CqlColumn *column = restriction ? restriction->column : selected(query, role);

		if (column != NULL)
			ereport(
				ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
				errmsg("SELECT DISTINCT cannot use column \"%s\"", column->name),
				errdetail("It selects and restricts only the partition key and static columns."));
	}

	for (int i = 0; !query->where->keyed && i < table->npartition; i++)
	{
		int nselected = list_length(query->scope.fields);

		cql_field(&query->scope, &table->columns[i], CQL_FIELD_VALUE);
		if (list_length(query->scope.fields) > nselected)
			ereport(
				ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
				errmsg(
					"SELECT DISTINCT over the whole table must select partition key column \"%s\"",
					table->columns[i].name));
	}
}

/* Moves *next past a column of the key.  Only columns that = fixes may be passed over. */
static void
step_to(const CqlQuery *query, const char *clause, const CqlColumn *column, int *next)
{
	const CqlColumn *columns = query->scope.table->columns;

	while (*next < column->position && cql_is_fixed(query->where, &columns[*next]))
		(*next)++;
	if (*next != column->position)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
			errmsg("column \"%s\" is out of place in %s", column->name, clause),
			errdetail(
				"The columns must be in the order of the key, and only those fixed by = may be left out."));
	(*next)++;
}

static void
bind_groups(CqlQuery *query, CqlList terms)
{
	const CqlTable *table = query->scope.table;

	cql_foreach(CqlTerm, term, terms)
	{
		if (term->kind != CQL_TERM_COLUMN)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("GROUP BY takes only columns, not %s", cql_format_term(term)));

		const CqlColumn *column = cql_find_column(table, term->text, false);

		if (!cql_is_key(column))
			ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR),
					errmsg("cannot group by column \"%s\", which is not in the primary key",
						   column->name));
		step_to(query, "GROUP BY", column, &query->ngrouped);
	}
	if (terms.count > 0 && query->ngrouped < table->npartition)
		ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR),
				errmsg("GROUP BY must cover the whole partition key"));
	if (query->distinct && query->ngrouped > table->npartition)
		ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR),
				errmsg("SELECT DISTINCT cannot group by clustering columns"));
	query->grouping = terms.count > 0 || query->scope.aggregates != NIL;
}

static void
bind_order(CqlQuery *query, CqlList orderings)
{
	const CqlTable *table = query->scope.table;
	const CqlWhere *where = query->where;
	int next = table->npartition;

	cql_foreach(CqlOrdering, ordering, orderings)
	{
		const CqlColumn *column = cql_find_column(table, ordering->column, false);
		bool reverse = ordering->descending != column->descending;

		if (!where->keyed || where->uses_index)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("ORDER BY needs the partition key restricted by = or IN, and no index"));
		if (column->role != CQL_CLUSTERING_KEY)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("cannot order by column \"%s\", which is not a clustering column",
						   column->name),
					errhint("Create a materialized view that is clustered by it."));
		step_to(query, "ORDER BY", column, &next);
		if (ordering != orderings.items[0] && reverse != query->reverse)
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("ORDER BY must follow the clustering order of \"%s\", or reverse all of it",
					   table->name));
		query->reverse = reverse;
	}
	if (orderings.count > 0 && cql_has_in(where, CQL_PARTITION_KEY))
		query->merge_end = next;
	if (query->distinct && query->merge_end > 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
				errmsg("SELECT DISTINCT cannot order several partitions by clustering columns"));
}

static const CqlExpr *
bind_limit(const CqlQuery *query, const CqlTerm *term, const char *clause, const char *name)
{
	return term ? cql_bind_value(&query->scope, term, cql_scalar_type(CQL_INT), clause, name)
				: NULL;
}

/* Comes last, since the rules above go by what is selected. */
static void
add_unselected_fields(CqlQuery *query)
{
	for (int i = 0; i < Max(query->ngrouped, query->merge_end); i++)
		cql_field(&query->scope, &query->scope.table->columns[i], CQL_FIELD_VALUE);
	foreach_ptr(CqlPredicate, filter, query->where->filters)
		cql_predicate_needs(filter, &query->scope);
	for (int side = 0; side < 2; side++)
	{
		if (query->where->slice[side] != NULL)
			cql_predicate_needs(query->where->slice[side], &query->scope);
	}
}

static const CqlValue *
evaluate_json_row(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	const CqlResultColumn *columns = expr->detail;
	StringInfo row = makeStringInfo();

	for (int i = 0; i < expr->narguments; i++)
	{
		appendStringInfoString(row, i == 0 ? "{" : ", ");
		cql_print_key(row, columns[i].name);
		cql_print_json(row, columns[i].type, arguments[i], false);
	}
	appendStringInfoChar(row, '}');
	return cql_value(.bytes = row->data, .length = row->len);
}

static void
fold_into_json(CqlQuery *query)
{
	CqlExpr *row = cql_expr(cql_scalar_type(CQL_TEXT), evaluate_json_row, NULL, NULL);

	row->strict = false;
	row->narguments = query->noutputs;
	row->arguments = query->outputs;
	row->detail = query->columns;
	query->noutputs = 0;
	query->outputs = (const CqlExpr **) palloc(sizeof(CqlExpr *));
	query->columns = palloc(sizeof(CqlResultColumn));
	add_output(query, cql_json_column, row);
}

const CqlQuery *
cql_bind_query(const CqlTable *table, CqlMarker *markers, const CqlStatement *statement)
{
	const CqlSelect *select = &statement->select;
	CqlQuery *query = palloc0(sizeof(CqlQuery));

	query->scope = (CqlScope){
		.table = table, .markers = markers, .marker_name = "[selection]", .selecting = true};
	query->distinct = select->distinct;
	bind_outputs(query, select->selectors);
	query->where = cql_bind_where(&query->scope, statement->where);

	check_statics(query);
	cql_check_filtering(query->where, select->allow_filtering);
	if (query->distinct)
		check_distinct(query);
	bind_groups(query, select->group_by);
	bind_order(query, select->order_by);

	query->limit = bind_limit(query, select->limit, "LIMIT", "[limit]");
	query->partition_limit =
		bind_limit(query, select->partition_limit, "PER PARTITION LIMIT", "[per_partition_limit]");
	if (select->partition_limit && (query->distinct || (query->grouping && query->ngrouped == 0)))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg(
				"PER PARTITION LIMIT cannot go with DISTINCT, or with aggregates and no GROUP BY"));
	add_unselected_fields(query);
	if (select->json)
		fold_into_json(query);
	return query;
}
