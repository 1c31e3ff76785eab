/*
 * projection.c
 *	  Expressions over the rows of one table, evaluated with no plan.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "catalog/partition.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteHandler.h"

#include "src/compat.h"
#include "src/view/joined/projection.h"

static Expr *
simplified(Node *expr, const WideJoinTable *table)
{
	Relation rel = table_open(table->relid, AccessShareLock);

	expr = expand_generated_columns_in_expr(expr, rel, table->rti);
	table_close(rel, NoLock);
	return expression_planner((Expr *) expr);
}

WideProjection *
wide_projection(const WideJoinTable *table, List *expressions, Node *filter)
{
	WideProjection *projection = palloc(sizeof(WideProjection));
	Query row = {0};

	foreach_ptr(Node, expr, expressions)
		wide_add_column(&row, simplified(expr, table));
	*projection = (WideProjection){table->relid, (int) table->rti, row.targetList,
								   make_ands_implicit(simplified(filter, table)),
								   ExecTypeFromTL(row.targetList)};
	return projection;
}

WideProjecting
wide_projecting_begin(const WideProjection *projection, Relation rel, TupleTableSlot *slot)
{
	List *targets = projection->targets;
	List *filter = projection->filter;
	ExprContext *context = CreateStandaloneExprContext();

	if (RelationGetRelid(rel) != projection->relid)
	{
		Relation whole = table_open(projection->relid, AccessShareLock);

		targets = map_partition_varattnos(targets, projection->rti, rel, whole);
		filter = map_partition_varattnos(filter, projection->rti, rel, whole);
		table_close(whole, NoLock);
	}
	context->ecxt_scantuple = slot;
	return (WideProjecting){
		context, ExecInitQual(filter, NULL),
		ExecBuildProjectionInfo(targets, context,
								MakeSingleTupleTableSlot(projection->result, &TTSOpsVirtual), NULL,
								NULL)};
}

void
wide_projecting_end(WideProjecting *projecting)
{
	ExecDropSingleTupleTableSlot(projecting->context->ecxt_scantuple);
	ExecDropSingleTupleTableSlot(projecting->targets->pi_state.resultslot);
	FreeExprContext(projecting->context, true);
}

void
wide_projecting_row(WideProjecting *projecting, WideRowCallback callback, void *arg)
{
	MemoryContext caller = MemoryContextSwitchTo(projecting->context->ecxt_per_tuple_memory);

	CHECK_FOR_INTERRUPTS();
	if (ExecQual(projecting->filter, projecting->context))
		callback(arg, ExecProject(projecting->targets));
	MemoryContextSwitchTo(caller);
	ResetExprContext(projecting->context);
}

void
wide_projection_run_on(const WideProjection *projection, WideCtids *set, Snapshot snapshot,
					   WideRowCallback callback, void *arg)
{
	for (int first = 0, count; (count = wide_ctids_span(set, first)) > 0; first += count)
	{
		Relation rel = table_open(set->items[first].relid, AccessShareLock);
		TupleTableSlot *slot = table_slot_create(rel, NULL);
		WideProjecting projecting = wide_projecting_begin(projection, rel, slot);

		for (int i = first; i < first + count; i++)
			if (table_tuple_fetch_row_version(rel, &set->items[i].place, snapshot, slot))
				wide_projecting_row(&projecting, callback, arg);
		wide_projecting_end(&projecting);
		table_close(rel, NoLock);
	}
}
