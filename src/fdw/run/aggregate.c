/*
 * aggregate.c
 *	  Computing count, sum, min and max in the scan.
 *
 * This spares each row its trip through two executor nodes.  The arithmetic is
 * that of PostgreSQL's own transition functions, on the rows in the same order,
 * so the answers are the same, rounding and overflow included.
 */
#include "postgres.h"

#include "common/int.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/float.h"
#include "utils/numeric.h"
#include "utils/sortsupport.h"

#include "src/compat.h"
#include "src/fdw/run/aggregate.h"

typedef struct Accumulator
{
	WideAggregateKind kind;
	int column;			 /* index of the argument, if that is a column */
	ExprState *argument; /* otherwise */

	int64 count; /* of the values that were not null */
	int64 sum;
	Numeric carried; /* what would have overflowed the sum, or NULL */
	Datum value;	 /* a sum of floats, or the extreme */

	SortSupport order; /* in which the extreme is first */
	int16 typlen;
	bool byval;
} Accumulator;

struct WideAggregator
{
	int count;
	Accumulator accumulators[FLEXIBLE_ARRAY_MEMBER];
};

static void
prepare_extreme(Accumulator *accumulator, const Aggref *aggregate, Form_pg_attribute result)
{
	accumulator->order = palloc0(sizeof(SortSupportData));
	accumulator->order->ssup_cxt = CurrentMemoryContext;
	accumulator->order->ssup_collation = aggregate->inputcollid;
	PrepareSortSupportFromOrderingOp(wide_extreme_operator(aggregate), accumulator->order);
	accumulator->typlen = result->attlen;
	accumulator->byval = result->attbyval;
}

void
wide_aggregator_begin(WideScan *scan)
{
	ScanState *node = &scan->node->ss;
	List *kinds = wide_plan_private(scan->plan, WIDE_PRIVATE_AGGREGATES);
	List *arguments = wide_plan_exprs(scan->plan, WIDE_EXPRS_ARGUMENTS);
	int first = list_length(scan->plan->fdw_scan_tlist) - list_length(kinds);
	int next_argument = 0;
	WideAggregator *aggregator =
		palloc0(offsetof(WideAggregator, accumulators) + list_length(kinds) * sizeof(Accumulator));

	foreach_int(kind, kinds)
	{
		int position = first + aggregator->count;
		Accumulator *accumulator = &aggregator->accumulators[aggregator->count++];

		accumulator->kind = kind;
		if (kind == WIDE_COUNT_ROWS)
			continue;

		Expr *argument = list_nth(arguments, next_argument++);

		if (IsA(argument, Var))
			accumulator->column = ((Var *) argument)->varattno - 1;
		else
			accumulator->argument = ExecInitExpr(argument, &node->ps);
		if (kind == WIDE_EXTREME)
			prepare_extreme(
				accumulator,
				(Aggref *) list_nth_node(TargetEntry, scan->plan->fdw_scan_tlist, position)->expr,
				TupleDescAttr(node->ss_ScanTupleSlot->tts_tupleDescriptor, position));
	}

	/* The filters are for the table's rows, not for the result. */
	scan->filters = node->ps.qual;
	node->ps.qual = NULL;
	scan->slot = ExecInitExtraTupleSlot(node->ps.state, RelationGetDescr(node->ss_currentRelation),
										&TTSOpsVirtual);
	scan->aggregator = aggregator;
}

static Numeric
exact_sum(const Accumulator *accumulator)
{
	Numeric sum = int64_to_numeric(accumulator->sum);

	return accumulator->carried ? numeric_add_opt_error(accumulator->carried, sum, NULL) : sum;
}

/* Moves a sum of bigints into a numeric, to make room for more. */
static pg_noinline void
carry(Accumulator *accumulator, MemoryContext context)
{
	Numeric total = exact_sum(accumulator);

	if (accumulator->carried != NULL)
		pfree(accumulator->carried);
	accumulator->carried =
		memcpy(MemoryContextAlloc(context, VARSIZE(total)), total, VARSIZE(total));
}

static void
keep_extreme(Accumulator *accumulator, Datum value, MemoryContext context)
{
	if (accumulator->count > 0)
	{
		if (ApplySortComparator(accumulator->value, false, value, false, accumulator->order) < 0)
			return;
		if (!accumulator->byval)
			pfree(DatumGetPointer(accumulator->value));
	}

	MemoryContext caller = MemoryContextSwitchTo(context);

	accumulator->value = datumCopy(value, accumulator->byval, accumulator->typlen);
	MemoryContextSwitchTo(caller);
}

/* What must outlive the row goes in context. */
static inline void
accumulate(Accumulator *accumulator, Datum value, MemoryContext context)
{
	int64 sum;

	switch (accumulator->kind)
	{
		case WIDE_SUM_INT2:
			accumulator->sum += DatumGetInt16(value);
			break;
		case WIDE_SUM_INT4:
			accumulator->sum += DatumGetInt32(value);
			break;
		case WIDE_SUM_INT8:
			if (unlikely(pg_add_s64_overflow(accumulator->sum, DatumGetInt64(value), &sum)))
			{
				carry(accumulator, context);
				sum = DatumGetInt64(value);
			}
			accumulator->sum = sum;
			break;
		case WIDE_SUM_FLOAT4:
			if (accumulator->count > 0)
				value = Float4GetDatum(
					float4_pl(DatumGetFloat4(accumulator->value), DatumGetFloat4(value)));
			accumulator->value = value;
			break;
		case WIDE_SUM_FLOAT8:
			if (accumulator->count > 0)
				value = Float8GetDatum(
					float8_pl(DatumGetFloat8(accumulator->value), DatumGetFloat8(value)));
			accumulator->value = value;
			break;
		case WIDE_EXTREME:
			keep_extreme(accumulator, value, context);
			break;
		default:
			break;
	}
	accumulator->count++;
}

static NullableDatum
result_of(const Accumulator *accumulator, int64 rows)
{
	bool empty = accumulator->count == 0;

	switch (accumulator->kind)
	{
		case WIDE_COUNT_ROWS:
			return (NullableDatum){Int64GetDatum(rows), false};
		case WIDE_COUNT:
			return (NullableDatum){Int64GetDatum(accumulator->count), false};
		case WIDE_SUM_INT2:
		case WIDE_SUM_INT4:
			return (NullableDatum){Int64GetDatum(accumulator->sum), empty};
		case WIDE_SUM_INT8:
			return (NullableDatum){NumericGetDatum(exact_sum(accumulator)), empty};
		default:
			return (NullableDatum){accumulator->value, empty};
	}
}

/* Reads the whole scan, and returns how many rows it had. */
static int64
accumulate_all(WideScan *scan)
{
	WideAggregator *aggregator = scan->aggregator;
	Accumulator *end = aggregator->accumulators + aggregator->count;
	ExprContext *econtext = scan->node->ss.ps.ps_ExprContext;
	MemoryContext row_memory = econtext->ecxt_per_tuple_memory;
	TupleTableSlot *row;
	int64 rows = 0;

	for (Accumulator *accumulator = aggregator->accumulators; accumulator < end; accumulator++)
	{
		accumulator->count = accumulator->sum = 0;
		accumulator->carried = NULL;
	}
	for (; (row = wide_scan_next(scan)) != NULL; rows++)
	{
		econtext->ecxt_scantuple = row;
		for (Accumulator *accumulator = aggregator->accumulators; accumulator < end; accumulator++)
		{
			bool isnull;
			Datum value;

			if (accumulator->kind == WIDE_COUNT_ROWS)
				continue;
			if (accumulator->argument != NULL)
				value = ExecEvalExpr(accumulator->argument, econtext, &isnull);
			else
			{
				value = row->tts_values[accumulator->column];
				isnull = row->tts_isnull[accumulator->column];
			}
			if (!isnull)
				accumulate(accumulator, value, scan->ranges_context);
		}
		CHECK_FOR_INTERRUPTS();
		if (!row_memory->isReset)
			MemoryContextReset(row_memory);
	}
	return rows;
}

TupleTableSlot *
wide_aggregator_next(WideScan *scan)
{
	if (scan->started)
		return NULL;

	const WideAggregator *aggregator = scan->aggregator;
	int64 rows = accumulate_all(scan);
	TupleTableSlot *slot = ExecStoreAllNullTuple(scan->node->ss.ss_ScanTupleSlot);
	int first = slot->tts_tupleDescriptor->natts - aggregator->count;

	for (int i = 0; i < aggregator->count; i++)
	{
		NullableDatum result = result_of(&aggregator->accumulators[i], rows);

		slot->tts_values[first + i] = result.value;
		slot->tts_isnull[first + i] = result.isnull;
	}
	return slot;
}
