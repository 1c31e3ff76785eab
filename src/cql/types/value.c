/*
 * value.c
 *	  Making, comparing and copying values.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "port/pg_bswap.h"
#include "utils/fmgrprotos.h"

#include "src/cql/types/value.h"
#include "src/types/timeuuid.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

const CqlValue cql_unset = {0};

const CqlValue *
cql_new_value(CqlValue value)
{
	CqlValue *copy = palloc(sizeof(CqlValue));

	*copy = value;
	return copy;
}

const CqlValue *
cql_text_value(const char *text)
{
	return cql_value(.bytes = text, .length = (int) strlen(text));
}

const CqlValue **
cql_new_items(int count)
{
	return (const CqlValue **) palloc0(sizeof(CqlValue *) * count);
}

/* The version; then the time of a version 1 uuid, or else the first half; then the second. */
void
cql_uuid_rank(const char *uuid, char *rank)
{
	rank[0] = (char) ((uint8) uuid[6] >> 4);
	memcpy(rank + 1, uuid, UUID_LEN);
	if (rank[0] == 1)
	{
		uint64 ticks = pg_hton64(wide_timeuuid_rank((const pg_uuid_t *) uuid).ticks);

		memcpy(rank + 1, &ticks, sizeof(ticks));
	}
}

static int
compare_uuids(const char *a, const char *b)
{
	char ranks[2][CQL_UUID_RANK_SIZE];

	cql_uuid_rank(a, ranks[0]);
	cql_uuid_rank(b, ranks[1]);
	return memcmp(ranks[0], ranks[1], CQL_UUID_RANK_SIZE);
}

static int
compare_timeuuids(const char *a, const char *b)
{
	WideTimeuuidRank x = wide_timeuuid_rank((const pg_uuid_t *) a);
	WideTimeuuidRank y = wide_timeuuid_rank((const pg_uuid_t *) b);

	return x.ticks != y.ticks ? ORDER(x.ticks, y.ticks) : ORDER(x.rest, y.rest);
}

/* As Java does: -0.0 is below 0.0, and NaN above everything. */
static int
compare_reals(double a, double b)
{
	if (isnan(a) || isnan(b))
		return ORDER(isnan(a) != 0, isnan(b) != 0);
	return a != b ? ORDER(a, b) : ORDER(signbit(a) == 0, signbit(b) == 0);
}

/* Only their equality means anything. */
static int
compare_durations(const Interval *a, const Interval *b)
{
	if (a->month != b->month)
		return ORDER(a->month, b->month);
	return a->day != b->day ? ORDER(a->day, b->day) : ORDER(a->time, b->time);
}

int
cql_compare(const CqlType *type, const CqlValue *a, const CqlValue *b)
{
	if (a == NULL || b == NULL)
		return ORDER(a != NULL, b != NULL);

	int order = 0;

	switch (type->kind)
	{
		case CQL_ASCII:
		case CQL_TEXT:
		case CQL_BLOB:
		case CQL_INET:
			order = memcmp(a->bytes, b->bytes, Min(a->length, b->length));
			return order != 0 ? order : ORDER(a->length, b->length);
		case CQL_UUID:
			return compare_uuids(a->bytes, b->bytes);
		case CQL_TIMEUUID:
			return compare_timeuuids(a->bytes, b->bytes);
		case CQL_VARINT:
		case CQL_DECIMAL:
			return DatumGetInt32(DirectFunctionCall2(numeric_cmp, NumericGetDatum(a->numeric),
													 NumericGetDatum(b->numeric)));
		case CQL_FLOAT:
		case CQL_DOUBLE:
			return compare_reals(a->real, b->real);
		case CQL_DURATION:
			return compare_durations(&a->duration, &b->duration);
		case CQL_LIST:
		case CQL_SET:
		case CQL_MAP:
		case CQL_TUPLE:
		case CQL_UDT:
			for (int i = 0; order == 0 && i < a->nitems && i < b->nitems; i++)
				order = cql_compare(cql_item_type(type, i), a->items[i], b->items[i]);
			return order != 0 ? order : ORDER(a->nitems, b->nitems);
		default:
			return ORDER(a->integer, b->integer);
	}
}

/* Compares two places in one array of items by their keys, and then by which comes first. */
static int
compare_entries(const void *a, const void *b, void *key_type)
{
	const CqlValue **x = *(const CqlValue **const *) a;
	const CqlValue **y = *(const CqlValue **const *) b;
	int order = cql_compare(key_type, *x, *y);

	CHECK_FOR_INTERRUPTS();
	return order != 0 ? order : ORDER(x, y);
}

const CqlValue *
cql_compound_value(const CqlType *type, const CqlValue **items, int nitems)
{
	if (type->kind != CQL_SET && type->kind != CQL_MAP)
		return cql_value(.items = items, .nitems = nitems);

	const CqlType *key_type = type->members[0];
	int width = type->nmembers;
	int nentries = nitems / width;
	const CqlValue ***entries = (const CqlValue ***) palloc(sizeof(CqlValue **) * nentries);

	for (int i = 0; i < nentries; i++)
		entries[i] = &items[(Size) i * width];
	qsort_arg((void *) entries, nentries, sizeof(CqlValue **), compare_entries, (void *) key_type);

	CqlValue sorted = {.items = cql_new_items(nitems)};

	for (int i = 0; i < nentries; i++)
	{
		if (i + 1 < nentries && cql_compare(key_type, *entries[i], *entries[i + 1]) == 0)
			continue;
		for (int j = 0; j < width; j++)
			sorted.items[sorted.nitems++] = entries[i][j];
	}
	return cql_new_value(sorted);
}

const CqlValue *
cql_null_if_empty(const CqlType *type, const CqlValue *value)
{
	if (value == NULL || cql_is_scalar(type) || type->frozen)
		return value;
	for (int i = 0; i < value->nitems; i++)
	{
		if (value->items[i] != NULL || type->kind != CQL_UDT)
			return value;
	}
	return NULL;
}

int
cql_find_key(const CqlType *type, const CqlValue *collection, const CqlValue *key)
{
	int low = 0;
	int high = collection ? collection->nitems / type->nmembers : 0;

	while (low < high)
	{
		int middle = (low + high) / 2;
		int at = middle * type->nmembers;
		int order = cql_compare(type->members[0], collection->items[at], key);

		if (order == 0)
			return at;
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return -1;
}

const CqlValue *
cql_copy_value(const CqlType *type, const CqlValue *value)
{
	if (value == NULL)
		return NULL;

	CqlValue copy = *value;

	if (type->kind <= CQL_TIMEUUID)
		copy.bytes = memcpy(palloc(value->length), value->bytes, value->length);
	else if (cql_is_numeric(type))
		copy.numeric = DatumGetNumericCopy(NumericGetDatum(value->numeric));
	else if (!cql_is_scalar(type))
	{
		copy.items = cql_new_items(value->nitems);
		for (int i = 0; i < value->nitems; i++)
			copy.items[i] = cql_copy_value(cql_item_type(type, i), value->items[i]);
	}
	return cql_new_value(copy);
}
