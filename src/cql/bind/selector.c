/*
 * selector.c
 *	  Selecting the elements of a set or a map, and the times of columns and their parts.
 */
#include "postgres.h"

#include "src/cql/bind/expr.h"

static void
check_has_keys(const CqlExpr *collection, const CqlTerm *term)
{
	if (collection->type->kind != CQL_SET && collection->type->kind != CQL_MAP)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("cannot select an element of column \"%s\", which is not a set or a map",
					   cql_format_term(cql_argument(term, 0))));
}

static const CqlValue *
evaluate_element(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	const CqlType *type = expr->arguments[0]->type;
	int at = cql_find_key(type, arguments[0], arguments[1]);

	return at < 0 ? NULL : arguments[0]->items[at + type->nmembers - 1];
}

/* Both bounds are in the slice. */
static const CqlValue *
evaluate_slice(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	const CqlType *key_type = expr->type->members[0];
	const CqlValue *lower = expr->code & CQL_SLICE_FROM ? arguments[1] : NULL;
	const CqlValue *upper = expr->code & CQL_SLICE_TO ? arguments[expr->narguments - 1] : NULL;
	const CqlValue **items = arguments[0]->items;
	int width = expr->type->nmembers;
	int first = 0;
	int end = arguments[0]->nitems;

	while (first < end && lower != NULL && cql_compare(key_type, items[first], lower) < 0)
		first += width;
	while (first < end && upper != NULL && cql_compare(key_type, items[end - width], upper) > 0)
		end -= width;
	return cql_null_if_empty(expr->type, cql_value(.items = items + first, .nitems = end - first));
}

static void
check_subscript(bool is_null)
{
	if (is_null)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("a subscript cannot be null"));
}

static const CqlValue *
evaluate_subscript(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	check_subscript(arguments[0] == NULL);
	return arguments[0];
}

static const CqlExpr *
bind_subscript(CqlScope *scope, const CqlTerm *term, const CqlType *type)
{
	CqlExpr *expr =
		cql_expr(type, evaluate_subscript, cql_bind(scope, term, type, "a subscript"), NULL);

	check_subscript(term->kind == CQL_TERM_NULL);
	expr->strict = false;
	return expr;
}

/* Applies the subscript or the bounds of a term to a set or a map. */
static const CqlExpr *
subscripted(CqlScope *scope, const CqlExpr *collection, const CqlTerm *term)
{
	const CqlType *type = collection->type;
	bool is_slice = term->kind == CQL_TERM_SLICE;

	check_has_keys(collection, term);

	CqlExpr *expr = cql_expr(is_slice ? type : type->members[type->nmembers - 1],
							 is_slice ? evaluate_slice : evaluate_element, NULL, NULL);

	expr->code = term->number;
	expr->narguments = term->arguments.count;
	expr->arguments = (const CqlExpr **) palloc(sizeof(CqlExpr *) * expr->narguments);
	expr->arguments[0] = collection;
	for (int i = 1; i < expr->narguments; i++)
		expr->arguments[i] = bind_subscript(scope, cql_argument(term, i), type->members[0]);
	return expr;
}

const CqlExpr *
cql_bind_elements(CqlScope *scope, const CqlTerm *term, const char *receiver)
{
	return subscripted(scope, cql_bind(scope, cql_argument(term, 0), NULL, receiver), term);
}

/* ---- Times ---- */

static const CqlValue *
evaluate_second(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return arguments[1];
}

static const CqlValue *
evaluate_second_unless_empty(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return arguments[0]->nitems > 0 ? arguments[1] : NULL;
}

static const CqlValue *
evaluate_item(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return arguments[0]->items[expr->code];
}

/* A map from the keys of a collection to their times. */
static const CqlValue *
evaluate_times_by_key(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	Size width = expr->arguments[0]->type->nmembers;
	CqlValue map = {.items = cql_new_items(2 * arguments[1]->nitems)};

	for (int i = 0; i < arguments[1]->nitems; i++)
	{
		map.items[map.nitems++] = arguments[0]->items[i * width];
		map.items[map.nitems++] = arguments[1]->items[i];
	}
	return cql_new_value(map);
}

static const CqlValue *
evaluate_map_values(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	CqlValue list = {.items = cql_new_items(arguments[0]->nitems / 2)};

	for (int i = 1; i < arguments[0]->nitems; i += 2)
		list.items[list.nitems++] = arguments[0]->items[i];
	return cql_new_value(list);
}

static const CqlValue *
evaluate_latest(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	const CqlValue *latest = NULL;

	for (int i = 0; i < arguments[0]->nitems; i++)
		if (cql_compare(expr->type, arguments[0]->items[i], latest) > 0)
			latest = arguments[0]->items[i];
	return latest;
}

/* From the list of a column's times, those of the part that a term picks. */
static const CqlExpr *
times_of_part(CqlScope *scope, const CqlExpr *column, const CqlExpr *times, const CqlTerm *term)
{
	const CqlType *time_type = times->type->members[0];

	if (term->kind == CQL_TERM_FIELD)
	{
		CqlExpr *item = cql_expr(time_type, evaluate_item, times, NULL);

		item->code = cql_find_field(column->type, term->text, false);
		return item;
	}

	CqlType *map_type = cql_compound_type(CQL_MAP, 2, false);

	check_has_keys(column, term);
	map_type->members[0] = column->type->members[0];
	map_type->members[1] = time_type;

	const CqlExpr *part =
		subscripted(scope, cql_expr(map_type, evaluate_times_by_key, column, times), term);

	return term->kind == CQL_TERM_SLICE ? cql_expr(times->type, evaluate_map_values, part, NULL)
										: part;
}

static bool
is_part(const CqlTerm *term)
{
	return term->kind == CQL_TERM_ELEMENT || term->kind == CQL_TERM_SLICE ||
		   term->kind == CQL_TERM_FIELD;
}

/* What is inside a frozen value has that value's times, if it is there. */
static const CqlExpr *
times_of(CqlScope *scope, const CqlTerm *term, CqlFieldKind kind, const char *function)
{
	if (is_part(term))
	{
		const CqlTerm *whole = cql_argument(term, 0);
		const CqlExpr *times = times_of(scope, whole, kind, function);

		if (times->type->kind == CQL_LIST)
			return times_of_part(scope, cql_bind(scope, whole, NULL, function), times, term);
		return cql_expr(times->type,
						term->kind == CQL_TERM_SLICE ? evaluate_second_unless_empty
													 : evaluate_second,
						cql_bind(scope, term, NULL, function), times);
	}
	if (!scope->selecting || term->kind != CQL_TERM_COLUMN)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("%s() can only be selected, and takes a column", function));

	const CqlColumn *column = cql_find_column(scope->table, term->text, false);

	if (cql_is_key(column))
		ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
				errmsg("%s() does not apply to key column \"%s\"", function, column->name));
	return cql_field_expr(scope, column, kind);
}

const CqlExpr *
cql_bind_times(CqlScope *scope, const CqlTerm *call, CqlFieldKind kind)
{
	const CqlExpr *times = times_of(scope, cql_argument(call, 0), kind, call->text);

	if (times->type->kind == CQL_LIST && strcmp(call->text, "maxwritetime") == 0)
		return cql_expr(times->type->members[0], evaluate_latest, times, NULL);
	return times;
}
