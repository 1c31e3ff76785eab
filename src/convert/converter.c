/*
 * converter.c
 *	  The rows of a table that is being converted, as records of its shadow.
 *
 * Under a new key, a wide table's cells keep their write times and expiries.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "src/compat.h"
#include "src/convert/capture.h"
#include "src/convert/converter.h"
#include "src/row/cells.h"
#include "src/row/stored.h"
#include "src/types/clock.h"
#include "src/types/compound.h"

struct WideConverter
{
	MemoryContext context;
	MemoryContext row_context;
	Relation rel;
	const WideTable *target;
	Snapshot snapshot;
	TupleTableSlot *slot;
	StringInfoData key;

	WideStored *stored; /* of a wide table */

	TableScanDesc scan; /* of an ordinary one */
	WideCellList columns;
};

WideConverter *
wide_converter_begin(Relation rel, Relation shadow, Snapshot snapshot)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "wide conversion", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	WideConverter *converter = palloc0(sizeof(WideConverter));

	converter->context = context;
	converter->row_context = AllocSetContextCreate(context, "wide row", ALLOCSET_DEFAULT_SIZES);
	converter->rel = rel;
	converter->target = wide_table(shadow);
	converter->snapshot = snapshot;
	initStringInfo(&converter->key);
	if (wide_is_wide(RelationGetRelid(rel)))
	{
		converter->slot = MakeSingleTupleTableSlot(RelationGetDescr(rel), &TTSOpsVirtual);
		converter->stored =
			wide_stored_begin(wide_store_open(rel, AccessShareLock), wide_table(rel), snapshot);
	}
	else
	{
		converter->slot = table_slot_create(rel, NULL);
		converter->scan = table_beginscan(rel, snapshot, 0, NULL);
		converter->columns = wide_cell_list(
			converter->target, bms_add_range(NULL, 1, converter->target->natts), false, true);
	}
	MemoryContextSwitchTo(caller);
	return converter;
}

void
wide_converter_end(WideConverter *converter)
{
	ExecDropSingleTupleTableSlot(converter->slot);
	if (converter->stored != NULL)
		wide_store_close(converter->stored->store);
	else
		table_endscan(converter->scan);
	MemoryContextDelete(converter->context);
}

static WideKey
new_key(WideConverter *converter)
{
	return wide_row_key(converter->rel, converter->target, converter->slot->tts_values,
						converter->slot->tts_isnull, &converter->key);
}

static const LsmRecord *
record_of_slot(WideConverter *converter)
{
	MemoryContextReset(converter->row_context);
	slot_getallattrs(converter->slot);

	MemoryContext caller = MemoryContextSwitchTo(converter->row_context);
	LsmRecord *record = palloc(sizeof(LsmRecord));

	wide_form_record(converter->target, new_key(converter), converter->slot, &converter->columns,
					 &(WideStamp){.time = wide_statement_time(), .expiry = LSM_NEVER},
					 palloc((converter->target->natts + 1) * sizeof(LsmCell)), record);
	wide_finish_record(converter->rel, converter->target, record);
	MemoryContextSwitchTo(caller);
	return record;
}

/* A value that enters the key leaves its cell, unless its field loses something. */
static void
remove_key_cells(const WideConverter *converter, LsmRecord *record)
{
	const WideTable *target = converter->target;
	int kept = 0;

	for (int i = 0; i < record->ncells; i++)
	{
		LsmCell cell = record->cells[i];
		int index = cell.column - 1;
		int key = index >= 0 && index < target->natts ? target->columns[index].key_index : -1;

		if (key >= 0 && converter->stored->table->columns[index].key_index < 0 &&
			wide_cell_next_expiry(&cell, &target->columns[index].type, wide_now()) < record->expiry)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("cannot convert table \"%s\"", RelationGetRelationName(converter->rel)),
					errdetail(
						"A value of key column \"%s\" expires before its row.",
						NameStr(TupleDescAttr(RelationGetDescr(converter->rel), index)->attname)));
		if (key < 0 || wide_key_is_lossy(&target->keys[key], converter->slot->tts_values[index]))
			record->cells[kept++] = cell;
	}
	record->ncells = kept;
}

static void
add_former_key_cells(const WideConverter *converter, LsmRecord *record, int64 lifetime)
{
	const WideTable *old = converter->stored->table;

	for (int i = 0; i < old->nkeys; i++)
	{
		int index = old->keys[i].attnum - 1;
		LsmCell cell = {.column = index + 1, .time = record->time, .expiry = lifetime};

		if (converter->target->columns[index].key_index >= 0)
			continue;
		wide_cell_set(&cell, &old->columns[index].type, converter->slot->tts_values[index]);
		wide_set_cell(record, cell);
	}
}

/* A table with statics keeps its partition key, and so they keep theirs. */
static const LsmRecord *
rekey(WideConverter *converter, const LsmRecord *old)
{
	const WideTable *table = converter->stored->table;

	if (old == NULL)
		return NULL;
	if (wide_is_statics(table, wide_record_key(old)))
		return old;
	MemoryContextReset(converter->row_context);

	MemoryContext caller = MemoryContextSwitchTo(converter->row_context);
	LsmRecord *record = wide_stored_copy(table, old);
	int64 lifetime = wide_stored_lifetime(table, old);

	wide_record_to_slot(table, old, NULL, converter->slot);

	WideKey key = new_key(converter);

	record->key = key.bytes;
	record->partition_len = key.partition_len;
	remove_key_cells(converter, record);
	add_former_key_cells(converter, record, lifetime);
	wide_stored_finish(converter->rel, converter->target, record, lifetime);
	MemoryContextSwitchTo(caller);
	return record;
}

/* What a dropped static column left behind may have no place under the new key. */
static bool
is_wanted(const WideConverter *converter, const LsmRecord *record)
{
	return record == NULL || converter->target->has_statics ||
		   !wide_is_statics(converter->stored->table, wide_record_key(record));
}

const LsmRecord *
wide_converter_next(WideConverter *converter)
{
	const LsmRecord *record;

	CHECK_FOR_INTERRUPTS();
	if (converter->stored == NULL)
		return table_scan_getnextslot(converter->scan, ForwardScanDirection, converter->slot)
				   ? record_of_slot(converter)
				   : NULL;
	do
		record = wide_stored_next(converter->stored);
	while (!is_wanted(converter, record));
	return rekey(converter, record);
}

const LsmRecord *
wide_converter_at(WideConverter *converter, LsmSlice place)
{
	ItemPointerData tid;
	WideKey key;

	CHECK_FOR_INTERRUPTS();
	if (converter->stored != NULL)
	{
		const LsmRecord *record =
			wide_place_key(place, &key) ? wide_stored_get(converter->stored, key) : NULL;

		return is_wanted(converter, record) ? rekey(converter, record) : NULL;
	}
	if (place.len != sizeof(tid))
		return NULL;
	memcpy(&tid, place.data, sizeof(tid));
	return table_tuple_tid_valid(converter->scan, &tid) &&
				   table_tuple_fetch_row_version(converter->rel, &tid, converter->snapshot,
												 converter->slot)
			   ? record_of_slot(converter)
			   : NULL;
}
