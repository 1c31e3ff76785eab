/*
 * where.c
 *	  Cassandra's rules for a WHERE.
 */
#include "postgres.h"

#include "src/compat.h"
#include "src/cql/bind/index_choice.h"
#include "src/cql/bind/where.h"

static void
check_predicate(const CqlPredicate *predicate)
{
	const CqlColumn *column = predicate->column;
	bool on_whole = predicate->element == NULL && predicate->op < CQL_CONTAINS;

	if (predicate->op == CQL_NE || predicate->op == CQL_IS_NOT_NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("%s is not supported in CQL's WHERE", cql_operator_names[predicate->op]));
	if (cql_is_unfrozen_udt(column->type))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("column \"%s\" cannot be restricted in that way", column->name),
				errdetail("WHERE compares a user-defined type only if it is frozen."),
				errhint("IF can test its fields, and so can SQL."));
	if (on_whole && cql_is_unfrozen(column->type))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("collection \"%s\" is not frozen, so it cannot be compared as a whole",
					   column->name),
				errhint("Use CONTAINS."));
	if (predicate->element != NULL &&
		(predicate->op != CQL_EQ || column->type->kind != CQL_MAP || column->type->frozen))
		ereport(
			ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
			errmsg("an element of column \"%s\" cannot be restricted in that way", column->name),
			errdetail("WHERE takes = on the elements of maps that are not frozen."));
}

static bool
looks_inside(const CqlPredicate *predicate)
{
	return predicate->op >= CQL_CONTAINS || predicate->element != NULL;
}

static bool
covers(const CqlPredicate *predicate, const CqlColumn *column)
{
	return column >= predicate->column && column < predicate->column + predicate->ncolumns;
}

/* A column has one restriction, a lower and an upper bound, or any number on its elements. */
static void
check_together(const CqlPredicate *a, const CqlPredicate *b)
{
	if (!covers(a, b->column) && !covers(b, a->column))
		return;
	if (a->column == b->column && cql_is_slice(a->op) && cql_is_slice(b->op) &&
		cql_is_lower_bound(a->op) != cql_is_lower_bound(b->op))
		return;
	ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
			errmsg("column \"%s\" is restricted more than once", Max(a->column, b->column)->name),
			errdetail("A column takes one = or IN, or else one lower and one upper bound."));
}

static void
add_predicate(CqlWhere *where, CqlPredicate *predicate)
{
	check_predicate(predicate);

	/* There is no end to those on elements, so they are not compared with each other. */
	foreach_ptr(CqlPredicate, other, looks_inside(predicate) ? where->whole : where->predicates)
		check_together(other, predicate);
	if (!looks_inside(predicate))
		where->whole = lappend(where->whole, predicate);
	where->predicates = lappend(where->predicates, predicate);
}

static void
check_token_columns(const CqlTable *table, const CqlRelation *relation)
{
	const CqlTerm *call = relation->left;
	bool right = call->arguments.count == table->npartition;

	for (int i = 0; right && i < table->npartition; i++)
		right = cql_argument(call, i)->kind == CQL_TERM_COLUMN &&
				cql_find_column(table, cql_argument(call, i)->text, false)->position == i;
	if (!right)
		ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
				errmsg("token() takes the columns of the partition key of \"%s\", in order",
					   table->name));
	if (relation->op != CQL_EQ && !cql_is_slice(relation->op))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("%s does not apply to token()", cql_operator_names[relation->op]));
}

static void
add_token_bound(CqlWhere *where, const CqlScope *scope, const CqlRelation *relation)
{
	check_token_columns(where->table, relation);

	const CqlExpr *value = cql_bind_value(scope, relation->right, cql_scalar_type(CQL_BIGINT),
										  "token()", "partition key token");

	for (int side = 0; side < 2; side++)
	{
		if (relation->op != CQL_EQ && cql_is_lower_bound(relation->op) != (side == 0))
			continue;
		if (where->token_bounds[side] != NULL)
			ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
					errmsg("token() is restricted more than once"));
		where->token_bounds[side] = value;
		where->token_is_excluded[side] = relation->op == CQL_GT || relation->op == CQL_LT;
	}
	where->has_tokens = true;
}

/* The predicate that starts at a column of the key: = or IN, or else a bound on the given side. */
static CqlPredicate *
starting_at(const CqlWhere *where, int position, int side)
{
	ListCell *cell;

	foreach(cell, where->predicates)
	{
		CqlPredicate *predicate = lfirst(cell);
		int its_side = cql_is_slice(predicate->op) ? !cql_is_lower_bound(predicate->op) : -1;

		if (predicate->column->position == position && position < where->table->nkeys &&
			its_side == side && predicate->op != CQL_LIKE && !looks_inside(predicate))
			return predicate;
	}
	return NULL;
}

/* Follows the key from a column on, and returns the predicates that make one range of it. */
static List *
follow_key(const CqlWhere *where, int *position, CqlPredicate **slice)
{
	List *prefix = NIL;
	CqlPredicate *predicate;

	while ((predicate = starting_at(where, *position, -1)) != NULL)
	{
		prefix = lappend(prefix, predicate);
		*position += predicate->ncolumns;
	}
	for (int side = 0; side < 2; side++)
		slice[side] = starting_at(where, *position, side);
	return prefix;
}

static CqlWhere *
arrange(CqlWhere *where)
{
	where->prefix = follow_key(where, &where->nbound, where->slice);
	where->keyed = where->nbound >= where->table->npartition;
	if (!where->keyed)
	{
		where->prefix = NIL;
		where->nbound = 0;
		where->slice[0] = where->slice[1] = NULL;
	}

	where->filters = list_difference_ptr(where->predicates, where->prefix);
	for (int side = 0; side < 2; side++)
		where->filters = list_delete_ptr(where->filters, where->slice[side]);
	if (where->filters != NIL)
		where->uses_index = cql_choose_indexes(where->table, where->predicates);
	return where;
}

static CqlWhere *
new_where(const CqlTable *table)
{
	CqlWhere *where = palloc(sizeof(CqlWhere));

	*where = (CqlWhere){.table = table, .tokens = {PG_INT64_MIN, PG_INT64_MAX}};
	return where;
}

CqlWhere *
cql_bind_where(const CqlScope *scope, CqlList relations)
{
	CqlWhere *where = new_where(scope->table);

	cql_foreach(CqlRelation, relation, relations)
	{
		if (relation->left->kind == CQL_TERM_CALL && strcmp(relation->left->text, "token") == 0)
			add_token_bound(where, scope, relation);
		else
			add_predicate(where, cql_bind_restriction(scope, relation));
	}
	return arrange(where);
}

CqlWhere *
cql_where_key(const CqlTable *table, const CqlExpr **values, int nbound)
{
	CqlWhere *where = new_where(table);

	for (int i = 0; i < nbound; i++)
		add_predicate(where, cql_equality(&table->columns[i], values[i]));
	return arrange(where);
}

static CqlPredicate *
fill_predicate(const CqlPredicate *predicate, const CqlInput *input)
{
	CqlPredicate *filled = cql_fill_predicate(predicate, input);
	const CqlColumn *column = predicate->column;

	for (int i = 0; i < filled->nvalues; i++)
	{
		for (int j = 0; j < filled->ncolumns; j++)
		{
			if (filled->values[i] == NULL || cql_predicate_value(filled, i, j) == NULL)
				ereport(ERROR,
						errcode(cql_is_key(column) ? ERRCODE_NOT_NULL_VIOLATION
												   : ERRCODE_NULL_VALUE_NOT_ALLOWED),
						errmsg("the value for column \"%s\" cannot be null", column[j].name));
		}
	}
	return filled;
}

static void
check_partition_keys(const CqlWhere *where)
{
	const CqlPredicate *first = linitial(where->prefix);

	for (int i = 0;
		 where->table->npartition == 1 && first->type->kind <= CQL_BLOB && i < first->nvalues; i++)
	{
		if (first->values[i]->length == 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("partition key \"%s\" cannot be empty", first->column->name));
	}
}

static void
fill_tokens(CqlWhere *where, const CqlInput *input)
{
	const CqlValue *given[2] = {NULL, NULL};

	for (int side = 0; side < 2; side++)
	{
		if (where->token_bounds[side] != NULL &&
			(given[side] = cql_evaluate(where->token_bounds[side], input)) == NULL)
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("a token cannot be null"));
	}

	/* The ring closes at the least token, which no key has: as an upper bound it is the end. */
	if (given[1] != NULL && given[1]->integer != PG_INT64_MIN)
		where->tokens[1] = given[1]->integer - where->token_is_excluded[1];
	if (given[0] != NULL && where->token_is_excluded[0] && given[0]->integer == PG_INT64_MAX)
	{
		where->tokens[0] = PG_INT64_MAX;
		where->tokens[1] = PG_INT64_MIN;
	}
	else if (given[0] != NULL)
		where->tokens[0] = given[0]->integer + where->token_is_excluded[0];
	where->tokens_wrap =
		where->keyed && given[0] && given[1] && given[0]->integer > given[1]->integer;
}

CqlWhere *
cql_fill_where(const CqlWhere *where, const CqlInput *input)
{
	CqlWhere *filled = memcpy(palloc(sizeof(CqlWhere)), where, sizeof(CqlWhere));

	filled->prefix = filled->filters = NIL;
	foreach_ptr(CqlPredicate, predicate, where->prefix)
		filled->prefix = lappend(filled->prefix, fill_predicate(predicate, input));
	for (int side = 0; side < 2; side++)
		filled->slice[side] = where->slice[side] ? fill_predicate(where->slice[side], input) : NULL;
	foreach_ptr(CqlPredicate, predicate, where->filters)
	{
		filled->filters = lappend(filled->filters, fill_predicate(predicate, input));
		cql_settle_index(llast(filled->filters));
	}
	if (where->keyed)
		check_partition_keys(filled);
	fill_tokens(filled, input);
	return filled;
}

const CqlPredicate *
cql_restriction_of(const CqlWhere *where, CqlRole role)
{
	ListCell *cell;

	foreach(cell, where->predicates)
	{
		if (((const CqlPredicate *) lfirst(cell))->column->role == role)
			return lfirst(cell);
	}
	return NULL;
}

bool
cql_is_bound(const CqlWhere *where, int position)
{
	return starting_at(where, position, -1) != NULL;
}

bool
cql_is_fixed(const CqlWhere *where, const CqlColumn *column)
{
	foreach_ptr(const CqlPredicate, predicate, where->predicates)
	{
		if (covers(predicate, column) && predicate->op == CQL_EQ)
			return true;
	}
	return false;
}

bool
cql_has_in(const CqlWhere *where, CqlRole role)
{
	foreach_ptr(const CqlPredicate, predicate, where->predicates)
	{
		if (predicate->column->role == role && predicate->op == CQL_IN)
			return true;
	}
	return false;
}

/* The predicates on clustering columns that are no part of one range of a partition. */
static List *
scattered_clustering(const CqlWhere *where)
{
	int position = where->table->npartition;
	CqlPredicate *slice[2];
	List *prefix = follow_key(where, &position, slice);
	List *scattered = NIL;

	foreach_ptr(CqlPredicate, predicate, where->predicates)
	{
		if (predicate->column->role == CQL_CLUSTERING_KEY && predicate != slice[0] &&
			predicate != slice[1] && !list_member_ptr(prefix, predicate))
			scattered = lappend(scattered, predicate);
	}
	return scattered;
}

static const char *
why_filtering(const CqlWhere *where, const CqlPredicate *filter)
{
	const CqlTable *table = where->table;

	for (int i = 0; !where->keyed && cql_is_key(filter->column) && i < table->npartition; i++)
	{
		if (starting_at(where, i, -1) == NULL)
			return psprintf("Partition key column \"%s\" is not restricted by = or IN.",
							table->columns[i].name);
	}
	if (cql_is_key(filter->column) && where->nbound < filter->column->position)
		return psprintf(
			"Clustering column \"%s\" comes before \"%s\", and is not restricted by = or IN.",
			table->columns[where->nbound].name, filter->column->name);
	return psprintf("Neither the key nor an index serves the condition on \"%s\".",
					filter->column->name);
}

/*
 * The predicates that need ALLOW FILTERING.  Those on clustering columns stand or
 * fall together.  An index over a range of tokens serves a range of them too.
 */
static List *
unserved_predicates(const CqlWhere *where, bool scattered)
{
	bool index_in_range = where->has_tokens && where->uses_index;

	foreach_ptr(CqlPredicate, predicate, where->filters)
		index_in_range &= predicate->indexes == NIL || !cql_is_key(predicate->column);

	bool clustering_served = !scattered && (where->keyed || index_in_range);
	List *unserved = list_copy(where->filters);

	foreach_ptr(CqlPredicate, predicate, where->predicates)
	{
		if (predicate->column->role == CQL_CLUSTERING_KEY)
			unserved =
				(clustering_served ? list_delete_ptr : list_append_unique_ptr)(unserved, predicate);
	}
	return cql_left_by_indexes(unserved);
}

void
cql_check_filtering(const CqlWhere *where, bool allow_filtering)
{
	if (where->filters == NIL)
		return;

	List *scattered = scattered_clustering(where);

	foreach_ptr(const CqlPredicate, predicate, scattered)
	{
		if (predicate->is_tuple &&
			(cql_is_slice(predicate->op) || (predicate->op == CQL_IN && predicate->ncolumns > 1)))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("a tuple starting at column \"%s\" cannot be used for filtering",
						   predicate->column->name));
	}
	if (where->uses_index && cql_has_in(where, CQL_PARTITION_KEY) &&
		(where->keyed || !where->has_tokens))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a query on an indexed column cannot use IN on the partition key"));

	List *unserved = unserved_predicates(where, scattered != NIL);

	if (unserved != NIL && !allow_filtering)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("this query on \"%s\" needs ALLOW FILTERING", where->table->name),
			errdetail("%s", why_filtering(where, linitial(unserved))),
			errhint(
				"Create a materialized view with a key for this query, or add ALLOW FILTERING to read rows that are then thrown away."));
}
