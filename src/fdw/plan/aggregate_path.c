/*
 * aggregate_path.c
 *	  Planning count, sum, min and max into the scan.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "parser/parsetree.h"

#include "src/compat.h"
#include "src/fdw/plan/aggregate_kind.h"
#include "src/fdw/plan/aggregate_path.h"
#include "src/fdw/plan/cost.h"
#include "src/fdw/plan/guard.h"
#include "src/fdw/plan/path.h"

/* The distinct aggregates of a target, or NIL if it needs anything else from below. */
static List *
target_aggregates(PathTarget *target)
{
	List *aggregates = NIL;

	foreach_ptr(Node, node,
				pull_var_clause((Node *) target->exprs, PVC_INCLUDE_AGGREGATES |
															PVC_INCLUDE_WINDOWFUNCS |
															PVC_INCLUDE_PLACEHOLDERS))
	{
		if (!IsA(node, Aggref) || wide_aggregate_kind((Aggref *) node) == WIDE_AGGREGATE_NONE)
			return NIL;
		aggregates = list_append_unique(aggregates, node);
	}
	return aggregates;
}

/* Whether expressions read only the table's own columns, and run no subquery. */
static bool
reads_plain_columns(RelOptInfo *rel, List *exprs)
{
	Bitmapset *read = NULL;

	pull_varattnos((Node *) exprs, rel->relid, &read);
	if (!bms_is_empty(read) && bms_next_member(read, -1) + FirstLowInvalidHeapAttributeNumber <= 0)
		return false;
	return !contain_subplans((Node *) exprs);
}

/* Whether a query is one row of aggregates over a plain scan of the table. */
static bool
is_plain_aggregation(PlannerInfo *root, RelOptInfo *input)
{
	Query *query = root->parse;

	/* A pseudoconstant clause is checked above the scan, below the aggregation. */
	if (input->reloptkind != RELOPT_BASEREL || input->fdw_private == NULL || IS_DUMMY_REL(input) ||
		query->groupClause != NIL || query->groupingSets != NIL || root->hasHavingQual ||
		root->hasPseudoConstantQuals || root->placeholder_list != NIL)
		return false;

	/* The filters will run in the order in which they are listed. */
	foreach_node(RestrictInfo, clause, input->baserestrictinfo)
	{
		if (clause->security_level > 0 || !reads_plain_columns(input, list_make1(clause->clause)))
			return false;
	}
	return true;
}

void
wide_get_upper_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
					 RelOptInfo *output, void *extra)
{
	bool partial = stage == UPPERREL_PARTIAL_GROUP_AGG;

	if ((stage != UPPERREL_GROUP_AGG && !partial) || !is_plain_aggregation(root, input))
		return;

	const WideAccess *access = ((WideRelInfo *) input->fdw_private)->access;
	List *aggregates = target_aggregates(output->reltarget);
	int workers = partial && output->consider_parallel ? wide_parallel_workers(access) : 0;

	if (aggregates == NIL || !reads_plain_columns(input, aggregates) ||
		wide_judge(access) != WIDE_ALLOWED || (partial && workers == 0))
		return;

	WideOrder none = {0};
	WideCost cost = wide_estimate_scan(access, none);
	Cost per_row = 0;

	if (partial)
		cost = wide_share_cost(cost, workers);
	foreach_node(Aggref, aggregate, aggregates)
	{
		QualCost argument;

		cost_qual_eval(&argument, aggregate->args, root);
		per_row += argument.per_tuple + cpu_operator_cost / 2;
	}

	Cost total = (cost.total - cost.output + cost.rows * per_row) * wide_generic_discount(access) +
				 output->reltarget->cost.startup + output->reltarget->cost.per_tuple;
	Path *path =
		(Path *) create_foreign_upper_path(root, output, output->reltarget, 1, 0, total, total, NIL,
										   NULL, NIL, wide_path_private(access, NIL, none));

	if (partial)
	{
		path->parallel_aware = true;
		path->parallel_workers = workers;
		add_partial_path(output, path);
	}
	else
		add_path(output, path);
}

static List *
append_entry(List *tlist, void *expr)
{
	return lappend(tlist,
				   makeTargetEntry(expr, (AttrNumber) (list_length(tlist) + 1), NULL, false));
}

WideAggregatePlan
wide_plan_aggregates(PlannerInfo *root, RelOptInfo *scanned, PathTarget *target,
					 const Bitmapset *columns)
{
	Relation table = table_open(planner_rt_fetch(scanned->relid, root)->relid, NoLock);
	int last = bms_prev_member(columns, -1);
	WideAggregatePlan plan = {0};

	for (int i = 0; i < last; i++)
	{
		Form_pg_attribute column = TupleDescAttr(RelationGetDescr(table), i);

		if (bms_is_member(column->attnum, columns))
			plan.scan_tlist = append_entry(
				plan.scan_tlist, makeVar((int) scanned->relid, column->attnum, column->atttypid,
										 column->atttypmod, column->attcollation, 0));
		else
			plan.scan_tlist = append_entry(plan.scan_tlist, makeNullConst(INT4OID, -1, InvalidOid));
	}
	table_close(table, NoLock);

	foreach_node(Aggref, aggregate, target_aggregates(target))
	{
		plan.scan_tlist = append_entry(plan.scan_tlist, aggregate);
		plan.kinds = lappend_int(plan.kinds, wide_aggregate_kind(aggregate));
		if (aggregate->args != NIL)
			plan.arguments =
				lappend(plan.arguments, linitial_node(TargetEntry, aggregate->args)->expr);
	}
	return plan;
}
