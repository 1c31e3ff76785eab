/*
 * accumulator.c
 *	  The running state of one aggregate, fed by rows or by slabs.
 *
 * One value is added as PostgreSQL's own transition function would add it.  A vector
 * is added at once only where that must come to the same, rounding and overflow
 * included, and otherwise a value at a time.  So floats are always summed in order.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "common/int.h"
#include "executor/executor.h"
#include "libpq/pqformat.h"
#include "nodes/nodeFuncs.h"
#include "utils/array.h"
#include "utils/datum.h"
#include "utils/float.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/fdw/plan/vector_test.h"
#include "src/fdw/run/accumulator.h"

/* A slab of integers within this cannot overflow. */
#define MODEST_INTEGER (PG_INT64_MAX / LSM_SLAB_ROWS)

/* avg() of floats fails if their variance overflows, to which those within this add nothing. */
#define MODEST_REAL 1e100

void
wide_accumulator_init(WideAccumulator *accumulator, const Aggref *aggregate, Expr *argument,
					  ScanState *node, MemoryContext context)
{
	*accumulator = (WideAccumulator){.kind = wide_aggregate_kind(aggregate),
									 .partial = DO_AGGSPLIT_SKIPFINAL(aggregate->aggsplit),
									 .context = context};
	accumulator->takes_slabs = wide_aggregate_operand(
		wide_table(node->ss_currentRelation), accumulator->kind, argument, &accumulator->operand);
	if (argument == NULL)
		return;

	accumulator->type = exprType((Node *) argument);
	accumulator->column = wide_plain_column(argument);
	if (accumulator->column == InvalidAttrNumber)
		accumulator->argument = ExecInitExpr(argument, &node->ps);
	if (accumulator->kind == WIDE_EXTREME)
	{
		accumulator->order = palloc0(sizeof(SortSupportData));
		accumulator->order->ssup_cxt = CurrentMemoryContext;
		accumulator->order->ssup_collation = aggregate->inputcollid;
		PrepareSortSupportFromOrderingOp(wide_extreme_operator(aggregate), accumulator->order);
		get_typlenbyval(accumulator->type, &accumulator->typlen, &accumulator->byval);
	}
}

static inline bool
is_real(const WideAccumulator *accumulator)
{
	return accumulator->type == FLOAT8OID || accumulator->type == FLOAT4OID;
}

/* ---- One value ---- */

static Numeric
exact_sum(const WideTally *tally)
{
	Numeric sum = int64_to_numeric(tally->sum);

	return tally->carried ? numeric_add_opt_error(tally->carried, sum, NULL) : sum;
}

/* Moves a sum of bigints into a numeric, to make room for more. */
static pg_noinline void
carry(WideAccumulator *accumulator)
{
	WideTally *tally = &accumulator->tally;
	Numeric total = exact_sum(tally);

	if (tally->carried != NULL)
		pfree(tally->carried);
	tally->carried =
		memcpy(MemoryContextAlloc(accumulator->context, VARSIZE(total)), total, VARSIZE(total));
}

/* Smaller integers are summed as a bigint that wraps around. */
static inline void
add_integer(WideAccumulator *accumulator, int64 value)
{
	WideTally *tally = &accumulator->tally;
	int64 sum;

	if (accumulator->type != INT8OID)
		sum = (int64) ((uint64) tally->sum + (uint64) value);
	else if (unlikely(pg_add_s64_overflow(tally->sum, value, &sum)))
	{
		carry(accumulator);
		sum = value;
	}
	tally->sum = sum;
}

static void
average_real(WideTally *tally, float8 value)
{
	float8 sum = tally->real_sum + value;
	float8 count = (float8) tally->count + 1;

	if (tally->count == 0)
		tally->squares = isfinite(value) ? 0 : get_float8_nan();
	else if (!(fabs(value) < MODEST_REAL && fabs(sum) < MODEST_REAL))
	{
		float8 deviation = value * count - sum;

		tally->squares += deviation * deviation / (count * (count - 1));
		if (isinf(sum) || isinf(tally->squares))
		{
			if (!isinf(tally->real_sum) && !isinf(value))
				float_overflow_error();
			tally->squares = get_float8_nan();
		}
	}
	tally->real_sum = sum;
}

static inline void
add_number(WideAccumulator *accumulator, LsmNumber value)
{
	WideTally *tally = &accumulator->tally;

	if (!is_real(accumulator))
		add_integer(accumulator, value.integer);
	else if (accumulator->kind == WIDE_AVERAGE)
		average_real(tally, value.real);
	else if (tally->count == 0)
		tally->real_sum = value.real;
	else if (accumulator->type == FLOAT4OID)
		tally->real_sum = float4_pl((float4) tally->real_sum, (float4) value.real);
	else
		tally->real_sum = float8_pl(tally->real_sum, value.real);
	tally->count++;
}

/* Of two that are equal, the later is kept. */
static void
add_extreme(WideAccumulator *accumulator, Datum value)
{
	WideTally *tally = &accumulator->tally;

	if (tally->count++ > 0)
	{
		if (ApplySortComparator(tally->extreme, false, value, false, accumulator->order) < 0)
			return;
		if (!accumulator->byval)
			pfree(DatumGetPointer(tally->extreme));
	}

	MemoryContext caller = MemoryContextSwitchTo(accumulator->context);

	tally->extreme = datumCopy(value, accumulator->byval, accumulator->typlen);
	MemoryContextSwitchTo(caller);
}

static inline LsmNumber
number_of(Datum value, Oid type)
{
	switch (type)
	{
		case INT2OID:
			return (LsmNumber){DatumGetInt16(value)};
		case INT4OID:
			return (LsmNumber){DatumGetInt32(value)};
		case FLOAT4OID:
			return (LsmNumber){.real = DatumGetFloat4(value)};
		case FLOAT8OID:
			return (LsmNumber){.real = DatumGetFloat8(value)};
		default:
			return (LsmNumber){DatumGetInt64(value)};
	}
}

static Datum
datum_of(LsmNumber number, Oid type)
{
	if (type == FLOAT4OID)
		return Float4GetDatum((float4) number.real);
	return type == FLOAT8OID ? Float8GetDatum(number.real) : Int64GetDatum(number.integer);
}

void
wide_accumulate_row(WideAccumulator *accumulator, ExprContext *econtext)
{
	Datum value = 0;
	bool isnull = false;

	if (accumulator->column != InvalidAttrNumber)
	{
		value = econtext->ecxt_scantuple->tts_values[accumulator->column - 1];
		isnull = econtext->ecxt_scantuple->tts_isnull[accumulator->column - 1];
	}
	else if (accumulator->argument != NULL)
		value = ExecEvalExpr(accumulator->argument, econtext, &isnull);

	if (isnull)
		return;
	if (accumulator->kind == WIDE_COUNT)
		accumulator->tally.count++;
	else if (accumulator->kind == WIDE_EXTREME)
		add_extreme(accumulator, value);
	else
		add_number(accumulator, number_of(value, accumulator->type));
}

/* ---- Many values.  These return false, having done nothing, to leave it to those above. ---- */

static bool
add_integers(WideAccumulator *accumulator, const LsmNumber *values, int count)
{
	LsmInterval range;

	if (accumulator->type == INT8OID && lsm_numbers_extremes(values, count, false, &range) &&
		(range.least.integer < -MODEST_INTEGER || range.most.integer > MODEST_INTEGER))
		return false;
	add_integer(accumulator, lsm_numbers_sum(values, count));
	accumulator->tally.count += count;
	return true;
}

/* A sum that has overflowed never comes back, so it is enough to look at the last. */
static bool
add_reals(WideAccumulator *accumulator, const LsmNumber *values, int count)
{
	WideTally *tally = &accumulator->tally;
	bool average = accumulator->kind == WIDE_AVERAGE;
	float8 sum = tally->count > 0 || average ? tally->real_sum : -0.0;
	LsmInterval range;

	if (average && !(lsm_numbers_extremes(values, count, true, &range) &&
					 Max(fabs(sum), Max(-range.least.real, range.most.real)) < MODEST_REAL))
		return false;

	if (accumulator->type == FLOAT4OID && !average)
	{
		float4 single = (float4) sum;

		for (int i = 0; i < count; i++)
			single += (float4) values[i].real;
		sum = single;
	}
	else
		for (int i = 0; i < count; i++)
			sum += values[i].real;

	if (!isfinite(sum))
		return false;
	tally->real_sum = sum;
	tally->count += count;
	return true;
}

/* Only zeros can be equal and yet differ, and the last of them is the one to keep. */
static void
add_extremes(WideAccumulator *accumulator, const LsmNumber *values, int count)
{
	Oid type = accumulator->type;
	LsmInterval range;

	if (!lsm_numbers_extremes(values, count, is_real(accumulator), &range))
	{
		for (int i = 0; i < count; i++)
			add_extreme(accumulator, datum_of(values[i], type));
		return;
	}

	LsmNumber extreme = accumulator->order->ssup_reverse ? range.most : range.least;

	if (is_real(accumulator) && extreme.real == 0)
	{
		while (values[count - 1].real != 0)
			count--;
		extreme = values[count - 1];
	}
	add_extreme(accumulator, datum_of(extreme, type));
}

void
wide_accumulate_slab(WideAccumulator *accumulator, WideSlab *slab, const LsmMask *rows, int first,
					 int end)
{
	LsmMask valued = *rows;

	if (accumulator->operand.attnum != InvalidAttrNumber)
		lsm_mask_keep(&valued, wide_slab_valued(slab, accumulator->operand.attnum), true);

	int count = lsm_mask_count(&valued, first, end);

	if (count == 0 || accumulator->kind == WIDE_COUNT)
	{
		accumulator->tally.count += count;
		return;
	}

	const LsmNumber *numbers = wide_slab_numbers(slab, accumulator->operand);
	const LsmNumber *values = numbers + first;
	LsmNumber gathered[LSM_SLAB_ROWS];

	if (count < end - first)
	{
		lsm_numbers_gather(numbers, &valued, first, end, gathered);
		values = gathered;
	}
	if (accumulator->kind == WIDE_EXTREME)
		add_extremes(accumulator, values, count);
	else if (!(is_real(accumulator) ? add_reals : add_integers)(accumulator, values, count))
		for (int i = 0; i < count; i++)
			add_number(accumulator, values[i]);
}

/* ---- Results ---- */

/*
 * As int8_avg_serialize() has it: the count, and then the sum as numeric_send() gives
 * it, but with 32 bits for each of the four numbers before the digits.
 */
static Datum
serialize_bigints(const WideTally *tally)
{
	bytea *sent =
		DatumGetByteaP(DirectFunctionCall1(numeric_send, NumericGetDatum(exact_sum(tally))));
	StringInfoData in = {.data = VARDATA(sent), .len = (int) (VARSIZE(sent) - VARHDRSZ)};
	StringInfoData out;

	pq_begintypsend(&out);
	pq_sendint64(&out, tally->count);
	for (int i = 0; i < 4; i++)
		pq_sendint32(&out, pq_getmsgint(&in, sizeof(int16)));
	pq_sendbytes(&out, in.data + in.cursor, in.len - in.cursor);
	return PointerGetDatum(pq_endtypsend(&out));
}

static Datum
array_of(Datum *values, int count, Oid type)
{
	return PointerGetDatum(
		construct_array(values, count, type, sizeof(int64), FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
}

static Datum
partial_average(const WideAccumulator *accumulator)
{
	const WideTally *tally = &accumulator->tally;
	Datum integers[] = {Int64GetDatum(tally->count), Int64GetDatum(tally->sum)};
	Datum reals[] = {Float8GetDatum((float8) tally->count), Float8GetDatum(tally->real_sum),
					 Float8GetDatum(tally->squares)};

	return is_real(accumulator) ? array_of(reals, lengthof(reals), FLOAT8OID)
								: array_of(integers, lengthof(integers), INT8OID);
}

static Datum
final_average(const WideAccumulator *accumulator)
{
	const WideTally *tally = &accumulator->tally;

	if (is_real(accumulator))
		return Float8GetDatum(tally->real_sum / (float8) tally->count);
	return NumericGetDatum(
		numeric_div_opt_error(exact_sum(tally), int64_to_numeric(tally->count), NULL));
}

static Datum
sum_of(const WideAccumulator *accumulator)
{
	const WideTally *tally = &accumulator->tally;

	if (is_real(accumulator))
		return datum_of((LsmNumber){.real = tally->real_sum}, accumulator->type);
	return accumulator->type == INT8OID ? NumericGetDatum(exact_sum(tally))
										: Int64GetDatum(tally->sum);
}

NullableDatum
wide_accumulator_result(const WideAccumulator *accumulator)
{
	const WideTally *tally = &accumulator->tally;
	bool average = accumulator->kind == WIDE_AVERAGE;

	if (accumulator->kind == WIDE_COUNT)
		return (NullableDatum){Int64GetDatum(tally->count), false};
	if (average && accumulator->partial && accumulator->type != INT8OID)
		return (NullableDatum){partial_average(accumulator), false};
	if (tally->count == 0)
		return (NullableDatum){0, true};
	if (accumulator->kind == WIDE_EXTREME)
		return (NullableDatum){tally->extreme, false};
	if (accumulator->partial && accumulator->type == INT8OID)
		return (NullableDatum){serialize_bigints(tally), false};
	return (NullableDatum){average ? final_average(accumulator) : sum_of(accumulator), false};
}
