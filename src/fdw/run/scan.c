/*
 * scan.c
 *	  Executing a scan of a wide table.
 *
 * Most statements read a few rows, so beginning does as little as it can, and
 * what only some scans need is set up when they first need it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "parser/parse_relation.h"

#include "src/compat.h"
#include "src/exec/read.h"
#include "src/fdw/plan/refusal.h"
#include "src/fdw/run/aggregate.h"
#include "src/fdw/run/ctid.h"
#include "src/fdw/run/scan.h"
#include "src/fdw/run/scan_state.h"
#include "src/row/writer.h"
#include "src/types/clock.h"
#include "src/view/keyed/view.h"

/* A scan that reads fewer rows than this has no use for vectors. */
#define ROWS_FOR_SIEVE 16

static void
prepare_values(WideScan *scan)
{
	List *exprs = wide_plan_exprs(scan->plan, WIDE_EXPRS_VALUES);

	scan->nvalues = list_length(exprs);
	scan->values = palloc0(scan->nvalues * (sizeof(NullableDatum) + sizeof(ExprState *)));
	scan->value_exprs = (ExprState **) (scan->values + scan->nvalues);
	foreach_ptr(Expr, expr, exprs)
	{
		int i = foreach_current_index(expr);

		if (IsA(expr, Const))
			scan->values[i] =
				(NullableDatum){((Const *) expr)->constvalue, ((Const *) expr)->constisnull};
		else
			scan->value_exprs[i] = ExecInitExpr(expr, &scan->node->ss.ps);
	}
}

/* Without its view a scan reads the whole table, which has the same rows in another order. */
static void
begin_route(WideScan *scan)
{
	Relation rel = scan->node->ss.ss_currentRelation;

	scan->route = wide_route_begin(rel, scan->spec->view, scan->node->ss.ps.state);
	if (scan->route == NULL && scan->spec->order.promised)
		ereport(
			ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg(
				"could not serialize access due to a concurrent change to the views of wide table \"%s\"",
				RelationGetRelationName(rel)));
}

/* Through an ordinary view, that is the view's owner. */
static Oid
reading_role(const ForeignScanState *node)
{
	Oid role = foreign_scan_role((const ForeignScan *) node->ss.ps.plan, node->ss.ps.state);

	return OidIsValid(role) ? role : GetUserId();
}

static void
begin_scan(ForeignScanState *node, int eflags)
{
	const ForeignScan *plan = (const ForeignScan *) node->ss.ps.plan;
	List *refusal = wide_plan_private(plan, WIDE_PRIVATE_REFUSAL);
	EState *estate = node->ss.ps.state;
	Relation rel = node->ss.ss_currentRelation;

	if (refusal != NIL)
		wide_refuse(refusal);

	WideScan *scan = palloc0(sizeof(WideScan));

	node->fdw_state = scan;
	scan->node = node;
	scan->plan = plan;
	scan->spec = wide_plan_spec(plan);
	scan->slot = node->ss.ss_ScanTupleSlot;
	prepare_values(scan);
	if (plan->fdw_scan_tlist != NIL || scan->spec->distinct_keys > 0)
	{
		/* The filters are for the table's rows, not for what the scan makes of them. */
		scan->filters = node->ss.ps.qual;
		node->ss.ps.qual = NULL;
	}
	if (plan->fdw_scan_tlist != NIL)
		wide_aggregator_begin(scan);
	if (eflags & EXEC_FLAG_EXPLAIN_ONLY)
		return;

	wide_check_readable(rel, reading_role(node), estate->es_snapshot);
	if (OidIsValid(scan->spec->view))
		begin_route(scan);

	/* Workers cannot see rows that this backend has yet to write, nor ask it the time. */
	if (estate->es_plannedstmt->parallelModeNeeded && !IsParallelWorker())
	{
		wide_drain_before(estate->es_snapshot->curcid);
		wide_now();
	}

	/* An EvalPlanQual recheck is handed rows that are locked already. */
	if (estate->es_epq_active != NULL)
		return;
	if (scan->spec->command != CMD_SELECT)
		wide_target_begin(scan);
	if (scan->spec->row_ids)
	{
		scan->row_ids =
			wide_row_ids_begin(estate, plan->scan.scanrelid, scan->spec->ctid != WIDE_CTID_UNREAD);
		wide_row_ids_cover(scan->row_ids, wide_table(rel),
						   wide_plan_private(plan, WIDE_PRIVATE_COLUMNS));
	}
}

static Bitmapset *
add_columns(Bitmapset *columns, const WideScan *scan, WidePrivateSlot slot)
{
	foreach_int(attnum, wide_plan_private(scan->plan, slot))
		columns = bms_add_member(columns, attnum);
	return columns;
}

static void
close_cursor(WideScan *scan)
{
	if (!scan->open)
		return;
	wide_cursor_add_stats(&scan->cursor, &scan->stats);
	wide_cursor_end(&scan->cursor);
	scan->open = false;
}

static bool
needs_records(const WideScan *scan)
{
	return scan->locker != NULL || scan->row_ids != NULL || scan->spec->ctid != WIDE_CTID_UNREAD ||
		   scan->spec->distinct_keys > 0;
}

/* Most ranges are exact, and then the columns that they are on need not be decoded. */
static void
open_cursor(WideScan *scan, bool for_recheck)
{
	const WideScanSpec *spec = scan->spec;
	EState *estate = scan->node->ss.ps.state;
	MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);
	Relation rel = scan->node->ss.ss_currentRelation;
	TupleTableSlot *slot = scan->slot;
	WideReadOptions options = {
		.columns = add_columns(NULL, scan, WIDE_PRIVATE_COLUMNS),
		.reverse = spec->order.reverse,
		.rows_only =
			spec->order.partitions != WIDE_MERGED && scan->route == NULL && !needs_records(scan),
		.lone_statics = spec->whole_partitions && scan->route == NULL &&
						wide_plan_exprs(scan->plan, WIDE_EXPRS_CLUSTERING_QUALS) == NIL,
	};

	close_cursor(scan);
	if (for_recheck)
		options.columns =
			add_columns(bms_copy(options.columns), scan, WIDE_PRIVATE_RECHECK_COLUMNS);
	if (scan->route != NULL)
	{
		rel = scan->route->view;
		slot = ExecInitExtraTupleSlot(estate, RelationGetDescr(rel), &TTSOpsVirtual);
		options.columns = wide_route_project(scan->route, options.columns, needs_records(scan),
											 estate->es_snapshot);
	}
	wide_cursor_begin(&scan->cursor, rel, estate->es_snapshot, &options, slot);
	scan->open = true;
	scan->can_recheck = for_recheck;
	MemoryContextSwitchTo(caller);
}

static WideRanges
compute_ranges(WideScan *scan)
{
	Relation rel = scan->route != NULL ? scan->route->view : scan->node->ss.ss_currentRelation;

	if (OidIsValid(scan->spec->view) && scan->route == NULL)
		return wide_whole_table();
	for (int i = 0; i < scan->nvalues; i++)
		if (scan->value_exprs[i] != NULL)
			scan->values[i].value = ExecEvalExpr(
				scan->value_exprs[i], scan->node->ss.ps.ps_ExprContext, &scan->values[i].isnull);
	if (scan->spec->ctid >= WIDE_CTID_EQUAL)
		return wide_ctid_ranges(rel, scan->values[0], scan->spec->ctid == WIDE_CTID_ANY);
	return wide_ranges(scan->spec, wide_table(rel), scan->values);
}

/* Slabs are read forward, from one reader, and have no records. */
static void
unset_sieve(WideScan *scan)
{
	const WideReadOptions *options = &scan->cursor.options;

	if (scan->sifting)
		wide_reader_demand(scan->cursor.first.reader, NULL, 0);
	scan->sifting = false;
	scan->until_sieve = 0;
	if (!options->rows_only || options->reverse)
		return;
	if (scan->takes_slabs)
		scan->until_sieve = scan->ranges.exact ? 1 : 0;
	else if (scan->plan->scan.plan.qual != NIL)
		scan->until_sieve = ROWS_FOR_SIEVE;
}

static pg_noinline void
set_sieve(WideScan *scan)
{
	if (scan->sieve == NULL)
		scan->sieve = wide_sieve_create(&scan->node->ss);
	scan->sifting = scan->takes_slabs || scan->sieve->meshes != NIL;
	wide_sieve_set(scan->sieve, scan->cursor.first.reader);
}

void
wide_scan_start(WideScan *scan)
{
	if (scan->ranges_context == NULL)
		scan->ranges_context = AllocSetContextCreate(scan->node->ss.ps.state->es_query_cxt,
													 "wide ranges", ALLOCSET_DEFAULT_SIZES);
	else
		MemoryContextReset(scan->ranges_context);

	MemoryContext caller = MemoryContextSwitchTo(scan->ranges_context);

	scan->ranges = compute_ranges(scan);
	if (!scan->open || (!scan->ranges.exact && !scan->can_recheck))
		open_cursor(scan, !scan->ranges.exact);

	unset_sieve(scan);

	/* A parallel scan starts on nothing, and then takes slices. */
	wide_cursor_start(&scan->cursor, scan->shared != NULL ? (WideRanges){0} : scan->ranges,
					  scan->spec->order.partitions == WIDE_MERGED);
	MemoryContextSwitchTo(caller);

	scan->started = true;
	scan->plain =
		scan->ranges.exact && scan->route == NULL && scan->filters == NULL && !needs_records(scan);
}

bool
wide_scan_recheck(WideScan *scan, TupleTableSlot *row)
{
	if (scan->pushed == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(scan->node->ss.ps.state->es_query_cxt);

		scan->pushed =
			ExecInitQual(list_concat_copy(wide_plan_exprs(scan->plan, WIDE_EXPRS_PARTITION_QUALS),
										  wide_plan_exprs(scan->plan, WIDE_EXPRS_CLUSTERING_QUALS)),
						 &scan->node->ss.ps);
		MemoryContextSwitchTo(caller);
	}
	return wide_scan_check(scan, scan->pushed, row);
}

static const LsmRecord *
last_record(const WideScan *scan)
{
	return wide_reader_record(scan->route != NULL ? scan->route->lookup
												  : scan->cursor.giver->reader);
}

WideKey
wide_scan_key(const WideScan *scan)
{
	return wide_record_key(last_record(scan));
}

/* What becomes of a row of the cursor, where it needs more than handing on. */
static TupleTableSlot *
admit(WideScan *scan, TupleTableSlot *row)
{
	if (scan->route != NULL && (row = wide_route_row(scan->route, row)) == NULL)
		return NULL;
	if (!scan->ranges.exact && !wide_scan_recheck(scan, row))
	{
		InstrCountFiltered2(scan->node, 1);
		return NULL;
	}

	row->tts_tableOid = RelationGetRelid(scan->node->ss.ss_currentRelation);
	if (scan->spec->ctid != WIDE_CTID_UNREAD)
		wide_ctid(scan->node->ss.ss_currentRelation, last_record(scan), &row->tts_tid);
	if (!wide_scan_check(scan, scan->filters, row))
	{
		InstrCountFiltered1(scan->node, 1);
		return NULL;
	}
	if (scan->spec->distinct_keys > 0)
		wide_cursor_pass(&scan->cursor, scan->spec->distinct_keys);
	if (scan->row_ids != NULL)
		wide_row_id(scan->row_ids, wide_scan_key(scan), &row->tts_tid);
	return scan->locker != NULL ? wide_target_lock(scan, row) : row;
}

TupleTableSlot *
wide_scan_admit(WideScan *scan, TupleTableSlot *row)
{
	return scan->plain ? row : admit(scan, row);
}

TupleTableSlot *
wide_scan_read(WideScan *scan)
{
	TupleTableSlot *row;

	while (unlikely((row = wide_cursor_next(&scan->cursor)) == NULL))
		if (scan->shared == NULL || !wide_take_slice(scan))
			return NULL;
	if (unlikely(scan->until_sieve > 0) && --scan->until_sieve == 0)
		set_sieve(scan);
	return row;
}

bool
wide_scan_sift(WideScan *scan)
{
	WideSieve *sieve = scan->sieve;

	if (!scan->sifting || TTS_EMPTY(scan->slot) ||
		!wide_sieve_take(sieve, scan->cursor.first.reader, scan->slot))
		return false;

	int count = sieve->slab.rows.count;

	InstrCountFiltered1(scan->node, count - lsm_mask_count(&sieve->passed, 0, count));
	return true;
}

/* Rows that the sieve keeps go on to meet all the filters, as any others do. */
TupleTableSlot *
wide_scan_next(WideScan *scan)
{
	if (unlikely(!scan->started))
		wide_scan_start(scan);
	for (;;)
	{
		if (wide_scan_sift(scan))
			wide_reader_keep(scan->cursor.first.reader, &scan->sieve->passed);

		TupleTableSlot *row = wide_scan_read(scan);

		if (row == NULL || (row = wide_scan_admit(scan, row)) != NULL)
			return row;
		CHECK_FOR_INTERRUPTS();
		ResetExprContext(scan->node->ss.ps.ps_ExprContext);
	}
}

static TupleTableSlot *
iterate_scan(ForeignScanState *node)
{
	WideScan *scan = node->fdw_state;
	TupleTableSlot *row =
		scan->aggregator != NULL ? wide_aggregator_next(scan) : wide_scan_next(scan);

	return row != NULL ? row : ExecClearTuple(node->ss.ss_ScanTupleSlot);
}

/* EvalPlanQual hands back a row that was not locked as a copy, with no system columns. */
static bool
restore_system_columns(ForeignScanState *node, TupleTableSlot *row)
{
	const WideScan *scan = node->fdw_state;
	Relation rel = node->ss.ss_currentRelation;
	MemoryContext caller = MemoryContextSwitchTo(node->ss.ps.ps_ExprContext->ecxt_per_tuple_memory);

	row->tts_tableOid = RelationGetRelid(rel);
	if (scan->spec->ctid != WIDE_CTID_UNREAD && !scan->spec->row_ids && !TTS_EMPTY(row))
		wide_find_ctid(rel, node->ss.ps.state->es_snapshot, row);
	MemoryContextSwitchTo(caller);
	return true;
}

static void
rescan(ForeignScanState *node)
{
	WideScan *scan = node->fdw_state;

	scan->started = false;
}

LsmScanStats
wide_scan_stats(const ForeignScanState *node)
{
	const WideScan *scan = node->fdw_state;
	LsmScanStats stats = scan->stats;

	if (scan->open)
		wide_cursor_add_stats(&scan->cursor, &stats);
	return stats;
}

static void
end_scan(ForeignScanState *node)
{
	WideScan *scan = node->fdw_state;

	close_cursor(scan);
	if (scan->route != NULL)
		wide_route_end(scan->route);
	if (scan->locker != NULL)
		wide_locker_end(scan->locker);
	if (scan->row_ids != NULL)
		wide_row_ids_end(scan->row_ids);

	if (!(IsParallelWorker() && node->ss.ps.plan->parallel_aware))
		wide_warn_of_tombstones(node->ss.ss_currentRelation, scan->stats.tombstones);
}

void
wide_add_scan_routines(FdwRoutine *routine)
{
	routine->BeginForeignScan = begin_scan;
	routine->IterateForeignScan = iterate_scan;
	routine->ReScanForeignScan = rescan;
	routine->RecheckForeignScan = restore_system_columns;
	routine->EndForeignScan = end_scan;
	routine->GetForeignRowMarkType = wide_row_mark_type;
	routine->RefetchForeignRow = wide_refetch_row;
	wide_add_parallel_routines(routine);
}
