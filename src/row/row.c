/*
 * row.c
 *	  From a row to its key, and from a record to its row and its lifetime.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "src/row/row.h"
#include "src/types/clock.h"

/* DynamoDB takes a time that long past for a mistake. */
#define ANCIENT (INT64CONST(5) * SECS_PER_YEAR * USECS_PER_SEC)

void
wide_note_partition(StringInfo noted, WideKey key, MemoryContext context)
{
	if (noted->data == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(context);

		initStringInfo(noted);
		MemoryContextSwitchTo(caller);
	}
	resetStringInfo(noted);
	appendBinaryStringInfo(noted, (const char *) key.bytes.data, (int) key.partition_len);
}

static Datum
key_value(Relation rel, const WideKeyColumn *column, const Datum *values, const bool *nulls,
		  Size *size)
{
	if (unlikely(nulls[column->attnum - 1]))
		ereport(ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION),
				errmsg("null value in key column \"%s\" of wide table \"%s\"",
					   NameStr(TupleDescAttr(RelationGetDescr(rel), column->attnum - 1)->attname),
					   RelationGetRelationName(rel)),
				errtablecol(rel, column->attnum));

	*size += wide_key_value_size(column, values[column->attnum - 1]);
	if (unlikely(*size > WIDE_MAX_KEY_SIZE))
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("key is too long for wide table \"%s\"", RelationGetRelationName(rel)),
				errdetail("A key may have at most %d bytes.", WIDE_MAX_KEY_SIZE), errtable(rel));
	return values[column->attnum - 1];
}

WideKey
wide_row_key_prefix(Relation rel, const WideTable *table, int ncolumns, const Datum *values,
					const bool *nulls, StringInfo buffer)
{
	Datum key_values[INDEX_MAX_KEYS];
	Datum *fields = ncolumns <= INDEX_MAX_KEYS ? key_values : palloc(ncolumns * sizeof(Datum));
	Size size = 0;

	for (int i = 0; i < ncolumns; i++)
		fields[i] = key_value(rel, &table->keys[i], values, nulls, &size);
	wide_key_partition(buffer, table->keys, table->npartition, fields);

	uint32 partition_len = buffer->len;

	for (int i = table->npartition; i < ncolumns; i++)
		wide_key_append(buffer, &table->keys[i], fields[i]);
	return (WideKey){{(const uint8 *) buffer->data, buffer->len}, partition_len};
}

LsmCell
wide_moved_cell(WideKey key)
{
	uint8 *bytes = palloc(2 + key.bytes.len);

	bytes[0] = (uint8) key.partition_len;
	bytes[1] = (uint8) (key.partition_len >> 8);
	memcpy(bytes + 2, key.bytes.data, key.bytes.len);
	return (LsmCell){.column = WIDE_CELL_MOVED,
					 .kind = LSM_CELL_BYTES,
					 .len = 2 + key.bytes.len,
					 .bytes = bytes,
					 .expiry = LSM_NEVER};
}

bool
wide_moved_key(const LsmCell *cell, WideKey *key)
{
	if (cell->kind != LSM_CELL_BYTES || cell->len < 2)
		return false;
	*key =
		(WideKey){{cell->bytes + 2, cell->len - 2}, cell->bytes[0] | (uint32) cell->bytes[1] << 8};
	return key->partition_len >= LSM_TOKEN_SIZE && key->partition_len <= key->bytes.len;
}

const LsmCell *
wide_record_cell(const LsmRecord *record, int column)
{
	int low = 0;
	int high = record->ncells;

	while (low < high)
	{
		int middle = (low + high) / 2;

		if (record->cells[middle].column < column)
			low = middle + 1;
		else
			high = middle;
	}
	return low < record->ncells && record->cells[low].column == column ? &record->cells[low] : NULL;
}

int64
wide_record_lifetime(const WideTable *table, const LsmRecord *record)
{
	int64 lifetime = PG_INT64_MIN;

	for (int i = 0; i < record->ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];

		if (cell->expiry > lifetime && wide_cell_gives_life(table, cell) &&
			(cell->column == WIDE_CELL_MARKER || !table->columns[cell->column - 1].dropped))
			lifetime = cell->expiry;
	}
	return lifetime;
}

int64
wide_record_writetime(const WideTable *table, const LsmRecord *record, int64 now)
{
	int64 latest = PG_INT64_MIN;

	for (int i = 0; i < record->ncells; i++)
		if (record->cells[i].expiry > now && wide_cell_gives_life(table, &record->cells[i]))
			latest = Max(latest, record->cells[i].time);
	return latest != PG_INT64_MIN ? latest : record->time;
}

static int64
instant_from_epoch(float8 seconds)
{
	float8 instant =
		rint((seconds - (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * (float8) SECS_PER_DAY) *
			 USECS_PER_SEC);

	if (isnan(instant) || instant >= (float8) END_TIMESTAMP)
		return LSM_NEVER;
	return instant <= (float8) MIN_TIMESTAMP ? MIN_TIMESTAMP : (int64) instant;
}

/* Never INT64_MIN, which is the horizon of a table in which nothing may be purged. */
static int64
instant_of(Datum value, Oid type)
{
	switch (type)
	{
		case TIMESTAMPTZOID:
			return Max(DatumGetTimestampTz(value), MIN_TIMESTAMP);
		case INT2OID:
			return instant_from_epoch(DatumGetInt16(value));
		case INT4OID:
			return instant_from_epoch(DatumGetInt32(value));
		case INT8OID:
			return instant_from_epoch((float8) DatumGetInt64(value));
		case FLOAT4OID:
			return instant_from_epoch(DatumGetFloat4(value));
		case FLOAT8OID:
			return instant_from_epoch(DatumGetFloat8(value));
		case NUMERICOID:
			return instant_from_epoch(
				DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, value)));
		default:
			elog(ERROR, "type %u cannot be that of a ttl_column", type);
	}
}

static int64
ttl_column_deadline(const WideTable *table, const LsmRecord *record)
{
	const WideColumn *column = &table->columns[table->ttl_column - 1];
	const LsmCell *cell = wide_record_cell(record, table->ttl_column);
	WideRowSpace space = {.context = CurrentMemoryContext};

	if (cell != NULL && cell->kind != LSM_CELL_NULL)
		return instant_of(wide_cell_get(cell, &column->type, &space), table->ttl_type);
	if (column->key_index < 0 ||
		(column->key_index >= table->npartition && wide_is_statics(table, wide_record_key(record))))
		return LSM_NEVER;

	const uint8 *at = record->key.data + LSM_TOKEN_SIZE;
	const uint8 *end = record->key.data + record->key.len;

	for (int i = 0; i < column->key_index; i++)
		wide_key_skip(&table->keys[i], &at, end);
	return instant_of(wide_key_read(&table->keys[column->key_index], &at, end), table->ttl_type);
}

int64
wide_record_deadline(const WideTable *table, const LsmRecord *record)
{
	const LsmCell *last = record->ncells > 0 ? &record->cells[record->ncells - 1] : NULL;
	int64 deadline = last != NULL && last->column == WIDE_CELL_DEADLINE ? last->expiry : LSM_NEVER;

	if (table->ttl_column == InvalidAttrNumber)
		return deadline;

	int64 by_column = ttl_column_deadline(table, record);

	if (table->ttl_ignore_ancient && by_column <= wide_statement_time() - ANCIENT)
		return deadline;
	return Min(deadline, by_column);
}

int64
wide_record_expiry(const WideTable *table, const LsmRecord *record)
{
	int64 lifetime = wide_record_lifetime(table, record);
	int64 deadline = wide_record_deadline(table, record);

	return Min(lifetime, deadline);
}

static bool
has_element_times(const WideTable *table, const LsmRecord *record)
{
	for (const LsmCell *cell = record->cells; cell < record->cells + record->ncells; cell++)
	{
		if (cell->column > WIDE_CELL_HISTORY ||
			(cell->column >= 1 && cell->column <= table->natts &&
			 wide_cell_is_stamped(cell, &table->columns[cell->column - 1].type)))
			return true;
	}
	return false;
}

void
wide_use_features_of(WideStore *store, const WideTable *table, const LsmRecord *record)
{
	if (unlikely(has_element_times(table, record)))
		wide_store_check(store, lsm_use_feature(store->db, LSM_FEATURE_ELEMENT_TIMES));
}

static void
store_cells(const WideTable *table, const LsmRecord *record, WideRowSpace *space,
			TupleTableSlot *slot)
{
	for (int i = 0; i < record->ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];
		int index = cell->column - 1;

		if (cell->kind == LSM_CELL_NULL || index < 0 || index >= table->natts ||
			table->columns[index].dropped)
			continue;
		slot->tts_values[index] = wide_cell_get(cell, &table->columns[index].type, space);
		slot->tts_isnull[index] = false;
	}
}

void
wide_record_to_slot_at(const WideTable *table, const LsmRecord *record, const LsmRecord *statics,
					   int64 now, TupleTableSlot *slot)
{
	WideRowSpace space = {.context = CurrentMemoryContext, .now = now};
	const uint8 *at = record->key.data + LSM_TOKEN_SIZE;
	const uint8 *end = record->key.data + record->key.len;

	ExecClearTuple(slot);
	memset(slot->tts_isnull, true, slot->tts_tupleDescriptor->natts);
	for (int i = 0; i < table->nkeys && at < end; i++)
	{
		const WideKeyColumn *column = &table->keys[i];

		slot->tts_values[column->attnum - 1] = wide_key_read(column, &at, end);
		slot->tts_isnull[column->attnum - 1] = false;
	}
	if (statics != NULL)
		store_cells(table, statics, &space, slot);
	store_cells(table, record, &space, slot);
	ExecStoreVirtualTuple(slot);
}

void
wide_record_to_slot(const WideTable *table, const LsmRecord *record, const LsmRecord *statics,
					TupleTableSlot *slot)
{
	wide_record_to_slot_at(table, record, statics, wide_now(), slot);
}
