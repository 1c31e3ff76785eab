/*
 * source.c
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
#include "src/convert/source.h"
#include "src/row/cells.h"
#include "src/row/stored.h"
#include "src/types/clock.h"
#include "src/types/compound.h"

struct WideSource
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

WideSource *
wide_source_begin(Relation rel, Relation shadow, Snapshot snapshot)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "wide conversion", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	WideSource *source = palloc0(sizeof(WideSource));

	source->context = context;
	source->row_context = AllocSetContextCreate(context, "wide row", ALLOCSET_DEFAULT_SIZES);
	source->rel = rel;
	source->target = wide_table(shadow);
	source->snapshot = snapshot;
	initStringInfo(&source->key);
	if (wide_is_wide(RelationGetRelid(rel)))
	{
		source->slot = MakeSingleTupleTableSlot(RelationGetDescr(rel), &TTSOpsVirtual);
		source->stored =
			wide_stored_begin(wide_store_open(rel, AccessShareLock), wide_table(rel), snapshot);
	}
	else
	{
		source->slot = table_slot_create(rel, NULL);
		source->scan = table_beginscan(rel, snapshot, 0, NULL);
		source->columns = wide_cell_list(
			source->target, bms_add_range(NULL, 1, source->target->natts), false, true);
	}
	MemoryContextSwitchTo(caller);
	return source;
}

void
wide_source_end(WideSource *source)
{
	ExecDropSingleTupleTableSlot(source->slot);
	if (source->stored != NULL)
		wide_store_close(source->stored->store);
	else
		table_endscan(source->scan);
	MemoryContextDelete(source->context);
}

static WideKey
new_key(WideSource *source)
{
	return wide_row_key(source->rel, source->target, source->slot->tts_values,
						source->slot->tts_isnull, &source->key);
}

static const LsmRecord *
record_of_slot(WideSource *source)
{
	MemoryContextReset(source->row_context);
	slot_getallattrs(source->slot);

	MemoryContext caller = MemoryContextSwitchTo(source->row_context);
	LsmRecord *record = palloc(sizeof(LsmRecord));

	wide_form_record(source->target, new_key(source), source->slot, &source->columns,
					 &(WideStamp){.time = wide_statement_time(), .expiry = LSM_NEVER},
					 palloc((source->target->natts + 1) * sizeof(LsmCell)), record);
	wide_finish_record(source->rel, source->target, record);
	MemoryContextSwitchTo(caller);
	return record;
}

/* A value that enters the key leaves its cell, unless its field loses something. */
static void
remove_key_cells(const WideSource *source, LsmRecord *record)
{
	const WideTable *target = source->target;
	int kept = 0;

	for (int i = 0; i < record->ncells; i++)
	{
		LsmCell cell = record->cells[i];
		int index = cell.column - 1;
		int key = index >= 0 && index < target->natts ? target->columns[index].key_index : -1;

		if (key >= 0 && source->stored->table->columns[index].key_index < 0 &&
			wide_cell_next_expiry(&cell, &target->columns[index].type, wide_now()) < record->expiry)
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot convert table \"%s\"", RelationGetRelationName(source->rel)),
				errdetail("A value of key column \"%s\" expires before its row.",
						  NameStr(TupleDescAttr(RelationGetDescr(source->rel), index)->attname)));
		if (key < 0 || wide_key_is_lossy(&target->keys[key], source->slot->tts_values[index]))
			record->cells[kept++] = cell;
	}
	record->ncells = kept;
}

static void
add_former_key_cells(const WideSource *source, LsmRecord *record, int64 lifetime)
{
	const WideTable *old = source->stored->table;

	for (int i = 0; i < old->nkeys; i++)
	{
		int index = old->keys[i].attnum - 1;
		LsmCell cell = {.column = index + 1, .time = record->time, .expiry = lifetime};

		if (source->target->columns[index].key_index >= 0)
			continue;
		wide_cell_set(&cell, &old->columns[index].type, source->slot->tts_values[index]);
		wide_set_cell(record, cell);
	}
}

/* A table with statics keeps its partition key, and so they keep theirs. */
static const LsmRecord *
rekey(WideSource *source, const LsmRecord *old)
{
	const WideTable *table = source->stored->table;

	if (old == NULL)
		return NULL;
	if (wide_is_statics(table, wide_record_key(old)))
		return old;
	MemoryContextReset(source->row_context);

	MemoryContext caller = MemoryContextSwitchTo(source->row_context);
	LsmRecord *record = wide_stored_copy(table, old);
	int64 lifetime = wide_stored_lifetime(table, old);

	wide_record_to_slot(table, old, NULL, source->slot);

	WideKey key = new_key(source);

	record->key = key.bytes;
	record->partition_len = key.partition_len;
	remove_key_cells(source, record);
	add_former_key_cells(source, record, lifetime);
	wide_stored_finish(source->rel, source->target, record, lifetime);
	MemoryContextSwitchTo(caller);
	return record;
}

/* What a dropped static column left behind may have no place under the new key. */
static bool
is_wanted(const WideSource *source, const LsmRecord *record)
{
	return record == NULL || source->target->has_statics ||
		   !wide_is_statics(source->stored->table, wide_record_key(record));
}

const LsmRecord *
wide_source_next(WideSource *source)
{
	const LsmRecord *record;

	CHECK_FOR_INTERRUPTS();
	if (source->stored == NULL)
		return table_scan_getnextslot(source->scan, ForwardScanDirection, source->slot)
				   ? record_of_slot(source)
				   : NULL;
	do
		record = wide_stored_next(source->stored);
	while (!is_wanted(source, record));
	return rekey(source, record);
}

const LsmRecord *
wide_source_at(WideSource *source, LsmSlice place)
{
	ItemPointerData tid;
	WideKey key;

	CHECK_FOR_INTERRUPTS();
	if (source->stored != NULL)
	{
		const LsmRecord *record =
			wide_place_key(place, &key) ? wide_stored_get(source->stored, key) : NULL;

		return is_wanted(source, record) ? rekey(source, record) : NULL;
	}
	if (place.len != sizeof(tid))
		return NULL;
	memcpy(&tid, place.data, sizeof(tid));
	return table_tuple_tid_valid(source->scan, &tid) &&
				   table_tuple_fetch_row_version(source->rel, &tid, source->snapshot, source->slot)
			   ? record_of_slot(source)
			   : NULL;
}
