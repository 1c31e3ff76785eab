/*
 * explain.c
 *	  What EXPLAIN says of a scan.
 */
#include "postgres.h"

#include "access/table.h"
#include "commands/explain.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/fdw/run/ancestors.h"
#include "src/fdw/run/explain.h"
#include "src/fdw/run/scan.h"
#include "src/range/spec.h"

/* Puts the key on the left, as an index scan does.  By now only it has Vars. */
static Expr *
key_first(Expr *condition)
{
	if (!is_opclause(condition) || contain_var_clause(get_leftop(condition)) ||
		!OidIsValid(get_commutator(((OpExpr *) condition)->opno)))
		return condition;

	OpExpr *commuted = (OpExpr *) copyObject(condition);

	CommuteOpExpr(commuted);
	return (Expr *) commuted;
}

static void
show_conditions(const char *label, List *conditions, List *context, ExplainState *es)
{
	List *shown = NIL;

	if (conditions == NIL)
		return;
	foreach_ptr(Expr, condition, conditions)
		shown = lappend(shown, key_first(condition));
	ExplainPropertyText(
		label, deparse_expression((Node *) make_ands_explicit(shown), context, es->verbose, false),
		es);
}

static void
show_view(Oid view, ExplainState *es)
{
	char *schema = es->verbose ? get_namespace_name_or_temp(get_rel_namespace(view)) : NULL;

	ExplainPropertyText("View", quote_qualified_identifier(schema, get_rel_name(view)), es);
}

/* The relation is the one that is read: the table, or its view. */
static void
show_order(const WideScanSpec *spec, Oid relid, ExplainState *es)
{
	Relation rel = table_open(relid, AccessShareLock);
	const WideTable *table = wide_table(rel);
	List *columns = spec->keyed ? NIL : list_make1("token");

	for (int i = spec->order.first; i < spec->order.end; i++)
	{
		const WideKeyColumn *column = &table->keys[i];
		bool descending = i < table->npartition ? spec->order.partitions == WIDE_BY_VALUE_DESC
												: spec->order.reverse != column->descending;

		columns = lappend(
			columns, psprintf("%s%s", quote_identifier(get_attname(relid, column->attnum, false)),
							  descending ? " DESC" : ""));
	}
	ExplainPropertyList("Order", columns, es);
	if (spec->order.partitions == WIDE_MERGED)
		ExplainPropertyText("Partitions", "merged", es);
	table_close(rel, AccessShareLock);
}

static void
show_distinct(const WideScanSpec *spec, Relation rel, ExplainState *es)
{
	const WideTable *table = wide_table(rel);
	List *columns = NIL;

	for (int i = 0; i < spec->distinct_keys; i++)
		columns = lappend(columns, pstrdup(quote_identifier(get_attname(
									   RelationGetRelid(rel), table->keys[i].attnum, false))));
	ExplainPropertyList(spec->order.reverse ? "Last Row of Each" : "First Row of Each", columns,
						es);
}

static void
show_aggregates(const ForeignScan *plan, List *context, ExplainState *es)
{
	List *groups = NIL;
	List *aggregates = NIL;

	foreach_ptr(Node, expr, wide_plan_exprs(plan, WIDE_EXPRS_GROUPS))
		groups = lappend(groups, deparse_expression(expr, context, es->verbose, false));
	if (groups != NIL)
		ExplainPropertyList("Group Key", groups, es);
	foreach_node(TargetEntry, entry, plan->fdw_scan_tlist)
	{
		if (IsA(entry->expr, Aggref))
			aggregates = lappend(
				aggregates, deparse_expression((Node *) entry->expr, context, es->verbose, false));
	}
	if (aggregates != NIL)
		ExplainPropertyList("Aggregates", aggregates, es);
}

/* Rows are per loop; the rest, like buffers, are totals. */
static void
show_work(const ForeignScanState *node, ExplainState *es)
{
	const Instrumentation *counts = node->ss.ps.instrument;
	LsmScanStats stats = wide_scan_stats(node);

	if (counts != NULL && counts->nfiltered2 > 0)
		ExplainPropertyFloat("Rows Removed by Recheck", NULL,
							 counts->nfiltered2 / Max(counts->nloops, 1), 0, es);
	ExplainPropertyUInteger("Runs Opened", NULL, stats.runs_opened, es);
	ExplainPropertyUInteger("Runs Skipped", NULL, stats.runs_skipped, es);
	ExplainPropertyUInteger("Blocks Read", NULL, stats.blocks_read, es);
	if (stats.blocks_skipped > 0 || es->format != EXPLAIN_FORMAT_TEXT)
		ExplainPropertyUInteger("Blocks Skipped", NULL, stats.blocks_skipped, es);
	ExplainPropertyUInteger("Tombstones Passed", NULL, stats.tombstones, es);
}

void
wide_explain_scan(ForeignScanState *node, ExplainState *es)
{
	ForeignScan *plan = (ForeignScan *) node->ss.ps.plan;
	const WideScanSpec *spec = wide_plan_spec(plan);
	List *context = set_deparse_context_plan(es->deparse_cxt, &plan->scan.plan,
											 wide_plan_ancestors(es->pstmt, &plan->scan.plan));
	Oid relid = RelationGetRelid(node->ss.ss_currentRelation);

	if (OidIsValid(spec->view))
	{
		relid = spec->view;
		show_view(relid, es);
	}
	show_conditions(spec->ctid >= WIDE_CTID_EQUAL ? "TID Cond"
					: spec->keyed				  ? "Partition Key"
												  : "Token Range",
					wide_plan_exprs(plan, WIDE_EXPRS_PARTITION_QUALS), context, es);
	show_conditions("Clustering Range", wide_plan_exprs(plan, WIDE_EXPRS_CLUSTERING_QUALS), context,
					es);
	if (spec->order.promised)
		show_order(spec, relid, es);
	if (spec->distinct_keys > 0)
		show_distinct(spec, node->ss.ss_currentRelation, es);
	show_aggregates(plan, context, es);
	if (es->analyze)
		show_work(node, es);
}
