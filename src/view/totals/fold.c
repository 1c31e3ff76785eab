/*
 * fold.c
 *	  The state of one aggregate in one group, which values can join and leave.
 *
 * Totals are exact, so that a value that leaves takes all of itself away.  That of
 * floats is a numeric.  What subtraction cannot undo is counted in a census: NaNs,
 * infinities, and each scale of numeric, since a sum shows as many digits as the
 * longest of its terms.  The greatest scale is left out, being the total's own and that
 * of all the terms that are not counted.  So most groups have no census.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/view/totals/fold.h"

struct WideSumRules
{
	Oid input_type;
	Oid total_type;
	PGFunction plus;
	PGFunction minus;
};

static const WideSumRules sum_rules[] = {
	{INT2OID, INT8OID, int8pl, int8mi},
	{INT4OID, INT8OID, int8pl, int8mi},
	{INT8OID, NUMERICOID, numeric_add, numeric_sub},
	{NUMERICOID, NUMERICOID, numeric_add, numeric_sub},
	{FLOAT4OID, NUMERICOID, numeric_add, numeric_sub},
	{FLOAT8OID, NUMERICOID, numeric_add, numeric_sub},
	{MONEYOID, MONEYOID, cash_pl, cash_mi},
	{INTERVALOID, INTERVALOID, interval_pl, interval_mi},
};

/* The sorts of value in a census.  From 0 up, a sort is a numeric's scale. */
enum
{
	SORT_NAN = -4,
	SORT_INFINITY,
	SORT_MINUS_INFINITY,
	SORT_UNCOUNTED
};

/* A census is a bytea of these, in ascending order of sort, and of none that has no value. */
typedef struct Entry
{
	int64 sort;
	int64 count;
} Entry;

void
wide_fold_define(WideFold *aggregate, const Aggref *call, Oid *state_types)
{
	Oid order;

	*aggregate = (WideFold){.kind = wide_fold_kind(call, &order), .collation = call->inputcollid};
	for (int i = 0; i < WIDE_STATE_SIZE; i++)
		state_types[i] = INT8OID;
	if (aggregate->kind == WIDE_FOLD_COUNT)
		return;

	aggregate->input_type = getBaseType(linitial_oid(call->aggargtypes));
	if (aggregate->kind == WIDE_FOLD_EXTREME)
	{
		fmgr_info(get_opcode(order), &aggregate->precedes);
		state_types[WIDE_STATE_VALUE] = aggregate->input_type;
		return;
	}
	for (size_t i = 0; i < lengthof(sum_rules); i++)
		if (sum_rules[i].input_type == aggregate->input_type)
			aggregate->sum = &sum_rules[i];
	if (aggregate->sum == NULL)
		elog(ERROR, "cannot add up values of type %u", aggregate->input_type);
	state_types[WIDE_STATE_VALUE] = aggregate->sum->total_type;
	state_types[WIDE_STATE_NOTE] = BYTEAOID;
}

static NullableDatum
present(Datum value)
{
	return (NullableDatum){value, false};
}

static int64
number_in(NullableDatum field)
{
	return field.isnull ? 0 : DatumGetInt64(field.value);
}

/* ---- The census ---- */

static int
census_size(NullableDatum census)
{
	return census.isnull ? 0
						 : (int) (VARSIZE_ANY_EXHDR(DatumGetPointer(census.value)) / sizeof(Entry));
}

static Entry
census_entry(NullableDatum census, int index)
{
	Entry entry;

	memcpy(&entry, VARDATA_ANY(DatumGetPointer(census.value)) + index * sizeof(Entry),
		   sizeof(Entry));
	return entry;
}

static NullableDatum
census_with(NullableDatum census, Entry change)
{
	int size = census_size(census);
	bytea *result = palloc(VARHDRSZ + (size + 1) * sizeof(Entry));
	char *at = VARDATA(result);
	int next = 0;

	for (; next < size && census_entry(census, next).sort < change.sort; next++)
		at = (char *) memcpy(at, (Entry[]){census_entry(census, next)}, sizeof(Entry)) +
			 sizeof(Entry);
	if (next < size && census_entry(census, next).sort == change.sort)
		change.count += census_entry(census, next++).count;
	if (change.count != 0)
		at = (char *) memcpy(at, &change, sizeof(Entry)) + sizeof(Entry);
	for (; next < size; next++)
		at = (char *) memcpy(at, (Entry[]){census_entry(census, next)}, sizeof(Entry)) +
			 sizeof(Entry);
	SET_VARSIZE(result, at - (char *) result);
	return (NullableDatum){PointerGetDatum(result), at == VARDATA(result)};
}

/* What the values that are not finite add up to, as text; or NULL if there is none. */
static const char *
unbounded_total(NullableDatum census)
{
	int64 first = census_size(census) > 0 ? census_entry(census, 0).sort : SORT_UNCOUNTED;

	if (first == SORT_NAN || (first == SORT_INFINITY && census_size(census) > 1 &&
							  census_entry(census, 1).sort == SORT_MINUS_INFINITY))
		return "NaN";
	if (first == SORT_INFINITY)
		return "Infinity";
	return first == SORT_MINUS_INFINITY ? "-Infinity" : NULL;
}

/* ---- Totals ---- */

static Datum
parse_as(Oid type, const char *text)
{
	Oid function;
	Oid parameter;

	getTypeInputInfo(type, &function, &parameter);
	return OidInputFunctionCall(function, unconstify(char *, text), parameter, -1);
}

/* The shortest decimal that reads back as the float. */
static Datum
decimal_of(float8 value)
{
	char text[DOUBLE_SHORTEST_DECIMAL_LEN];

	double_to_shortest_decimal_buf(value, text);
	return DirectFunctionCall3(numeric_in, CStringGetDatum(text), InvalidOid, Int32GetDatum(-1));
}

/* A value in the type of its total. */
static Datum
term_of(Oid type, Datum value)
{
	switch (type)
	{
		case INT2OID:
			return Int64GetDatum(DatumGetInt16(value));
		case INT4OID:
			return Int64GetDatum(DatumGetInt32(value));
		case INT8OID:
			return NumericGetDatum(int64_to_numeric(DatumGetInt64(value)));
		case FLOAT4OID:
			return decimal_of(DatumGetFloat4(value));
		case FLOAT8OID:
			return decimal_of(DatumGetFloat8(value));
		default:
			return value;
	}
}

static int
scale_of(Datum numeric)
{
	return DatumGetInt32(DirectFunctionCall1(numeric_scale, numeric));
}

static int
sort_of(const WideSumRules *rules, Datum term)
{
	if (rules->total_type == INTERVALOID && INTERVAL_IS_NOEND(DatumGetIntervalP(term)))
		return SORT_INFINITY;
	if (rules->total_type == INTERVALOID && INTERVAL_IS_NOBEGIN(DatumGetIntervalP(term)))
		return SORT_MINUS_INFINITY;
	if (rules->total_type != NUMERICOID)
		return SORT_UNCOUNTED;
	if (numeric_is_nan(DatumGetNumeric(term)))
		return SORT_NAN;
	if (numeric_is_inf(DatumGetNumeric(term)))
		return DatumGetFloat8(DirectFunctionCall1(numeric_float8, term)) > 0 ? SORT_INFINITY
																			 : SORT_MINUS_INFINITY;
	return rules->input_type == NUMERICOID ? scale_of(term) : SORT_UNCOUNTED;
}

/* Counts a term among so many others, and returns the greatest scale that any now has. */
static int
count_scale(NullableDatum *census, int64 others, int greatest, Entry term)
{
	if (term.sort == greatest && census->isnull)
		return greatest;
	for (int i = 0; i < census_size(*census); i++)
		others -= census_entry(*census, i).count;
	*census = census_with(census_with(*census, (Entry){greatest, others}), term);

	Entry last = census->isnull ? (Entry){0} : census_entry(*census, census_size(*census) - 1);

	if (last.sort < 0)
		return 0;
	*census = census_with(*census, (Entry){last.sort, -last.count});
	return (int) last.sort;
}

/* A term that leaves takes its digits along, though they would be zeros. */
static void
add_term(const WideSumRules *rules, NullableDatum *state, Datum value, int sign)
{
	NullableDatum *total = &state[WIDE_STATE_VALUE];
	NullableDatum *census = &state[WIDE_STATE_NOTE];
	Datum term = term_of(rules->input_type, value);
	int sort = sort_of(rules, term);
	int scale = -1;

	if (total->isnull)
		*total = present(parse_as(rules->total_type, "0"));
	if (rules->input_type == NUMERICOID)
		scale = count_scale(census, number_in(state[WIDE_STATE_COUNT]) - sign,
							scale_of(total->value), (Entry){sort, sign});
	else if (sort != SORT_UNCOUNTED)
		*census = census_with(*census, (Entry){sort, sign});
	if (sort < SORT_UNCOUNTED)
		return;

	total->value = DirectFunctionCall2(sign > 0 ? rules->plus : rules->minus, total->value, term);
	if (rules->input_type == FLOAT4OID || rules->input_type == FLOAT8OID)
		total->value = DirectFunctionCall1(numeric_trim_scale, total->value);
	else if (scale >= 0 && scale != scale_of(total->value))
		total->value = DirectFunctionCall2(numeric_round, total->value, Int32GetDatum(scale));
}

static Datum
total_result(const WideFold *aggregate, const NullableDatum *state)
{
	Oid type = aggregate->input_type;
	const char *unbounded = unbounded_total(state[WIDE_STATE_NOTE]);
	Datum total =
		unbounded ? parse_as(aggregate->sum->total_type, unbounded) : state[WIDE_STATE_VALUE].value;
	int64 count = number_in(state[WIDE_STATE_COUNT]);

	if (aggregate->kind == WIDE_FOLD_SUM)
	{
		if (type == FLOAT4OID)
			return DirectFunctionCall1(numeric_float4, total);
		return type == FLOAT8OID ? DirectFunctionCall1(numeric_float8, total) : total;
	}
	if (type == FLOAT4OID || type == FLOAT8OID)
		return Float8GetDatum(DatumGetFloat8(DirectFunctionCall1(numeric_float8, total)) /
							  (float8) count);
	if (type == INTERVALOID)
		return DirectFunctionCall2(interval_div, total, Float8GetDatum((float8) count));
	if (aggregate->sum->total_type == INT8OID)
		total = NumericGetDatum(int64_to_numeric(DatumGetInt64(total)));
	return DirectFunctionCall2(numeric_div, total, NumericGetDatum(int64_to_numeric(count)));
}

/* ---- Extremes ---- */

static bool
precedes(WideFold *aggregate, Datum a, Datum b)
{
	return DatumGetBool(FunctionCall2Coll(&aggregate->precedes, aggregate->collation, a, b));
}

static void
weigh(WideFold *aggregate, NullableDatum *state, Datum value, int sign)
{
	NullableDatum *extreme = &state[WIDE_STATE_VALUE];
	int64 ties = number_in(state[WIDE_STATE_NOTE]);

	if (extreme->isnull || precedes(aggregate, value, extreme->value))
	{
		*extreme = present(value);
		ties = 0;
	}
	else if (precedes(aggregate, extreme->value, value))
		return;
	state[WIDE_STATE_NOTE] = present(Int64GetDatum(ties + sign));
}

/* ---- Any aggregate ---- */

void
wide_fold(WideFold *aggregate, NullableDatum *state, Datum value, int sign)
{
	int64 count = number_in(state[WIDE_STATE_COUNT]) + sign;

	if (count == 0)
	{
		for (int i = 0; i < WIDE_STATE_SIZE; i++)
			state[i].isnull = true;
		return;
	}
	state[WIDE_STATE_COUNT] = present(Int64GetDatum(count));
	if (aggregate->kind == WIDE_FOLD_EXTREME)
		weigh(aggregate, state, value, sign);
	else if (aggregate->kind != WIDE_FOLD_COUNT)
		add_term(aggregate->sum, state, value, sign);
}

bool
wide_state_is_known(const WideFold *aggregate, const NullableDatum *state)
{
	int64 count = number_in(state[WIDE_STATE_COUNT]);

	if (aggregate->kind == WIDE_FOLD_EXTREME && count > 0)
		return number_in(state[WIDE_STATE_NOTE]) > 0;
	return count >= 0;
}

NullableDatum
wide_state_result(const WideFold *aggregate, const NullableDatum *state)
{
	if (aggregate->kind == WIDE_FOLD_COUNT)
		return present(Int64GetDatum(number_in(state[WIDE_STATE_COUNT])));
	if (aggregate->kind == WIDE_FOLD_EXTREME || state[WIDE_STATE_COUNT].isnull)
		return state[WIDE_STATE_VALUE];
	return present(total_result(aggregate, state));
}
