/*
 * predicate.c
 *	  Binding one condition, and testing a row against it.
 */
#include "postgres.h"

#include "src/cql/bind/predicate.h"

const char *const cql_operator_names[] = {
	"=", "!=", "<", "<=", ">", ">=", "IN", "LIKE", "CONTAINS", "CONTAINS KEY", "IS NOT NULL",
};

static const CqlColumn *
named_column(const CqlScope *scope, const CqlTerm *term)
{
	if (term->kind != CQL_TERM_COLUMN)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("a condition starts with a column, not with %s", cql_format_term(term)));
	return cql_find_column(scope->table, term->text, false);
}

static void
bind_columns(const CqlScope *scope, const CqlTerm *tuple, CqlPredicate *predicate)
{
	int count = tuple->arguments.count;
	CqlType *type = cql_compound_type(CQL_TUPLE, count, true);

	predicate->column = named_column(scope, cql_argument(tuple, 0));
	for (int i = 0; i < count; i++)
	{
		const CqlColumn *column = named_column(scope, cql_argument(tuple, i));

		if (column->role != CQL_CLUSTERING_KEY ||
			column->position != predicate->column->position + i)
			ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
					errmsg("column \"%s\" cannot stand there in %s", column->name,
						   cql_format_term(tuple)),
					errdetail(
						"A tuple takes consecutive clustering columns, in the order of the key."));
		type->members[i] = column->type;
	}
	predicate->ncolumns = count;
	predicate->is_tuple = true;
	predicate->type = type;
}

static void
bind_element(const CqlScope *scope, const CqlTerm *element, CqlPredicate *predicate)
{
	const CqlColumn *column = named_column(scope, cql_argument(element, 0));
	const CqlType *type = column->type;

	if (type->kind != CQL_LIST && type->kind != CQL_MAP)
		ereport(
			ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("column \"%s\" is not a list or a map, and takes no subscript", column->name));
	predicate->column = column;
	predicate->type = type->members[type->nmembers - 1];
	predicate->element = cql_bind_value(
		scope, cql_argument(element, 1),
		type->kind == CQL_MAP ? type->members[0] : cql_scalar_type(CQL_INT), "a subscript",
		psprintf(type->kind == CQL_MAP ? "key(%s)" : "idx(%s)", column->name));
}

static void
check_operator(CqlPredicate *predicate)
{
	const CqlType *type = predicate->type;
	bool applies = !cql_is_slice(predicate->op) || cql_is_ordered(type);

	if (predicate->op == CQL_CONTAINS || predicate->op == CQL_CONTAINS_KEY)
	{
		applies = predicate->op == CQL_CONTAINS ? cql_is_collection(type) : type->kind == CQL_MAP;
		if (applies)
			predicate->type = type->members[predicate->op == CQL_CONTAINS ? type->nmembers - 1 : 0];
	}
	if (predicate->op == CQL_LIKE)
		applies = cql_is_text(type);
	if (!applies)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("%s does not apply to column \"%s\" of type %s",
					   cql_operator_names[predicate->op], predicate->column->name,
					   cql_format_type(predicate->column->type)));
}

/* The markers of (a, b) > (?, ?) are named for their own columns. */
static void
name_markers(const CqlScope *scope, const CqlTerm *tuple, const CqlPredicate *predicate)
{
	for (int j = 0; tuple->kind == CQL_TERM_TUPLE && j < tuple->arguments.count; j++)
	{
		const CqlTerm *item = cql_argument(tuple, j);

		if (item->kind == CQL_TERM_MARKER && item->text == NULL)
			scope->markers[item->number].name = predicate->column[j].name;
	}
}

static void
bind_values(const CqlScope *scope, const CqlTerm *term, CqlPredicate *predicate)
{
	const char *label = cql_label(predicate->column);
	const char *name = predicate->column->name;
	bool on_field = predicate->element != NULL && predicate->column->type->kind == CQL_UDT;

	if (on_field)
		name = psprintf(
			"%s.%s", name,
			predicate->column->type->fields[cql_evaluate(predicate->element, NULL)->integer].name);
	if (predicate->op == CQL_IN && term->kind == CQL_TERM_MARKER)
	{
		CqlType *list = palloc(sizeof(CqlType));

		*list = *cql_collection_type(CQL_LIST, predicate->type);
		list->takes_nulls = true;
		predicate->list = cql_bind_value(scope, term, list, label, psprintf("in(%s)", name));
		return;
	}
	if (!on_field && (predicate->element != NULL || predicate->op >= CQL_CONTAINS))
		name = psprintf(predicate->op == CQL_CONTAINS_KEY ? "key(%s)" : "value(%s)", name);

	predicate->nvalues = predicate->op == CQL_IN ? term->arguments.count : 1;
	predicate->exprs = (const CqlExpr **) palloc(sizeof(CqlExpr *) * predicate->nvalues);
	for (int i = 0; i < predicate->nvalues; i++)
	{
		const CqlTerm *value = predicate->op == CQL_IN ? cql_argument(term, i) : term;

		predicate->exprs[i] = cql_bind_value(scope, value, predicate->type, label, name);
		if (predicate->is_tuple)
			name_markers(scope, value, predicate);
	}
}

CqlPredicate *
cql_bind_restriction(const CqlScope *scope, const CqlRelation *relation)
{
	CqlPredicate *predicate = palloc(sizeof(CqlPredicate));

	*predicate = (CqlPredicate){.ncolumns = 1, .op = relation->op};
	if (relation->left->kind == CQL_TERM_TUPLE)
		bind_columns(scope, relation->left, predicate);
	else if (relation->left->kind == CQL_TERM_ELEMENT)
		bind_element(scope, relation->left, predicate);
	else if (relation->left->kind == CQL_TERM_FIELD)
	{
		predicate->column = named_column(scope, cql_argument(relation->left, 0));
		predicate->element =
			cql_field_subscript(predicate->column->type, relation->left->text, &predicate->type);
	}
	else
	{
		predicate->column = named_column(scope, relation->left);
		predicate->type = predicate->column->type;
	}
	check_operator(predicate);
	if (relation->right != NULL)
		bind_values(scope, relation->right, predicate);
	if (predicate->op == CQL_IN && predicate->nvalues == 1)
		predicate->op = CQL_EQ;
	return predicate;
}

CqlPredicate *
cql_bind_predicate(const CqlScope *scope, const CqlRelation *relation)
{
	if (relation->op == CQL_LIKE)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("LIKE is supported only in the WHERE of a query"));
	return cql_bind_restriction(scope, relation);
}

CqlPredicate *
cql_equality(const CqlColumn *column, const CqlExpr *value)
{
	CqlPredicate *predicate = palloc(sizeof(CqlPredicate));

	*predicate = (CqlPredicate){.column = column,
								.ncolumns = 1,
								.op = CQL_EQ,
								.type = column->type,
								.nvalues = 1,
								.exprs = (const CqlExpr **) palloc(sizeof(CqlExpr *))};
	predicate->exprs[0] = value;
	return predicate;
}

CqlPredicate *
cql_fill_predicate(const CqlPredicate *predicate, const CqlInput *input)
{
	CqlPredicate *filled = memcpy(palloc(sizeof(CqlPredicate)), predicate, sizeof(CqlPredicate));
	const CqlColumn *column = predicate->column;

	if (predicate->element != NULL)
	{
		filled->subscript = cql_evaluate(predicate->element, input);
		if (filled->subscript == NULL ||
			(column->type->kind == CQL_LIST && filled->subscript->integer < 0))
			ereport(
				ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
				errmsg("the subscript of column \"%s\" cannot be null or negative", column->name));
	}

	const CqlValue *list = predicate->list ? cql_evaluate(predicate->list, input) : NULL;

	if (predicate->list != NULL && list == NULL)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the list of IN for %s cannot be null", cql_label(column)));
	int count = list ? list->nitems : predicate->nvalues;

	filled->nvalues = 0;
	filled->values = cql_new_items(count);
	for (int i = 0; i < count; i++)
	{
		if (list == NULL && predicate->skips_unset && cql_is_unset(predicate->exprs[i], input))
			continue;

		const CqlValue *value = list ? list->items[i] : cql_evaluate(predicate->exprs[i], input);

		/* Cassandra does not take {a: null} for a null here, though it does when writing. */
		filled->values[filled->nvalues++] =
			predicate->type->kind == CQL_UDT ? value : cql_null_if_empty(predicate->type, value);
	}
	return filled;
}

void
cql_predicate_needs(const CqlPredicate *predicate, CqlScope *scope)
{
	for (int i = 0; i < predicate->ncolumns; i++)
		cql_field(scope, predicate->column + i, CQL_FIELD_VALUE);
}

/* What the left side comes to in a row.  A tuple with a null in it is null. */
static const CqlValue *
left_side(const CqlPredicate *predicate, CqlRow row)
{
	const CqlValue *value = row[predicate->column->position];

	if (value != NULL && predicate->is_tuple)
		return cql_value(.items = row + predicate->column->position, .nitems = predicate->ncolumns);
	if (value == NULL || predicate->subscript == NULL)
		return value;
	if (predicate->column->type->kind != CQL_MAP)
		return predicate->subscript->integer < value->nitems
				   ? value->items[predicate->subscript->integer]
				   : NULL;

	int at = cql_find_key(predicate->column->type, value, predicate->subscript);

	return at < 0 ? NULL : value->items[at + 1];
}

static bool
equals(const CqlPredicate *predicate, const CqlValue *value, int i)
{
	if (predicate->pattern != NULL)
		return value != NULL && cql_pattern_matches(predicate->pattern, value);
	return cql_compare(predicate->type, value, predicate->values[i]) == 0;
}

static bool
contains(const CqlPredicate *predicate, const CqlValue *collection)
{
	int width = predicate->column->type->nmembers;

	for (int i = predicate->op == CQL_CONTAINS ? width - 1 : 0; i < collection->nitems; i += width)
	{
		if (equals(predicate, collection->items[i], 0))
			return true;
	}
	return false;
}

/* A null equals a null, and is neither less nor greater than anything. */
static const CqlValue *
mapped_to_ipv6(const CqlValue *address)
{
	if (address->length != 4)
		return address;

	char *bytes = palloc0(16);

	memset(bytes + 10, 0xff, 2);
	memcpy(bytes + 12, address->bytes, 4);
	return cql_value(.bytes = bytes, .length = 16);
}

bool
cql_predicate_holds(const CqlPredicate *predicate, CqlRow row)
{
	const CqlValue *left = left_side(predicate, row);

	if (predicate->op == CQL_CONTAINS || predicate->op == CQL_CONTAINS_KEY)
		return left != NULL && contains(predicate, left);

	if (!cql_is_slice(predicate->op))
	{
		for (int i = 0; i < predicate->nvalues; i++)
		{
			if (equals(predicate, left, i))
				return predicate->op != CQL_NE;
		}
		return predicate->op == CQL_NE;
	}

	if (left == NULL)
		return false;

	const CqlValue *right = predicate->values[0];
	int order = predicate->as_ipv6
					? cql_compare(predicate->type, mapped_to_ipv6(left), mapped_to_ipv6(right))
					: cql_compare(predicate->type, left, right);

	if (order == 0)
		return predicate->op == CQL_LE || predicate->op == CQL_GE;
	return (order > 0) == cql_is_lower_bound(predicate->op);
}
