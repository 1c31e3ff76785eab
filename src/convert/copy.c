/*
 * copy.c
 *	  Copying a table's rows into the relation that is to take its place.
 *
 * The shadow is filled from one snapshot, and then moved on from snapshot to
 * snapshot: for each place that changed in between, the row that the older one
 * sees there is deleted, and the row that the newer one sees is inserted.  So the
 * order of the changes does not matter, and after each round the shadow is the
 * table as of one instant, which its unique views need.  The last round runs under
 * the exclusive lock.  No other transaction can see the shadow.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_am.h"
#include "catalog/toasting.h"
#include "commands/cluster.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/convert/capture.h"
#include "src/convert/converter.h"
#include "src/convert/copy.h"
#include "src/exec/observer.h"
#include "src/host/polite_lock.h"
#include "src/host/progress.h"
#include "src/row/key_text.h"
#include "src/row/reader.h"
#include "src/row/stored.h"
#include "src/types/clock.h"
#include "src/types/compound.h"
#include "src/view/keyed/build.h"
#include "src/view/keyed/record.h"
#include "src/view/keyed/view.h"

/* So many changes are left for the last round. */
#define FEW_CHANGES 100

/* ---- Filling a shadow ---- */

static void
refuse_duplicate(Relation rel, const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
			errmsg("the new key does not tell the rows of table \"%s\" apart",
				   RelationGetRelationName(rel)),
			errdetail_internal("%s", detail));
}

static uint64
estimate_rows(Relation rel)
{
	WideEstimate estimate = {.records = Max(rel->rd_rel->reltuples, 0)};

	if (wide_is_wide(RelationGetRelid(rel)))
		wide_store_estimate(rel, &estimate);
	return (uint64) estimate.records;
}

static Snapshot
latest_snapshot(void)
{
	CommandCounterIncrement();
	return RegisterSnapshot(GetLatestSnapshot());
}

static uint64
count_records(Relation rel)
{
	Snapshot snapshot = latest_snapshot();
	WideStored *stored =
		wide_stored_begin(wide_store_open(rel, AccessShareLock), wide_table(rel), snapshot);
	uint64 count = 0;

	while (wide_stored_next(stored) != NULL)
		count++;
	wide_store_close(stored->store);
	UnregisterSnapshot(snapshot);
	return count;
}

static void
copy_rows(Relation rel, Relation shadow, Snapshot snapshot)
{
	WideConverter *converter = wide_converter_begin(rel, shadow, snapshot);
	WideWriter *writer = wide_writer_begin(shadow, snapshot, GetCurrentCommandId(true), NULL, NULL);
	uint64 total = estimate_rows(rel);
	uint64 count = 0;
	const LsmRecord *record;

	wide_progress_begin(RelationGetRelid(rel), "convert", "rows");
	while ((record = wide_converter_next(converter)) != NULL)
	{
		wide_writer_put(writer, record);
		wide_progress_update(++count, total);
	}
	wide_writer_end(writer);
	wide_converter_end(converter);
	if (count_records(shadow) < count)
		refuse_duplicate(rel, "Rows with the same key were written as the conversion began.");
	wide_progress_end();
}

static void
build_views(Relation rel, List *views)
{
	uint64 count = 0;

	wide_progress_begin(RelationGetRelid(rel), "convert", "views");
	foreach_ptr(const WideView, view, views)
	{
		wide_progress_update(count++, list_length(views));
		wide_view_refresh(view->relid);
	}
	wide_progress_end();
}

typedef void (*Action)(Relation rel, Relation shadow, WideWriter *writer, const LsmRecord *record);

static void
delete_row(Relation rel, Relation shadow, WideWriter *writer, const LsmRecord *record)
{
	LsmRecord tombstone = wide_view_tombstone(record, record->time);

	wide_writer_put(writer, &tombstone);
}

static void
insert_row(Relation rel, Relation shadow, WideWriter *writer, const LsmRecord *record)
{
	if (wide_record_is_live(wide_writer_lock(writer, wide_record_key(record)), wide_now()))
		refuse_duplicate(
			rel, psprintf("Key %s was written twice during the conversion.",
						  wide_describe_key(shadow, record->key, wide_table(shadow)->nkeys)));
	wide_writer_put(writer, record);
	wide_drain();
}

/* Acts on the row that a snapshot sees in each of the places.  Returns how many those are. */
static uint64
visit_places(Relation rel, Relation shadow, Snapshot snapshot, Tuplesortstate *places, Action act)
{
	WideConverter *converter = wide_converter_begin(rel, shadow, snapshot);
	Snapshot latest = latest_snapshot();
	WideWriter *writer =
		wide_observed_writer(shadow, latest, GetCurrentCommandId(true), NULL, NULL);
	bytea *previous = NULL;
	uint64 count = 0;
	Datum datum;
	bool isnull;

	tuplesort_rescan(places);
	while (tuplesort_getdatum(places, true, true, &datum, &isnull, NULL))
	{
		bytea *bytes = DatumGetByteaPP(datum);
		LsmSlice place = {(const uint8 *) VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes)};

		if (previous == NULL || VARSIZE_ANY_EXHDR(previous) != place.len ||
			memcmp(VARDATA_ANY(previous), place.data, place.len) != 0)
		{
			const LsmRecord *record = wide_converter_at(converter, place);

			if (record != NULL)
				act(rel, shadow, writer, record);
			wide_progress_update(++count, 0);
		}
		if (previous != NULL)
			pfree(previous);
		previous = bytes;
	}
	wide_writer_end(writer);
	UnregisterSnapshot(latest);
	wide_converter_end(converter);
	return count;
}

/* One round.  It replaces the snapshot, and returns the number of places that had changed. */
static uint64
catch_up(Relation rel, Relation shadow, Snapshot *snapshot)
{
	Snapshot next = latest_snapshot();
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "wide catch-up", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Tuplesortstate *places = wide_changed_places(rel, *snapshot, next);
	uint64 count = visit_places(rel, shadow, *snapshot, places, delete_row);

	visit_places(rel, shadow, next, places, insert_row);
	tuplesort_end(places);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
	UnregisterSnapshot(*snapshot);
	*snapshot = next;
	return count;
}

/* Goes on while it gains on the writers.  If it cannot, waiting only makes the lock longer. */
static void
draw_near(Relation rel, Relation shadow, Snapshot *snapshot)
{
	uint64 count = PG_UINT64_MAX;
	uint64 previous;

	do
	{
		previous = count;
		count = catch_up(rel, shadow, snapshot);
	} while (count > FEW_CHANGES && count < previous);
}

void
wide_fill_shadow(Relation rel, Oid shadow_relid)
{
	Relation shadow = table_open(shadow_relid, NoLock);
	List *views = wide_views(shadow);
	Snapshot snapshot = latest_snapshot();
	int patience = WIDE_FIRST_PATIENCE;

	copy_rows(rel, shadow, snapshot);
	table_close(shadow, NoLock);
	build_views(rel, views);

	shadow = table_open(shadow_relid, NoLock);
	wide_progress_begin(RelationGetRelid(rel), "convert", "changes");
	do
		draw_near(rel, shadow, &snapshot);
	while (!wide_try_lock(RelationGetRelid(rel), AccessExclusiveLock, &patience));
	catch_up(rel, shadow, &snapshot);
	wide_progress_end();
	table_close(shadow, NoLock);
	UnregisterSnapshot(snapshot);
}

/* ---- Back to a heap ---- */

/* The rows are frozen, so that a snapshot from before finds these rather than none. */
Oid
wide_copy_to_heap(Relation rel)
{
	WideStore *store = wide_store_open(rel, AccessShareLock);
	Oid relid = make_new_heap(RelationGetRelid(rel), store->rel->rd_rel->reltablespace,
							  HEAP_TABLE_AM_OID, RELPERSISTENCE_PERMANENT, AccessExclusiveLock);

	wide_store_close(store);
	NewRelationCreateToastTable(relid, (Datum) 0);

	Relation heap = table_open(relid, AccessExclusiveLock);
	Snapshot snapshot = latest_snapshot();
	TupleTableSlot *slot = MakeSingleTupleTableSlot(RelationGetDescr(rel), &TTSOpsVirtual);
	WideReader *reader = wide_reader_begin(rel, snapshot, &(WideReadOptions){.all_columns = true});
	MemoryContext row_context =
		AllocSetContextCreate(CurrentMemoryContext, "wide row", ALLOCSET_DEFAULT_SIZES);
	BulkInsertState bulk = GetBulkInsertState();
	CommandId cid = GetCurrentCommandId(true);
	uint64 total = estimate_rows(rel);

	wide_progress_begin(RelationGetRelid(rel), "revert", "rows");
	wide_reader_seek(reader, &(LsmRange){0});
	for (uint64 count = 1; wide_reader_next(reader, slot); count++)
	{
		MemoryContext caller = MemoryContextSwitchTo(row_context);

		table_tuple_insert(heap, slot, cid, TABLE_INSERT_SKIP_FSM | TABLE_INSERT_FROZEN, bulk);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(row_context);
		wide_progress_update(count, total);
		CHECK_FOR_INTERRUPTS();
	}
	wide_progress_end();
	FreeBulkInsertState(bulk);
	wide_reader_end(reader);
	ExecDropSingleTupleTableSlot(slot);
	UnregisterSnapshot(snapshot);
	table_close(heap, NoLock);
	return relid;
}

static bool
has_expiry(const WideTable *table, const LsmRecord *record, const Bitmapset *columns)
{
	for (int i = 0; i < record->ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];

		if (cell->column == WIDE_CELL_MARKER || !wide_cell_gives_life(table, cell))
			continue;

		const WideColumn *column = &table->columns[cell->column - 1];

		if (!column->dropped && (columns == NULL || bms_is_member(cell->column, columns)) &&
			wide_cell_next_expiry(cell, &column->type, wide_now()) < record->expiry)
			return true;
	}
	return columns == NULL && record->expiry != LSM_NEVER;
}

int64
wide_count_expiring(Relation rel, const Bitmapset *columns)
{
	const WideTable *table = wide_table(rel);
	Snapshot snapshot = latest_snapshot();
	WideStored *stored = wide_stored_begin(wide_store_open(rel, AccessShareLock), table, snapshot);
	const LsmRecord *record;
	int64 count = 0;

	while ((record = wide_stored_next(stored)) != NULL)
		count +=
			!wide_is_statics(table, wide_record_key(record)) && has_expiry(table, record, columns);
	wide_store_close(stored->store);
	UnregisterSnapshot(snapshot);
	return count;
}
