/*
 * missing.c
 *	  Supplying and padding records.
 */
#include "postgres.h"

#include "src/catalog/options.h"
#include "src/catalog/snapshot.h"
#include "src/host/store.h"
#include "src/row/missing.h"

/* Its time makes it lose to any other cell. */
static bool
is_padding(const LsmCell *cell)
{
	return cell->kind == LSM_CELL_NULL && cell->dated && cell->time == PG_INT64_MIN;
}

/* A copy without padding, and with room for a cell more in each column. */
static LsmRecord *
copy_into(WideRecordRoom *room, const WideTable *table, const LsmRecord *record)
{
	int needed = record->ncells + table->natts;

	if (room->ncells < needed)
	{
		room->record =
			MemoryContextAlloc(room->context, sizeof(LsmRecord) + 2 * sizeof(LsmCell) * needed);
		room->ncells = 2 * needed;
	}
	*room->record = *record;
	room->record->cells = (LsmCell *) (room->record + 1);
	room->record->ncells = 0;
	for (int i = 0; i < record->ncells; i++)
		if (!is_padding(&record->cells[i]))
			room->record->cells[room->record->ncells++] = record->cells[i];
	return room->record;
}

/* New columns come late, so their places are looked for from the end. */
static void
insert_cell(LsmRecord *record, LsmCell cell)
{
	int at = record->ncells++;

	for (; at > 0 && record->cells[at - 1].column > cell.column; at--)
		record->cells[at] = record->cells[at - 1];
	record->cells[at] = cell;
}

static bool
is_row(const WideTable *table, const LsmRecord *record)
{
	return record != NULL && record->kind == LSM_PUT &&
		   !wide_is_statics(table, wide_record_key(record));
}

/* The value counts as written with its record, and lasts as long, so it prolongs nothing. */
static LsmCell
missing_cell(const WideColumn *column, const LsmRecord *record, int64 lifetime)
{
	LsmCell cell = column->missing;

	cell.time = record->time;
	cell.expiry = Max(lifetime, record->expiry);
	return cell;
}

const LsmRecord *
wide_supply_missing(const WideTable *table, int natts, const LsmRecord *stored,
					WideRecordRoom *room)
{
	if (likely(table->nmissing == 0) || !is_row(table, stored))
		return stored;

	LsmRecord *record = copy_into(room, table, stored);
	int64 lifetime = wide_record_lifetime(table, stored);

	for (int i = 0; i < natts; i++)
		if (wide_column_may_be_missing(&table->columns[i]) &&
			wide_record_cell(stored, i + 1) == NULL)
			insert_cell(record, missing_cell(&table->columns[i], stored, lifetime));
	return record;
}

void
wide_supply_projected(const WideTable *table, LsmRecord *records, int count)
{
	for (int i = 0; i < records[0].ncells; i++)
	{
		int index = records[0].cells[i].column - 1;

		if (index >= table->natts || !wide_column_may_be_missing(&table->columns[index]))
			continue;
		for (LsmRecord *record = records; record < records + count; record++)
			if (record->cells[i].kind == LSM_CELL_ABSENT)
				record->cells[i] = table->columns[index].missing;
	}
}

const LsmRecord *
wide_supply_statics(const WideTable *table, int natts, const LsmRecord *statics,
					WideRecordRoom *room)
{
	LsmRecord *record = copy_into(room, table, statics);

	for (int i = natts; i < table->natts; i++)
	{
		const WideColumn *column = &table->columns[i];

		if (column->is_static && column->missing.kind != LSM_CELL_ABSENT &&
			wide_record_cell(statics, i + 1) == NULL)
			insert_cell(record, missing_cell(column, statics, statics->expiry));
	}
	return record;
}

/* A view's rows are never merged, so its padding can have the times that take no space. */
const LsmRecord *
wide_pad_record(const WideTable *table, const LsmRecord *record, WideRecordRoom *room)
{
	if (likely(table->nmissing == 0) || !is_row(table, record))
		return record;

	LsmRecord *padded = copy_into(room, table, record);
	LsmCell padding = {.kind = LSM_CELL_NULL,
					   .dated = !table->is_view,
					   .time = table->is_view ? record->time : PG_INT64_MIN,
					   .expiry = record->expiry};

	for (padding.column = 1; padding.column <= table->natts; padding.column++)
		if (wide_column_may_be_missing(&table->columns[padding.column - 1]) &&
			wide_record_cell(padded, padding.column) == NULL)
			insert_cell(padded, padding);
	return padded;
}

void
wide_mark_filled(Relation rel, AttrNumber attnum, const char *option)
{
	wide_set_column_option(RelationGetRelid(rel), attnum, "missing", option);
	if (wide_column_may_be_missing(&wide_table(rel)->columns[attnum - 1]))
	{
		WideStore *store = wide_store_open(rel, RowExclusiveLock);

		wide_store_check(store, lsm_use_feature(store->db, LSM_FEATURE_MISSING_CELLS));
		wide_store_close(store);
	}
}

int
wide_check_known_columns(Relation rel, Snapshot snapshot, const bool *wanted)
{
	const WideTable *table = wide_table(rel);
	int natts = wide_columns_in_snapshot(table, snapshot);

	for (int i = natts; i < table->natts; i++)
		if (wanted[i] && table->columns[i].filled &&
			table->columns[i].missing.kind == LSM_CELL_ABSENT)
			ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
					errmsg("could not serialize access to column \"%s\" of wide table \"%s\"",
						   NameStr(TupleDescAttr(RelationGetDescr(rel), i)->attname),
						   RelationGetRelationName(rel)),
					errdetail("The column was added and filled after the snapshot was taken."));
	return natts;
}
