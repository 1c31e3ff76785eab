/*
 * keys.c
 *	  The keys that a WHERE names, and where their rows lie in the store.
 *
 * Each combination of the values of IN is taken in turn, which gives Cassandra's
 * order and serves keys that have no row yet.
 */
#include "postgres.h"

#include "lib/qunique.h"
#include "miscadmin.h"

#include "src/cql/parse/parser.h"
#include "src/cql/run/keys.h"

typedef struct Order
{
	const CqlPredicate *predicate;
	bool reverse;
} Order;

/* In the order of the rows.  Unlike cql_compare(), keys make no difference between 0 and -0. */
static int
compare_values(const void *a, const void *b, void *arg)
{
	const Order *order = arg;
	const CqlPredicate *predicate = order->predicate;

	for (int j = 0; j < predicate->ncolumns; j++)
	{
		const CqlColumn *column = &predicate->column[j];
		const CqlValue *x = *(const CqlValue *const *) a;
		const CqlValue *y = *(const CqlValue *const *) b;

		x = predicate->is_tuple ? x->items[j] : x;
		y = predicate->is_tuple ? y->items[j] : y;
		if (cql_is_real(column->type) && x->real == y->real)
			continue;

		int result = cql_compare(column->type, x, y);

		if (result != 0)
			return column->role == CQL_CLUSTERING_KEY && column->descending != order->reverse
					   ? -result
					   : result;
	}
	return 0;
}

void
cql_check_key_count(double count)
{
	if (count > CQL_MAX_TERMS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the lists of IN combine into more than %d keys", CQL_MAX_TERMS),
				errhint("Split the statement, or restrict a range of the clustering key."));
}

CqlKeys
cql_keys(const CqlWhere *where, bool reverse)
{
	double count = 1;
	double per_partition = 1;

	foreach_ptr(CqlPredicate, predicate, where->prefix)
	{
		Order order = {predicate, reverse};

		if (predicate->nvalues > 1)
		{
			qsort_arg((void *) predicate->values, predicate->nvalues, sizeof(CqlValue *),
					  compare_values, &order);
			predicate->nvalues = (int) qunique_arg((void *) predicate->values, predicate->nvalues,
												   sizeof(CqlValue *), compare_values, &order);
		}
		count = Min(count * predicate->nvalues, PG_INT32_MAX);
		if (predicate->column->role == CQL_CLUSTERING_KEY)
			per_partition = Min(per_partition * predicate->nvalues, PG_INT32_MAX);
	}
	cql_check_key_count(count);
	return (CqlKeys){where, (int64) count, (int64) per_partition, cql_new_items(where->nbound)};
}

/* The last column changes fastest. */
void
cql_choose_key(CqlKeys *keys, int64 combination)
{
	CHECK_FOR_INTERRUPTS();
	for (int i = list_length(keys->where->prefix) - 1; i >= 0; i--)
	{
		const CqlPredicate *predicate = list_nth(keys->where->prefix, i);

		for (int j = 0; j < predicate->ncolumns; j++)
			keys->values[predicate->column->position + j] =
				cql_predicate_value(predicate, (int) (combination % predicate->nvalues), j);
		combination /= predicate->nvalues;
	}
}

int
cql_first_ranked(const CqlTable *table, int position)
{
	position = Max(position, table->npartition);
	while (position < table->nkeys && table->columns[position].type->kind != CQL_UUID)
		position++;
	return position;
}

/* The position after the last column that the key or the slice restricts. */
static int
slice_end(const CqlWhere *where)
{
	return where->nbound + Max(where->slice[0] ? where->slice[0]->ncolumns : 0,
							   where->slice[1] ? where->slice[1]->ncolumns : 0);
}

bool
cql_slice_is_loose(const CqlWhere *where)
{
	return cql_first_ranked(where->table, where->nbound) < slice_end(where);
}

bool
cql_slice_holds(const CqlWhere *where, CqlRow row)
{
	return (where->slice[0] == NULL || cql_predicate_holds(where->slice[0], row)) &&
		   (where->slice[1] == NULL || cql_predicate_holds(where->slice[1], row));
}

Bitmapset *
cql_key_attnums(const CqlWhere *where)
{
	int end = Max(slice_end(where), where->has_tokens ? where->table->npartition : 0);
	Bitmapset *attnums = NULL;

	for (int i = 0; i < end; i++)
		attnums = bms_add_member(attnums, where->table->columns[i].attnum);
	return attnums;
}

void
cql_append_sort_field(StringInfo key, const CqlTable *table, int position, Datum value)
{
	const CqlColumn *column = &table->columns[position];
	char rank[CQL_UUID_RANK_SIZE];

	if (column->type->kind != CQL_UUID)
	{
		wide_key_append(key, &table->keys[position], value);
		return;
	}
	cql_uuid_rank(DatumGetPointer(value), rank);
	for (int i = 0; i < CQL_UUID_RANK_SIZE; i++)
		appendStringInfoCharMacro(key, column->descending ? ~rank[i] : rank[i]);
}

/* The keys that start with what a buffer holds. */
static WideSpan
span_of(const StringInfoData *prefix)
{
	return wide_span_of_prefix(wide_bytes_concat(cql_bytes(prefix), (LsmSlice){0}));
}

/*
 * The spans under a prefix that a bound, or NULL, allows; they may be empty.  A
 * tuple beats another in its first column that differs, whichever way each is
 * stored, so each column has a span, and equality one more.
 */
static int
bound_spans(const CqlWhere *where, const CqlPredicate *bound, StringInfo prefix, WideSpan *spans)
{
	const CqlTable *table = where->table;
	int usable = cql_first_ranked(table, where->nbound) - where->nbound;
	int length = prefix->len;
	WideSpan equal = span_of(prefix);
	int count = 0;

	for (int j = 0; bound != NULL && j < Min(bound->ncolumns, usable); j++)
	{
		const CqlColumn *column = &bound->column[j];
		WideSpan outer = equal;

		wide_key_append(
			prefix, &table->keys[column->position],
			cql_bound_datum(column->type, column->sql_type, cql_predicate_value(bound, 0, j)));
		equal = span_of(prefix);
		if (cql_is_lower_bound(bound->op) == column->descending)
			spans[count++] = (WideSpan){outer.lower, equal.lower};
		else if (equal.upper.data != NULL)
			spans[count++] = (WideSpan){equal.upper, outer.upper};
	}
	if (bound == NULL || bound->ncolumns > usable || bound->op == CQL_LE || bound->op == CQL_GE)
		spans[count++] = equal;
	prefix->len = length;
	return count;
}

WidePart
cql_key_part(const CqlKeys *keys)
{
	const CqlWhere *where = keys->where;
	const CqlTable *table = where->table;
	Datum *datums = palloc(sizeof(Datum) * where->nbound);
	StringInfoData key;

	for (int i = 0; i < where->nbound; i++)
	{
		datums[i] =
			cql_bound_datum(table->columns[i].type, table->columns[i].sql_type, keys->values[i]);
		if (wide_key_value_size(&table->keys[i], datums[i]) > LSM_MAX_KEY_SIZE)
			return (WidePart){0};
	}
	initStringInfo(&key);
	wide_key_partition(&key, table->keys, table->npartition, datums);
	if (key.len > LSM_MAX_KEY_SIZE)
		return (WidePart){0};

	LsmSlice partition = wide_bytes_concat(cql_bytes(&key), (LsmSlice){0});
	Size room = slice_end(where) - where->nbound + 1;
	WideSpan *lower = palloc(sizeof(WideSpan) * room * (room + 2));
	WideSpan *upper = lower + room;
	WideSpan *spans = upper + room;
	int count = 0;

	resetStringInfo(&key);
	for (int i = table->npartition; i < where->nbound; i++)
		wide_key_append(&key, &table->keys[i], datums[i]);

	int nlower = bound_spans(where, where->slice[0], &key, lower);
	int nupper = bound_spans(where, where->slice[1], &key, upper);

	for (int i = 0; i < nlower * nupper; i++)
	{
		spans[count] = wide_span_intersect(lower[i / nupper], upper[i % nupper]);
		count += !wide_span_is_empty(spans[count]);
	}
	return (WidePart){partition, spans, wide_spans_coalesce(spans, count), false};
}
