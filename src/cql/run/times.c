/*
 * times.c
 *	  The write times and TTLs of columns and of their elements.
 */
#include "postgres.h"

#include "src/cql/run/times.h"
#include "src/types/clock.h"

/* A set's elements or a map's keys, in the order in which they are stored. */
static const CqlValue *
stored_keys(const CqlColumn *column, Datum datum)
{
	const CqlType *key_type = column->type->members[0];

	if (column->type->kind == CQL_SET)
		return cql_from_datum(cql_collection_type(CQL_LIST, key_type), column->sql_type, datum);

	Jsonb *map = DatumGetJsonbP(datum);
	JsonbIterator *iterator = JsonbIteratorInit(&map->root);
	CqlValue keys = {.items = cql_new_items((int) JB_ROOT_COUNT(map))};
	JsonbIteratorToken token;
	JsonbValue item;

	while ((token = JsonbIteratorNext(&iterator, &item, true)) != WJB_DONE)
		if (token == WJB_KEY)
			keys.items[keys.nitems++] = cql_from_stored_json(key_type, JsonbValueToJsonb(&item));
	return cql_new_value(keys);
}

int *
cql_stored_positions(const CqlColumn *column, Datum datum, const CqlValue *value, int count)
{
	const CqlType *type = column->type;

	if (value == NULL)
		return NULL;

	int *positions = memset(palloc(value->nitems * sizeof(int)), -1, value->nitems * sizeof(int));

	if (type->kind == CQL_LIST || type->kind == CQL_UDT)
	{
		for (int i = 0, next = 0; i < value->nitems && next < count; i++)
			if (type->kind == CQL_LIST || value->items[i] != NULL)
				positions[i] = next++;
		return positions;
	}

	const CqlValue *keys = stored_keys(column, datum);

	for (int i = 0; i < keys->nitems && i < count; i++)
	{
		int at = cql_find_key(type, value, keys->items[i]);

		if (at >= 0)
			positions[at / type->nmembers] = i;
	}
	return positions;
}

static const CqlValue *
time_value(CqlFieldKind kind, WideTimes times)
{
	/* Only the least and the greatest of times could overflow. */
	if (kind == CQL_FIELD_WRITETIME)
		return cql_value(.integer =
							 Min(times.written, PG_INT64_MAX - CQL_EPOCH_USECS) + CQL_EPOCH_USECS);
	if (times.expiry == LSM_NEVER)
		return NULL;
	return cql_value(.integer = Min(-cql_floor_divide(wide_now() - times.expiry, USECS_PER_SEC),
									PG_INT32_MAX));
}

const CqlValue *
cql_read_times(const WideRows *rows, const CqlField *field, const TupleTableSlot *slot)
{
	const CqlColumn *column = field->column;
	WideTimes whole;

	if (!wide_read_times(rows, column->attnum, &whole))
		return NULL;
	if (!cql_has_elements(column->type))
		return time_value(field->kind, whole);

	Datum datum = slot->tts_values[column->attnum - 1];
	const CqlValue *value = cql_from_datum(column->type, column->sql_type, datum);

	if (value == NULL)
		return NULL;

	int nstored;
	const WideTimes *times = wide_read_element_times(rows, column->attnum, &nstored);
	const int *positions = cql_stored_positions(column, datum, value, nstored);
	int count = value->nitems / (column->type->kind == CQL_MAP ? 2 : 1);
	const CqlValue **items = cql_new_items(count);

	for (int i = 0; i < count; i++)
		if (positions[i] >= 0)
			items[i] = time_value(field->kind, times[positions[i]]);
	return cql_value(.items = items, .nitems = count);
}
