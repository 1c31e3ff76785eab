/*
 * aggregate_path.c
 *	  Planning count, sum, avg, min and max into the scan.
 *
 * The scan aggregates each stretch of rows (see grouping.h).  Unless those are the
 * query's groups, it gives partial results, as the workers of a parallel plan do.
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
#include "optimizer/planner.h"
#include "optimizer/prep.h"
#include "optimizer/tlist.h"
#include "parser/parsetree.h"
#include "utils/selfuncs.h"

#include "src/compat.h"
#include "src/fdw/plan/aggregate_kind.h"
#include "src/fdw/plan/aggregate_path.h"
#include "src/fdw/plan/cost.h"
#include "src/fdw/plan/distinct_path.h"
#include "src/fdw/plan/guard.h"
#include "src/fdw/plan/path.h"
#include "src/fdw/plan/vector_test.h"

/* What is left of the cost of a row if it is never made a tuple. */
#define VECTOR_DISCOUNT 0.1

/* Statistics take a bucket to have as many values as its column. */
#define ROWS_PER_BUCKET 20

/* The columns and aggregates that expressions need from below. */
static List *
needs_of(Node *exprs)
{
	return pull_var_clause(exprs, PVC_INCLUDE_AGGREGATES | PVC_INCLUDE_WINDOWFUNCS |
									  PVC_INCLUDE_PLACEHOLDERS);
}

static List *
distinct_aggregates(List *needs)
{
	List *aggregates = NIL;

	foreach_ptr(Node, node, needs)
	{
		if (IsA(node, Aggref))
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

static bool
can_supply(RelOptInfo *rel, List *needs, const WideGrouping *grouping)
{
	List *grouped = needs_of((Node *) grouping->exprs);

	foreach_ptr(Node, node, needs)
	{
		if (IsA(node, Aggref) ? wide_aggregate_kind((Aggref *) node) == WIDE_AGGREGATE_NONE
							  : !list_member(grouped, node))
			return false;
	}
	return (needs != NIL || grouped != NIL) && reads_plain_columns(rel, needs);
}

/* Whether a query aggregates a plain scan of the table. */
static bool
is_plain_aggregation(PlannerInfo *root, RelOptInfo *input)
{
	/* A pseudoconstant clause is checked above the scan, below the aggregation. */
	if (root->parse->groupingSets != NIL || root->hasPseudoConstantQuals ||
		root->placeholder_list != NIL)
		return false;

	/* The filters will run in the order in which they are listed. */
	foreach_node(RestrictInfo, clause, input->baserestrictinfo)
	{
		if (clause->security_level > 0 || !reads_plain_columns(input, list_make1(clause->clause)))
			return false;
	}
	return true;
}

static bool
takes_slabs(const WideAccess *access, List *aggregates)
{
	const WideTable *table = ((WideRelInfo *) access->source->key.rel->fdw_private)->table;
	WideOperand operand;

	foreach_node(Aggref, aggregate, aggregates)
	{
		if (!wide_aggregate_operand(table, wide_aggregate_kind(aggregate),
									wide_aggregate_argument(aggregate), &operand))
			return false;
	}
	foreach_node(RestrictInfo, filter, access->filters)
	{
		if (wide_vector_test(table, filter->clause) == NULL)
			return false;
	}
	return !table->is_view && !OidIsValid(access->source->view);
}

static double
count_stretches(const WidePathInfo *info, double rows)
{
	if (info->grouping.exprs == NIL)
		return 1;

	double count = wide_estimate_prefixes(info->access, info->grouping.nkeys, rows);

	return info->grouping.bucket != NULL ? clamp_row_est(Max(count, rows / ROWS_PER_BUCKET))
										 : count;
}

/* A scan that gives a target's aggregates for each stretch, shared among so many workers. */
static Path *
make_path(PlannerInfo *root, RelOptInfo *output, PathTarget *target, WidePathInfo info, int workers)
{
	List *aggregates = distinct_aggregates(needs_of((Node *) target->exprs));
	WideCost cost = wide_estimate_scan(info.access, info.order);
	double stretches = count_stretches(&info, cost.rows);
	Cost per_row = info.grouping.exprs != NIL ? cpu_operator_cost / 2 : 0;

	foreach_node(Aggref, aggregate, aggregates)
	{
		QualCost argument;

		cost_qual_eval(&argument, aggregate->args, root);
		per_row += argument.per_tuple + cpu_operator_cost / 2;
	}

	Cost reading = cost.total - cost.startup - cost.output + cost.rows * per_row;

	if (takes_slabs(info.access, aggregates))
		reading *= Min(VECTOR_DISCOUNT + (stretches - 1) / cost.rows, 1);
	cost.rows = stretches;
	cost.total = cost.startup + reading + (stretches - 1) * cpu_tuple_cost;
	if (workers > 0)
		cost = wide_share_cost(cost, workers);

	double discount = wide_generic_discount(info.access);
	Cost total = cost.total * discount + target->cost.startup + cost.rows * target->cost.per_tuple;
	Cost startup = cost.startup * discount + (total - cost.startup * discount) / cost.rows;
	Path *path =
		(Path *) create_foreign_upper_path(root, output, target, cost.rows, 0, startup, total, NIL,
										   NULL, NIL, wide_wrap_path_info(info));

	path->parallel_aware = workers > 0;
	path->parallel_workers = workers;
	return path;
}

/* What the query groups by, and the states of its aggregates. */
static PathTarget *
partial_target(PlannerInfo *root, List *needs, const WideGrouping *grouping)
{
	PathTarget *target = create_empty_pathtarget();

	foreach_node(SortGroupClause, clause, root->parse->groupClause)
		add_column_to_pathtarget(target, list_nth(grouping->exprs, foreach_current_index(clause)),
								 clause->tleSortGroupRef);
	foreach_ptr(Expr, need, needs)
	{
		if (IsA(need, Aggref))
		{
			need = copyObject(need);
			mark_partial_aggref((Aggref *) need, AGGSPLIT_INITIAL_SERIAL);
		}
		add_new_column_to_pathtarget(target, need);
	}
	return set_pathtarget_cost_width(root, target);
}

/* The executor combines the stretches of each group, and checks HAVING. */
static void
add_combining_path(PlannerInfo *root, RelOptInfo *output, List *needs, WidePathInfo info,
				   List *having)
{
	List *clauses = root->parse->groupClause;
	AggClauseCosts costs = {0};

	if (!grouping_is_hashable(clauses))
		return;

	Path *scan = make_path(root, output, partial_target(root, needs, &info.grouping), info, 0);
	double groups = estimate_num_groups(root, info.grouping.exprs, scan->rows, NULL, NULL);

	get_agg_clause_costs(root, AGGSPLIT_FINAL_DESERIAL, &costs);
	add_path(output,
			 (Path *) create_agg_path(root, output, scan, output->reltarget,
									  clauses != NIL ? AGG_HASHED : AGG_PLAIN,
									  AGGSPLIT_FINAL_DESERIAL, clauses, having, &costs, groups));
}

static void
add_aggregate_path(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output, bool partial,
				   List *having)
{
	WidePathInfo info = {.access = ((WideRelInfo *) input->fdw_private)->access};
	List *needs = needs_of((Node *) list_concat_copy(output->reltarget->exprs, having));

	if (!is_plain_aggregation(root, input) || wide_judge(info.access) != WIDE_ALLOWED ||
		!wide_find_grouping(info.access, &info.grouping) ||
		!can_supply(input, needs, &info.grouping))
		return;

	if (partial)
	{
		int workers = output->consider_parallel ? wide_parallel_workers(info.access) : 0;

		if (workers > 0)
			add_partial_path(output, make_path(root, output, output->reltarget, info, workers));
	}
	else if (info.grouping.whole && having == NIL)
		add_path(output, make_path(root, output, output->reltarget, info, 0));
	else
		add_combining_path(root, output, needs, info, having);
}

void
wide_get_upper_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
					 RelOptInfo *output, void *extra)
{
	if (input->reloptkind != RELOPT_BASEREL || input->fdw_private == NULL || IS_DUMMY_REL(input))
		return;
	if (stage == UPPERREL_GROUP_AGG)
		add_aggregate_path(root, input, output, false,
						   (List *) ((GroupPathExtraData *) extra)->havingQual);
	else if (stage == UPPERREL_PARTIAL_GROUP_AGG)
		add_aggregate_path(root, input, output, true, NIL);
	else if (stage == UPPERREL_DISTINCT)
		wide_add_distinct_path(root, input, output);
}

static List *
append_entry(List *tlist, void *expr)
{
	return lappend(tlist,
				   makeTargetEntry(expr, (AttrNumber) (list_length(tlist) + 1), NULL, false));
}

WideAggregatePlan
wide_plan_aggregates(PlannerInfo *root, RelOptInfo *scanned, PathTarget *target,
					 const WideGrouping *grouping, const Bitmapset *columns)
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

	foreach_node(Aggref, aggregate, distinct_aggregates(needs_of((Node *) target->exprs)))
	{
		plan.scan_tlist = append_entry(plan.scan_tlist, aggregate);
		plan.arguments = lappend(plan.arguments, wide_aggregate_argument(aggregate));
	}
	plan.groups = list_copy(grouping->exprs);
	if (grouping->bucket != NULL)
		plan.groups = lcons(grouping->bucket, list_delete_ptr(plan.groups, grouping->bucket));
	return plan;
}
