/*
 * ancestors.c
 *	  Finding the nodes above one in a plan.
 *
 * EXPLAIN needs them to name the column behind a parameter, and does not pass
 * them to a wrapper.  Where the search stops short, a parameter prints as $n.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"

#include "src/compat.h"
#include "src/fdw/run/ancestors.h"

typedef struct Search
{
	PlannedStmt *statement;
	const Plan *wanted;
	List *ancestors; /* filled on the way back up */
} Search;

static bool search_plan(Plan *plan, Search *search);

static bool
search_subplans(Node *node, void *context)
{
	Search *search = context;

	if (node == NULL)
		return false;
	if (IsA(node, SubPlan) &&
		search_plan(exec_subplan_get_plan(search->statement, (SubPlan *) node), search))
	{
		search->ancestors = lappend(search->ancestors, node);
		return true;
	}
	return expression_tree_walker(node, search_subplans, context);
}

static bool
search_plans(List *plans, Search *search)
{
	foreach_ptr(Plan, plan, plans)
	{
		if (search_plan(plan, search))
			return true;
	}
	return false;
}

static bool
search_below(Plan *plan, Search *search)
{
	if (search_plans(list_make2(plan->lefttree, plan->righttree), search) ||
		search_subplans((Node *) list_make3(plan->initPlan, plan->targetlist, plan->qual), search))
		return true;

	switch (nodeTag(plan))
	{
		case T_Append:
			return search_plans(((Append *) plan)->appendplans, search);
		case T_MergeAppend:
			return search_plans(((MergeAppend *) plan)->mergeplans, search);
		case T_SubqueryScan:
			return search_plan(((SubqueryScan *) plan)->subplan, search);
		case T_NestLoop:
		case T_MergeJoin:
		case T_HashJoin:
			return search_subplans((Node *) ((Join *) plan)->joinqual, search);
		default:
			return false;
	}
}

static bool
search_plan(Plan *plan, Search *search)
{
	check_stack_depth();
	if (plan == search->wanted)
		return true;
	if (plan == NULL || !search_below(plan, search))
		return false;
	search->ancestors = lappend(search->ancestors, plan);
	return true;
}

List *
wide_plan_ancestors(PlannedStmt *statement, const Plan *plan)
{
	Search search = {statement, plan, NIL};

	if (!search_plan(statement->planTree, &search))
		search_plans(statement->subplans, &search);
	return search.ancestors;
}
