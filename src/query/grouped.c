/*
 * grouped.c
 *	  A grouped query in two halves: the rows that it groups, and what it makes of a group.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_namespace.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/compat.h"
#include "src/query/grouped.h"
#include "src/query/join.h"
#include "src/query/query.h"

typedef struct Parts
{
	List *values;
	List *aggregates;
} Parts;

WideFoldKind
wide_fold_kind(const Aggref *aggregate, Oid *order)
{
	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate->aggfnoid));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggregate->aggfnoid);
	*order = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggsortop;
	ReleaseSysCache(tuple);
	if (OidIsValid(*order))
		return WIDE_FOLD_EXTREME;
	if (get_func_namespace(aggregate->aggfnoid) != PG_CATALOG_NAMESPACE)
		return WIDE_FOLD_OTHER;

	const char *name = get_func_name(aggregate->aggfnoid);

	if (strcmp(name, "count") == 0)
		return WIDE_FOLD_COUNT;
	if (strcmp(name, "sum") == 0)
		return WIDE_FOLD_SUM;
	return strcmp(name, "avg") == 0 ? WIDE_FOLD_AVG : WIDE_FOLD_OTHER;
}

static int
position_in(List *list, Node *node)
{
	for (int i = 0; i < list_length(list); i++)
		if (equal(list_nth(list, i), node))
			return i;
	return -1;
}

/* A column or a subquery outside the aggregates depends on the group alone, or SQL refuses it. */
static bool
find_parts(Node *node, void *arg)
{
	Parts *parts = arg;

	if (node == NULL || list_member(parts->values, node))
		return false;
	if (IsA(node, Aggref))
		parts->aggregates = list_append_unique(parts->aggregates, node);
	else if (IsA(node, Var) || IsA(node, SubLink))
		parts->values = lappend(parts->values, node);
	else
		return expression_tree_walker(node, find_parts, arg);
	return false;
}

static Node *
refer_to_parts(Node *node, void *parts)
{
	int position = node != NULL ? position_in(parts, node) : -1;

	if (position < 0)
		return expression_tree_mutator(node, refer_to_parts, parts);
	return (Node *) makeVar(1, (AttrNumber) (position + 1), exprType(node), exprTypmod(node),
							exprCollation(node), 0);
}

static Expr *
input_of(const Aggref *aggregate)
{
	Expr *input = aggregate->args != NIL ? linitial_node(TargetEntry, aggregate->args)->expr : NULL;
	Expr *counts = (Expr *) makeBoolConst(true, false);
	Oid order;

	if (input == NULL)
		input = counts;
	else if (wide_fold_kind(aggregate, &order) == WIDE_FOLD_COUNT)
		input = wide_only_if(wide_null_test(input, IS_NOT_NULL), counts);
	return aggregate->aggfilter != NULL ? wide_only_if(aggregate->aggfilter, input) : input;
}

static Query *
ungrouped(const Query *query, const Parts *parts)
{
	Query *rows = palloc(sizeof(Query));

	*rows = *query;
	rows->hasAggs = false;
	rows->havingQual = NULL;
	rows->targetList = rows->groupClause = rows->distinctClause = rows->sortClause = NIL;
	foreach_ptr(Expr, value, parts->values)
		wide_add_column(rows, value);
	foreach_node(Aggref, aggregate, parts->aggregates)
		wide_add_column(rows, input_of(aggregate));
	return rows;
}

static bool
has_grouping_call(Node *node, void *unused)
{
	return node != NULL &&
		   (IsA(node, GroupingFunc) || expression_tree_walker(node, has_grouping_call, NULL));
}

static const char *
find_obstacle(const Query *query, const Parts *parts)
{
	if (query->groupingSets != NIL || has_grouping_call((Node *) query->targetList, NULL) ||
		has_grouping_call(query->havingQual, NULL))
		return "It has ROLLUP, CUBE or GROUPING.";
	if (query->hasDistinctOn)
		return "It has DISTINCT ON.";
	if (query->distinctClause != NIL && wide_is_grouped(query))
		return "It has DISTINCT on top of its groups.";
	if (contain_aggs_of_level((Node *) parts->values, 0))
		return "It compares an aggregate with a subquery, or has one in a subquery.";
	if (list_length(parts->aggregates) > WIDE_MAX_AGGREGATES ||
		list_length(parts->values) > WIDE_MAX_GROUP_VALUES)
		return psprintf("It has more than %d aggregates, or %d other columns.", WIDE_MAX_AGGREGATES,
						WIDE_MAX_GROUP_VALUES);
	foreach_node(Aggref, aggregate, parts->aggregates)
	{
		Oid order;
		WideFoldKind kind = wide_fold_kind(aggregate, &order);

		if (kind == WIDE_FOLD_OTHER)
			return psprintf("It calls the aggregate %s, which is not count, sum, avg, min or max.",
							get_func_name(aggregate->aggfnoid));
		if (kind != WIDE_FOLD_EXTREME && aggregate->aggdistinct != NIL)
			return psprintf("It calls %s with DISTINCT.", get_func_name(aggregate->aggfnoid));
	}
	return NULL;
}

WideGrouped *
wide_grouped(Query *query)
{
	if (!wide_is_grouped(query) && query->distinctClause == NIL)
		return NULL;

	query = copyObject(query);
	ungroup_query(query);

	WideGrouped *grouping = palloc0(sizeof(WideGrouped));
	List *targets = (List *) wide_flatten_aliases(query, (Node *) query->targetList);
	Node *having = wide_flatten_aliases(query, query->havingQual);
	List *columns = get_tlist_exprs(targets, false);
	Parts parts = {0};

	foreach_node(SortGroupClause, clause,
				 wide_is_grouped(query) ? query->groupClause : query->distinctClause)
	{
		parts.values = lappend(parts.values, get_sortgroupclause_expr(clause, targets));
		grouping->equalities = lappend_oid(grouping->equalities, clause->eqop);
	}
	find_parts((Node *) columns, &parts);
	find_parts(having, &parts);

	List *all = list_concat_copy(parts.values, parts.aggregates);

	grouping->obstacle = find_obstacle(query, &parts);
	grouping->rows = ungrouped(query, &parts);
	grouping->nvalues = list_length(parts.values);
	grouping->aggregates = parts.aggregates;
	grouping->columns = (List *) refer_to_parts((Node *) columns, all);
	grouping->having = (Expr *) refer_to_parts(having, all);
	return grouping;
}

bool
wide_reads_aggregate(const WideGrouped *grouping, Expr *column)
{
	foreach_node(Var, part, pull_vars_of_level((Node *) column, 0))
		if (part->varattno > grouping->nvalues)
			return true;
	return false;
}
