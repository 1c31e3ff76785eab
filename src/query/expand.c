/*
 * expand.c
 *	  Bringing a query into the one form that the rest of this folder understands.
 *
 * The edits keep the tree fit to print and no more.  It is then printed and analyzed
 * again, which leaves to PostgreSQL all that differs between its versions.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/sysattr.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/rls.h"

#include "src/compat.h"
#include "src/query/exists.h"
#include "src/query/expand.h"
#include "src/query/from.h"
#include "src/query/query.h"

static void expand(Query *query);

static bool
is_view(const RangeTblEntry *entry)
{
	return entry->rtekind == RTE_RELATION && entry->relkind == RELKIND_VIEW && entry->inFromCl;
}

/* ---- Views and WITH queries become subqueries ---- */

static void
become_subquery(RangeTblEntry *entry, Query *subquery)
{
	*entry = (RangeTblEntry){.type = T_RangeTblEntry,
							 .rtekind = RTE_SUBQUERY,
							 .subquery = subquery,
							 .alias = entry->eref,
							 .eref = copyObject(entry->eref),
							 .inFromCl = true};
}

static bool
meets_policy(Node *node, void *role)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, meets_policy, role, QTW_EXAMINE_RTES_BEFORE);
	if (!IsA(node, RangeTblEntry))
		return expression_tree_walker(node, meets_policy, role);
	return ((RangeTblEntry *) node)->rtekind == RTE_RELATION &&
		   check_enable_rls(((RangeTblEntry *) node)->relid, *(Oid *) role, true) == RLS_ENABLED;
}

/* One whose owner sees only some rows of its tables is more than its query, and stays. */
static void
open_view(RangeTblEntry *entry)
{
	Relation view = relation_open(entry->relid, AccessShareLock);
	Query *query = copyObject(get_view_query(view));

	AcquireRewriteLocks(query, false, false);
	if (RelationHasSecurityInvoker(view) || !meets_policy((Node *) query, &view->rd_rel->relowner))
	{
		List *names = entry->eref->colnames;

		/* The view may have gained columns since the query was stored. */
		for (int i = list_length(names); i < RelationGetNumberOfAttributes(view); i++)
			names = lappend(names, makeString(get_attname(entry->relid, i + 1, false)));
		entry->eref->colnames = names;
		become_subquery(entry, query);
	}
	relation_close(view, NoLock);
}

typedef struct Inlining
{
	const CommonTableExpr *definition;
	int depth;
} Inlining;

static bool
inline_definition(Node *node, void *arg)
{
	Inlining *inlining = arg;

	if (node == NULL)
		return false;
	if (IsA(node, Query))
	{
		inlining->depth++;
		query_tree_walker((Query *) node, inline_definition, arg, QTW_EXAMINE_RTES_AFTER);
		inlining->depth--;
		return false;
	}
	if (!IsA(node, RangeTblEntry))
		return expression_tree_walker(node, inline_definition, arg);

	RangeTblEntry *entry = (RangeTblEntry *) node;

	if (entry->rtekind == RTE_CTE && entry->ctelevelsup == (Index) inlining->depth &&
		strcmp(entry->ctename, inlining->definition->ctename) == 0)
	{
		become_subquery(entry, (Query *) copyObject(inlining->definition->ctequery));
		IncrementVarSublevelsUp((Node *) entry->subquery, inlining->depth, 1);
	}
	return false;
}

static void
inline_with_queries(Query *query)
{
	if (query->hasRecursive || contain_volatile_functions((Node *) query->cteList))
		return;
	while (query->cteList != NIL)
	{
		Inlining inlining = {linitial(query->cteList), -1};

		query->cteList = list_delete_first(query->cteList);
		inline_definition((Node *) query, &inlining);
	}
}

/* ---- A function that returns a set moves to FROM ---- */

static bool
find_set_calls(Node *node, void *calls)
{
	if (node != NULL && ((IsA(node, FuncExpr) && ((FuncExpr *) node)->funcretset) ||
						 (IsA(node, OpExpr) && ((OpExpr *) node)->opretset)))
		*(List **) calls = list_append_unique(*(List **) calls, node);
	return expression_tree_walker(node, find_set_calls, calls);
}

/* The pair is what to look for, and what to put in its place. */
static Node *
substitute(Node *node, void *pair)
{
	if (equal(node, linitial((List *) pair)))
		return copyObject(lsecond((List *) pair));
	return expression_tree_mutator(node, substitute, pair);
}

/* Whether the call makes its rows before they are grouped, as it would in FROM. */
static bool
precedes_grouping(Query *query)
{
	foreach_node(SortGroupClause, clause, query->groupClause)
		if (expression_returns_set(get_sortgroupclause_expr(clause, query->targetList)))
			return true;
	return !wide_is_grouped(query);
}

static void
move_set_call(Query *query)
{
	List *calls = NIL;

	find_set_calls((Node *) query->targetList, &calls);
	if (list_length(calls) != 1 || !IsA(linitial(calls), FuncExpr) || query->hasWindowFuncs ||
		type_is_rowtype(exprType(linitial(calls))) || !precedes_grouping(query))
		return;

	Node *call = linitial(calls);
	Expr *element = wide_from_add_call(query, call, "element");

	query->targetList = (List *) substitute((Node *) query->targetList, list_make2(call, element));
	query->hasTargetSRFs = false;
}

/* ---- Subqueries in FROM merge with their parent ---- */

/* Where the jointree has an item, or NULL if it is on a side of a full join. */
static Node **
place_of(Node **at, int rti)
{
	Node **found = NULL;
	ListCell *cell;

	check_stack_depth();
	if (IsA(*at, RangeTblRef))
		return ((RangeTblRef *) *at)->rtindex == rti ? at : NULL;
	if (IsA(*at, FromExpr))
	{
		foreach(cell, ((FromExpr *) *at)->fromlist)
			found = found ? found : place_of((Node **) &lfirst(cell), rti);
	}
	else if (((JoinExpr *) *at)->jointype != JOIN_FULL)
	{
		found = place_of(&((JoinExpr *) *at)->larg, rti);
		found = found ? found : place_of(&((JoinExpr *) *at)->rarg, rti);
	}
	return found;
}

/* A table that every row of the query has, or 0. */
static int
steady_table(const Query *query)
{
	Bitmapset *nullable = wide_from_nullable((Node *) query->jointree);

	for (int rti = 1; rti <= list_length(query->rtable); rti++)
		if (rt_fetch(rti, query->rtable)->rtekind == RTE_RELATION &&
			!is_view(rt_fetch(rti, query->rtable)) && !bms_is_member(rti, nullable))
			return rti;
	return 0;
}

/* Makes each column NULL where an outer join finds no row of the subquery. */
static void
null_when_absent(Query *subquery)
{
	Expr *ctid = (Expr *) makeVar(steady_table(subquery), SelfItemPointerAttributeNumber, TIDOID,
								  -1, InvalidOid, 0);

	foreach_node(TargetEntry, target, subquery->targetList)
		if (contain_nonstrict_functions((Node *) target->expr) ||
			wide_tables_read((Node *) target->expr) == NULL)
			target->expr =
				wide_only_if(wide_null_test(copyObject(ctid), IS_NOT_NULL), target->expr);
}

static bool
merges_rows(const Query *query)
{
	return wide_is_grouped(query) || query->distinctClause != NIL;
}

/* Whether the parent does no more than filter the subquery's groups and pick their columns. */
static bool
can_take_grouping(const Query *query, const Query *subquery)
{
	return list_length(query->jointree->fromlist) == 1 &&
		   IsA(linitial(query->jointree->fromlist), RangeTblRef) && !wide_is_grouped(query) &&
		   !query->hasSubLinks && !query->hasTargetSRFs && subquery->groupingSets == NIL &&
		   !subquery->hasDistinctOn &&
		   !(wide_is_grouped(subquery) && subquery->distinctClause != NIL);
}

static bool
can_merge(Query *query, int rti)
{
	const RangeTblEntry *entry = rt_fetch(rti, query->rtable);
	const Query *subquery = entry->subquery;

	if (entry->lateral || subquery->jointree->fromlist == NIL || subquery->cteList != NIL ||
		subquery->hasWindowFuncs || subquery->hasTargetSRFs || subquery->hasForUpdate ||
		subquery->limitCount != NULL || subquery->limitOffset != NULL ||
		contain_volatile_functions((Node *) subquery->targetList) ||
		place_of((Node **) &query->jointree, rti) == NULL)
		return false;
	foreach_node(Var, column, pull_vars_of_level((Node *) query, 0))
		if (column->varno == rti && column->varattno == InvalidAttrNumber)
			return false;
	if (merges_rows(subquery))
		return can_take_grouping(query, subquery);
	return !bms_is_member(rti, wide_from_nullable((Node *) query->jointree)) ||
		   steady_table(subquery) != 0;
}

static void
take_grouping(Query *query, const Query *subquery)
{
	Index last_ref = 0;

	foreach_node(TargetEntry, target, query->targetList)
		last_ref = Max(last_ref, target->ressortgroupref);
	query->groupClause =
		wide_is_grouped(subquery) ? subquery->groupClause : subquery->distinctClause;
	foreach_node(SortGroupClause, clause, query->groupClause)
	{
		TargetEntry *target = wide_add_target(
			query, (Expr *) get_sortgroupclause_expr(clause, subquery->targetList), NULL);

		target->ressortgroupref = clause->tleSortGroupRef = ++last_ref;
	}
	query->hasAggs = subquery->hasAggs;
	query->havingQual = make_and_qual(subquery->havingQual, query->jointree->quals);
	query->jointree->quals = NULL;
}

static void
merge(Query *query, int rti)
{
	RangeTblEntry *entry = rt_fetch(rti, query->rtable);
	Query *subquery = entry->subquery;

	wide_from_open(subquery);
	if (bms_is_member(rti, wide_from_nullable((Node *) query->jointree)))
		null_when_absent(subquery);
	OffsetVarNodes((Node *) subquery, list_length(query->rtable), 0);
	IncrementVarSublevelsUp((Node *) subquery, -1, 1);
	wide_from_blank(entry);

	*query = *(Query *) ReplaceVarsFromTargetList(
		(Node *) query, rti, 0, entry, subquery->targetList, 0, REPLACEVARS_REPORT_ERROR, 0, NULL);
	if (merges_rows(subquery))
		take_grouping(query, subquery);
	*place_of((Node **) &query->jointree, rti) = (Node *) subquery->jointree;
	query->rtable = list_concat(query->rtable, subquery->rtable);
	query->hasSubLinks |= subquery->hasSubLinks;
}

/* ---- The whole ---- */

static bool
expand_subqueries(Node *node, void *unused)
{
	if (node == NULL || !IsA(node, Query))
		return expression_tree_walker(node, expand_subqueries, NULL);
	expand((Query *) node);
	return false;
}

static void
expand(Query *query)
{
	check_stack_depth();
	if (query->setOperations != NULL)
		return;
	inline_with_queries(query);
	wide_from_open(query);

	int count = list_length(query->rtable);

	foreach_node(RangeTblEntry, entry, query->rtable)
		if (is_view(entry))
			open_view(entry);
	query_tree_walker(query, expand_subqueries, NULL, 0);
	move_set_call(query);
	for (int rti = 1; rti <= count; rti++)
		if (rt_fetch(rti, query->rtable)->rtekind == RTE_SUBQUERY && can_merge(query, rti))
			merge(query, rti);
	wide_in_to_exists(query);
	wide_from_close(query);
}

static bool
needs_expanding(const Query *query)
{
	foreach_node(RangeTblEntry, entry, query->rtable)
		if (is_view(entry) || entry->rtekind == RTE_SUBQUERY ||
			(entry->rtekind == RTE_JOIN && entry->alias != NULL))
			return true;
	return query->hasSubLinks || query->hasTargetSRFs || query->cteList != NIL;
}

Query *
wide_expand_query(Query *query)
{
	if (query->setOperations != NULL || query->hasForUpdate || !needs_expanding(query))
		return query;
	query = copyObject(query);
	expand(query);
	return wide_analyze_select(wide_deparse_query(query, false));
}
