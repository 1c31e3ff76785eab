/*
 * choice.c
 *	  The values of one key column that some tests allow.
 *
 * No field is a prefix of another, so the strings that start with a field are
 * the keys that have that value, whatever columns follow.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "lib/qunique.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/range/bound.h"
#include "src/range/choice.h"

static const WideChoice nothing = {.listed = true};

static LsmSlice
take_bytes(StringInfo scratch)
{
	return wide_bytes_concat((LsmSlice){(uint8 *) scratch->data, scratch->len}, (LsmSlice){0});
}

static LsmSlice
make_field(const WideKeyColumn *column, Datum value, StringInfo scratch)
{
	resetStringInfo(scratch);
	wide_key_append(scratch, column, value);
	return take_bytes(scratch);
}

static int
compare_values(const void *a, const void *b)
{
	return wide_bytes_compare(((const WideValue *) a)->field, ((const WideValue *) b)->field);
}

/* The column's values that equal any of some, which are of the term's type. */
static WideChoice
choose_equal(const WideTerm *term, const WideKeyColumn *column, const Datum *datums,
			 const bool *nulls, int count, StringInfo scratch, bool *exact)
{
	int twins = wide_bound_may_have_twin(column, term->type) ? 2 : 1;
	WideValue *values = palloc_extended((Size) count * twins * sizeof(WideValue), MCXT_ALLOC_HUGE);
	int nvalues = 0;

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (nulls[i])
			continue;

		WideBound bound = wide_bound(column, term->type, datums[i]);

		if (bound.blurred)
		{
			values[nvalues++] = (WideValue){make_field(column, bound.twin, scratch), bound.twin};
			*exact = false;
		}
		else if (bound.side != 0 || wide_key_value_size(column, bound.value) > LSM_MAX_KEY_SIZE)
			continue;
		values[nvalues++] = (WideValue){make_field(column, bound.value, scratch), bound.value};
	}
	if (nvalues > 1)
	{
		qsort(values, nvalues, sizeof(WideValue), compare_values);
		nvalues = (int) qunique(values, nvalues, sizeof(WideValue), compare_values);
	}
	return (WideChoice){.listed = true, .nvalues = nvalues, .values = values};
}

static WideChoice
choose_any(const WideTerm *term, const WideKeyColumn *column, Datum value, StringInfo scratch,
		   bool *exact)
{
	ArrayType *array = DatumGetArrayTypeP(value);
	int16 typlen;
	bool byval;
	char align;
	Datum *datums;
	bool *nulls;
	int count;

	get_typlenbyvalalign(ARR_ELEMTYPE(array), &typlen, &byval, &align);
	deconstruct_array(array, ARR_ELEMTYPE(array), typlen, byval, align, &datums, &nulls, &count);
	return choose_equal(term, column, datums, nulls, count, scratch, exact);
}

static WideChoice
choose_side(const WideTerm *term, const WideKeyColumn *column, Datum value, StringInfo scratch,
			bool *exact)
{
	WideBound bound = wide_bound(column, term->type, value);
	bool above = term->strategy > BTEqualStrategyNumber;
	bool inclusive = term->strategy == BTLessEqualStrategyNumber ||
					 term->strategy == BTGreaterEqualStrategyNumber;

	if (bound.blurred)
	{
		bound.value = above ? bound.earliest : bound.latest;
		inclusive = true;
		*exact = false;
	}
	else if (bound.side != 0)
		inclusive = (bound.side > 0) == above;

	WideSpan equal = wide_span_of_prefix(make_field(column, bound.value, scratch));

	if (above == column->descending)
		return (WideChoice){.span.upper = inclusive ? equal.upper : equal.lower};
	if (!inclusive && equal.upper.data == NULL)
		return nothing;
	return (WideChoice){.span.lower = inclusive ? equal.lower : equal.upper};
}

static WideChoice
choose_prefix(const WideKeyColumn *column, Datum prefix, StringInfo scratch)
{
	resetStringInfo(scratch);
	wide_key_append_prefix(scratch, column, prefix);
	return (WideChoice){.span = wide_span_of_prefix(take_bytes(scratch))};
}

/* In every server encoding, a byte that looks like a wildcard is one. */
static WideChoice
choose_like(const WideTerm *term, const WideKeyColumn *column, Datum value, StringInfo scratch,
			bool *exact)
{
	const bytea *pattern = DatumGetByteaPP(value);
	const char *at = VARDATA_ANY(pattern);
	const char *end = at + VARSIZE_ANY_EXHDR(pattern);
	bytea *literal = palloc(VARHDRSZ + (end - at));
	Size len = 0;

	while (at < end && *at != '%' && *at != '_')
	{
		/* LIKE itself will complain of an escape at the end. */
		if (*at == '\\' && at + 1 == end)
			break;
		at += *at == '\\';
		VARDATA(literal)[len++] = *at++;
	}
	SET_VARSIZE(literal, VARHDRSZ + len);

	Datum prefix = PointerGetDatum(literal);

	if (at == end)
		return choose_equal(term, column, &prefix, &(bool){false}, 1, scratch, exact);
	while (at < end && *at == '%')
		at++;
	if (at < end)
		*exact = false;
	return choose_prefix(column, prefix, scratch);
}

WideChoice
wide_choice(const WideTerm *term, const WideKeyColumn *column, NullableDatum value,
			StringInfo scratch, bool *exact)
{
	if (value.isnull)
		return nothing;
	if (term->kind == WIDE_TERM_ANY)
		return choose_any(term, column, value.value, scratch, exact);
	if (term->kind == WIDE_TERM_LIKE)
		return choose_like(term, column, value.value, scratch, exact);
	if (term->kind == WIDE_TERM_STARTS_WITH)
		return choose_prefix(column, value.value, scratch);
	if (term->strategy == BTEqualStrategyNumber)
		return choose_equal(term, column, &value.value, &value.isnull, 1, scratch, exact);
	return choose_side(term, column, value.value, scratch, exact);
}

/* How many of the listed values lie before some bytes. */
static int
count_before(const WideChoice *list, LsmSlice bytes)
{
	int low = 0;
	int high = list->nvalues;

	while (low < high)
	{
		int middle = low + (high - low) / 2;

		if (wide_bytes_compare(list->values[middle].field, bytes) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static WideChoice
trim_list(const WideChoice *list, WideSpan span)
{
	int first = count_before(list, span.lower);
	int end = span.upper.data != NULL ? count_before(list, span.upper) : list->nvalues;

	if (first >= end)
		return nothing;
	return (WideChoice){.listed = true, .nvalues = end - first, .values = list->values + first};
}

static WideChoice
intersect_lists(const WideChoice *shorter, const WideChoice *longer)
{
	WideValue *values = palloc_extended(shorter->nvalues * sizeof(WideValue), MCXT_ALLOC_HUGE);
	int nvalues = 0;

	for (int i = 0; i < shorter->nvalues; i++)
		if (bsearch(&shorter->values[i], longer->values, longer->nvalues, sizeof(WideValue),
					compare_values) != NULL)
			values[nvalues++] = shorter->values[i];
	return (WideChoice){.listed = true, .nvalues = nvalues, .values = values};
}

WideChoice
wide_choice_intersect(const WideChoice *a, const WideChoice *b)
{
	if (wide_choice_is_open(a))
		return *b;
	if (a->listed && b->listed)
		return a->nvalues < b->nvalues ? intersect_lists(a, b) : intersect_lists(b, a);
	if (a->listed)
		return trim_list(a, b->span);
	if (b->listed)
		return trim_list(b, a->span);
	return (WideChoice){.span = wide_span_intersect(a->span, b->span)};
}
