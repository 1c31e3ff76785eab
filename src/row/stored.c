/*
 * stored.c
 *	  Reading whole records out of one store, to write them into another.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "src/row/cells.h"
#include "src/row/stored.h"

WideStored *
wide_stored_begin(WideStore *store, const WideTable *table, Snapshot snapshot)
{
	WideStored *stored = palloc(sizeof(WideStored));

	*stored = (WideStored){.store = store, .table = table, .room.context = CurrentMemoryContext};
	wide_see_snapshot(&stored->visibility, snapshot, NULL);
	stored->scan = lsm_scan_create(store->db, wide_arena(CurrentMemoryContext),
								   &(LsmScanOptions){.view = &stored->visibility.view});
	wide_store_check(store, lsm_scan_seek(stored->scan, &(LsmRange){0}));
	return stored;
}

const LsmRecord *
wide_stored_next(WideStored *stored)
{
	const LsmRecord *record;

	CHECK_FOR_INTERRUPTS();
	wide_store_check(stored->store, lsm_scan_next(stored->scan, &record));
	return wide_supply_missing(stored->table, stored->table->natts, record, &stored->room);
}

const LsmRecord *
wide_stored_get(WideStored *stored, WideKey key)
{
	const LsmRecord *record;

	wide_store_check(stored->store,
					 lsm_scan_get(stored->scan, key.bytes, key.partition_len, &record));
	return wide_supply_missing(stored->table, stored->table->natts, record, &stored->room);
}

int64
wide_stored_lifetime(const WideTable *table, const LsmRecord *record)
{
	int64 lifetime = wide_record_lifetime(table, record);

	return Max(lifetime, record->expiry);
}

LsmRecord *
wide_stored_copy(const WideTable *table, const LsmRecord *record)
{
	LsmRecord *copy =
		palloc(sizeof(LsmRecord) + (record->ncells + table->natts + 1) * sizeof(LsmCell));

	*copy = *record;
	copy->cells = (LsmCell *) (copy + 1);
	copy->ncells = 0;
	for (int i = 0; i < record->ncells; i++)
	{
		int column = record->cells[i].column;

		if (column < 1 || column > table->natts || !table->columns[column - 1].dropped)
			copy->cells[copy->ncells++] = record->cells[i];
	}
	return copy;
}

void
wide_stored_finish(Relation rel, const WideTable *table, LsmRecord *record, int64 lifetime)
{
	if (!wide_is_statics(table, wide_record_key(record)) &&
		wide_record_lifetime(table, record) < lifetime)
		wide_set_cell(record, (LsmCell){.column = WIDE_CELL_MARKER,
										.kind = LSM_CELL_NULL,
										.time = record->time,
										.expiry = lifetime});
	wide_finish_record(rel, table, record);
}
