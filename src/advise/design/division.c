/*
 * division.c
 *	  Dividing a query's conditions between the copy and the rewritten query.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"

#include "src/advise/design/division.h"
#include "src/advise/design/key_condition.h"
#include "src/compat.h"
#include "src/query/query.h"

static bool
find_clock(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, find_clock, NULL, 0);
	if (IsA(node, SQLValueFunction) || (IsA(node, FuncExpr) && ((FuncExpr *) node)->args == NIL))
		return contain_mutable_functions(node);
	return expression_tree_walker(node, find_clock, NULL);
}

bool
wide_reads_clock(Node *node)
{
	return find_clock(node, NULL);
}

static bool
has_constant(Node *node, void *unused)
{
	return node != NULL && (IsA(node, Const) || expression_tree_walker(node, has_constant, NULL));
}

bool
wide_copy_runs_subquery(const WideDesign *design, Node *expr)
{
	return design->ambition.subqueries && !wide_has_parameter(expr) &&
		   !contain_mutable_functions(expr) && contain_vars_of_level(expr, 0);
}

static bool
joins_tables(const WideDesign *design, Node *condition)
{
	foreach_ptr(WideEquality, equality, design->join->equalities)
		if (equal(equality->op, condition))
			return true;
	return false;
}

/*
 * A constant may be only an example of the values that will be asked for, so a
 * condition that has one is left to the rewritten query, unless it joins tables.
 */
static bool
copy_applies(const WideDesign *design, Node *condition)
{
	if (wide_has_parameter(condition) || wide_reads_clock(condition))
		return false;
	if (checkExprHasSubLink(condition))
		return wide_comparison(condition).subject == NULL && design->ambition.subqueries &&
			   !contain_mutable_functions(condition);
	if (!wide_is_immutable(condition))
		return joins_tables(design, condition);
	return bms_num_members(wide_tables_read(condition)) > 1 || !has_constant(condition, NULL);
}

static void
divide_condition(WideDesign *design, Node **condition)
{
	List *kept = NIL;

	foreach_ptr(Node, part, wide_conjuncts(*condition))
	{
		Node *flat = wide_flatten_aliases(design->asked, part);

		if (copy_applies(design, flat))
			kept = lappend(kept, part);
		else
			design->conditions = lappend(design->conditions, flat);
	}
	*condition = kept == NIL ? NULL : (Node *) make_ands_explicit(kept);
}

/* An inner join's ON is as good as WHERE, unless an outer join can make its rows NULL. */
static void
divide_join(WideDesign *design, Node *item)
{
	check_stack_depth();
	if (!IsA(item, JoinExpr))
		return;

	JoinExpr *join = (JoinExpr *) item;

	if (join->jointype == JOIN_INNER || join->jointype == JOIN_LEFT)
		divide_join(design, join->larg);
	if (join->jointype == JOIN_INNER || join->jointype == JOIN_RIGHT)
		divide_join(design, join->rarg);
	if (join->jointype == JOIN_INNER && join->usingClause == NIL && !join->isNatural)
		divide_condition(design, &join->quals);
}

void
wide_divide_conditions(WideDesign *design)
{
	const Query *asked = design->asked;
	Query *source = design->source = makeNode(Query);

	source->commandType = CMD_SELECT;
	source->canSetTag = true;
	source->cteList = asked->cteList;
	source->hasRecursive = asked->hasRecursive;
	source->rtable = asked->rtable;
	source->jointree = copyObject(asked->jointree);
	foreach_ptr(Node, item, source->jointree->fromlist)
		divide_join(design, item);
	divide_condition(design, &source->jointree->quals);
	design->fixed = wide_fixed_subjects(design->conditions);
}
