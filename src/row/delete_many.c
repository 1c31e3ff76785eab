/*
 * delete_many.c
 *	  Deleting a range by one record, and the rows of a scan by one load.
 *
 * The first takes every key in the range, whoever may write it.  The second takes
 * only rows that a snapshot has shown, as SQL's DELETE must.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "utils/memutils.h"

#include "src/host/maintain.h"
#include "src/row/batch.h"
#include "src/row/delete_many.h"
#include "src/row/writer_state.h"
#include "src/settings.h"

/* ---- Ranges ---- */

typedef struct RangeVisit
{
	WideWriter *writer;
	WideStamp stamp;
	WideDeletedRow deleted;
	void *arg;
} RangeVisit;

/* Whether a record tells no more than the range's tombstone does. */
static bool
is_plain_tombstone(const LsmRecord *record, const WideStamp *stamp)
{
	return record->kind == LSM_DELETE && record->ncells == 1 &&
		   record->cells[0].time == stamp->time;
}

/* Puts back what outlives the delete, and returns whether a row is gone. */
static bool
visit_record(const RangeVisit *visit, const LsmRecord *before)
{
	WideWriter *writer = visit->writer;
	WideKey key = wide_record_key(before);
	LsmRecord *after = wide_delete_cells(writer->table, key, before, &visit->stamp);

	wide_finish_record(writer->rel, writer->table, after);
	if (!is_plain_tombstone(after, &visit->stamp))
		wide_append(writer, after, NULL);
	if (before->kind == LSM_PUT)
		wide_writer_wrote(writer, before, after);
	if (!wide_record_is_live(before, visit->stamp.now))
		return false;

	wide_note_loss(writer, before);
	if (wide_record_is_live(after, visit->stamp.now))
		return false;
	if (visit->deleted != NULL)
		visit->deleted(visit->arg, before, wide_statics_beside(writer, key, before));
	return true;
}

/* The tombstone holds the range, so what lies under it no longer changes. */
static uint64
visit_range(const RangeVisit *visit, const LsmRange *range)
{
	WideStore *store = visit->writer->access.store;
	WideVisibility under = visit->writer->access.latest;
	MemoryContext whole =
		AllocSetContextCreate(CurrentMemoryContext, "wide deleted range", ALLOCSET_DEFAULT_SIZES);
	MemoryContext each = AllocSetContextCreate(whole, "wide deleted row", ALLOCSET_DEFAULT_SIZES);
	LsmScan *scan = lsm_scan_create(store->db, wide_arena(whole),
									&(LsmScanOptions){.view = &under.view, .with_dead = true});
	MemoryContext caller = MemoryContextSwitchTo(each);
	const WideTable *table = visit->writer->table;
	WideRecordRoom room = {.context = whole};
	uint64 count = 0;

	under.own_before = visit->stamp.cid;
	wide_store_check(store, lsm_scan_seek(scan, range));
	for (;;)
	{
		const LsmRecord *record;

		CHECK_FOR_INTERRUPTS();
		wide_store_check(store, lsm_scan_next(scan, &record));
		if (record == NULL)
			break;
		count += visit_record(visit, wide_supply_missing(table, table->natts, record, &room));
		wide_request_maintenance(visit->writer->rel, store);
		MemoryContextReset(each);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(whole);
	return count;
}

/* Returns whether anything in the range may be later than the delete. */
static bool
write_tombstone(WideWriter *writer, LsmRange range, const WideStamp *stamp)
{
	WideStore *store = writer->access.store;
	LsmRangeDelete deletion = {range, stamp->xid, stamp->cid, stamp->time, stamp->dated};
	LsmGuard guard = {.view = &writer->access.snapshot.view,
					  .unchanged = IsolationUsesXactSnapshot()};
	LsmVerdict verdict;
	bool outlived;

	wide_store_check(store, lsm_delete_range(store->db, &deletion, &guard, &verdict, &outlived));
	if (verdict == LSM_CHANGED)
		wide_report_concurrent_update();
	pgstat_count_heap_delete(store->rel);
	return outlived;
}

uint64
wide_writer_delete_range(WideWriter *writer, LsmRange range, WideDeletedRow deleted, void *arg)
{
	/* A command of its own tells the tombstone from all that this transaction put under it. */
	wide_pending_make_way(writer);
	CommandCounterIncrement();

	MemoryContext caller = wide_writer_enter_row(writer);
	RangeVisit visit = {writer, writer->stamp, deleted, arg};
	uint64 count = 0;

	visit.stamp.cid = GetCurrentCommandId(true);
	if (range.lower.len == 0)
		range.lower = wide_rows_of(range.partition).lower;
	if (writer->hooks.statics_first)
		wide_lock_and_read(writer, (WideKey){range.partition, (uint32) range.partition.len});
	MemoryContextSwitchTo(caller);

	/* A predicate lock on a row is found only by that row's key. */
	if (write_tombstone(writer, range, &visit.stamp) || writer->hooks.observers != NIL ||
		deleted != NULL || IsolationIsSerializable())
		count = visit_range(&visit, &range);
	return count;
}

/* ---- Sweeps ---- */

struct WideSweep
{
	WideWriter *writer;
	LsmBatch *batch;
	LsmRecord *tombstone; /* the same for all but its key */
	uint64 count;
};

WideSweep *
wide_sweep_begin(WideWriter *writer)
{
	/* This may be the writer's first write, which brings its late observer. */
	MemoryContextSwitchTo(wide_writer_enter_row(writer));
	if (writer->hooks.observers != NIL || writer->hooks.statics_first)
		return NULL;

	MemoryContext caller = MemoryContextSwitchTo(writer->context);

	WideSweep *sweep = palloc0(sizeof(WideSweep));

	sweep->writer = writer;
	sweep->batch = lsm_batch_create(wide_arena(writer->context));
	sweep->tombstone = wide_delete_cells(writer->table, (WideKey){0}, NULL, &writer->stamp);
	sweep->tombstone->kind = LSM_DELETE;
	sweep->tombstone->expiry = LSM_NEVER;
	MemoryContextSwitchTo(caller);
	return sweep;
}

void
wide_sweep_add(WideSweep *sweep, WideKey key)
{
	sweep->tombstone->key = key.bytes;
	sweep->tombstone->partition_len = key.partition_len;
	wide_batch_add(sweep->batch, sweep->tombstone, wide_batch_memory);
	sweep->count++;
}

static void
check_predicate_locks(const WideSweep *sweep)
{
	const LsmRecord *record;

	lsm_batch_rewind(sweep->batch);
	while ((record = lsm_batch_next(sweep->batch)) != NULL)
	{
		wide_check_predicate_locks(sweep->writer->access.store->rel, record);
		CHECK_FOR_INTERRUPTS();
	}
}

bool
wide_sweep_end(WideSweep *sweep, uint64 *count)
{
	WideWriter *writer = sweep->writer;
	WideStore *store = writer->access.store;
	WideVisibility shown;
	LsmGuard guard = {
		.view = &shown.view, .unchanged = true, .undated = true, .dated = writer->stamp.dated};
	LsmVerdict verdict;

	wide_pending_make_way(writer);
	wide_see_snapshot(&shown, writer->access.snapshot.snapshot, NULL);
	wide_store_check(store, lsm_load(store->db, sweep->batch, &guard, &verdict));
	*count = verdict == LSM_WRITTEN ? sweep->count : 0;
	for (uint64 i = 0; i < *count; i++)
		pgstat_count_heap_delete(store->rel);
	if (*count > 0 && IsolationIsSerializable())
		check_predicate_locks(sweep);
	lsm_batch_destroy(sweep->batch);
	return verdict == LSM_WRITTEN;
}
