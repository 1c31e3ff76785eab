/*
 * dump.c
 *	  Scanning a store, which yields its table's live records as text.
 *
 * pg_dump locks only the store, and DDL on a table waits for its store.  Were
 * the scan to lock the table too, the two would deadlock; so it does not.
 *
 * In a walsender the scan is a subscriber's first copy, and starts with a heading.
 */
#include "postgres.h"

#include "access/relscan.h"
#include "access/skey.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "replication/walsender.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#include "src/am/access.h"
#include "src/am/analyze.h"
#include "src/am/routines.h"
#include "src/catalog/snapshot.h"
#include "src/host/store.h"
#include "src/host/visibility.h"
#include "src/line/record.h"
#include "src/replicate/send.h"
#include "src/row/missing.h"
#include "src/row/writer.h"
#include "src/settings.h"

/* Records are printed about this many bytes at a time, to spread the cost of the settings. */
#define BATCH_SIZE (64 * 1024)

typedef struct StoreScan
{
	TableScanDescData base;
	WideStore *store; /* NULL if there is nothing to read */
	WideVisibility visibility;
	const WideTable *table;
	int natts; /* the columns that a dump with this snapshot declares */
	WideRecordWriter *writer;
	LsmScan *records;
	text *head; /* a row to give before them, or NULL */
	bool head_only;
	bool started;
	bool ended;
	MemoryContext batch_context;
	List *batch; /* of text */
	int next;
} StoreScan;

static void
open_store(StoreScan *scan, Oid relid)
{
	Relation table = RelationIdGetRelation(relid);

	if (!RelationIsValid(table))
		elog(ERROR, "could not open relation with OID %u", relid);
	scan->store = wide_store_open(table, AccessShareLock);
	scan->table = wide_table(table);
	scan->natts = wide_columns_in_snapshot(scan->table, scan->base.rs_snapshot);
	scan->writer = wide_record_writer(table);
	if (am_walsender)
	{
		wide_check_store_in_snapshot(table, scan->table, scan->base.rs_snapshot);
		scan->head = wide_first_copy_head(table, scan->natts);
		scan->head_only = wide_subscriber_derives(table);
	}
	RelationClose(table);

	/* A dump must not lose the rows that wide.clock_offset hides. */
	wide_see_snapshot(&scan->visibility, scan->base.rs_snapshot, scan->base.rs_rd);
	scan->visibility.view.now -= wide_clock_offset;
	scan->records = lsm_scan_create(scan->store->db, wide_arena(CurrentMemoryContext),
									&(LsmScanOptions){.view = &scan->visibility.view});
	scan->batch_context =
		AllocSetContextCreate(CurrentMemoryContext, "wide dump", ALLOCSET_DEFAULT_SIZES);
}

static TableScanDesc
begin_scan(Relation rel, Snapshot snapshot, int nkeys, ScanKey keys, ParallelTableScanDesc parallel,
		   uint32 flags)
{
	StoreScan *scan = palloc0(sizeof(StoreScan));

	scan->base = (TableScanDescData){
		.rs_rd = rel, .rs_snapshot = snapshot, .rs_flags = flags, .rs_parallel = parallel};

	if (flags & SO_TYPE_ANALYZE)
		return &scan->base;
	if (!(flags & SO_TYPE_SEQSCAN) || nkeys > 0 || !IsMVCCSnapshot(snapshot))
		wide_refuse_on_store();

	Oid relid = wide_check_store_readable(rel);

	if (OidIsValid(relid))
		open_store(scan, relid);
	return &scan->base;
}

static void
end_scan(TableScanDesc base)
{
	StoreScan *scan = (StoreScan *) base;

	if (scan->store != NULL)
	{
		MemoryContextDelete(scan->batch_context);
		wide_store_close(scan->store);
	}
	if (base->rs_flags & SO_TYPE_ANALYZE)
		wide_analyze_table_later(base->rs_rd);
	if (base->rs_flags & SO_TEMP_SNAPSHOT)
		UnregisterSnapshot(base->rs_snapshot);
	pfree(scan);
}

static void
rescan(TableScanDesc base, ScanKey keys, bool set_params, bool allow_strategy, bool allow_sync,
	   bool allow_pagemode)
{
	StoreScan *scan = (StoreScan *) base;

	scan->started = scan->ended = false;
	scan->batch = NIL;
	scan->next = 0;
}

/* Of the processes in a parallel scan, the first to come reads everything. */
static bool
claim(const StoreScan *scan)
{
	ParallelBlockTableScanDesc shared = (ParallelBlockTableScanDesc) scan->base.rs_parallel;

	return shared == NULL || pg_atomic_fetch_add_u64(&shared->phs_nallocated, 1) == 0;
}

static void
start(StoreScan *scan)
{
	LsmRange everything = {0};

	scan->started = true;
	scan->ended = scan->store == NULL || !claim(scan);
	if (!scan->ended && scan->head != NULL)
	{
		scan->batch = list_make1(scan->head);
		scan->ended = scan->head_only;
	}
	if (scan->ended)
		return;
	pgstat_count_heap_scan(scan->base.rs_rd);
	wide_drain_before(scan->visibility.own_before);
	wide_predicate_lock_range(scan->base.rs_rd, &everything, scan->base.rs_snapshot);
	wide_store_check(scan->store, lsm_scan_seek(scan->records, &everything));
}

static void
fill_batch(StoreScan *scan)
{
	MemoryContextReset(scan->batch_context);

	MemoryContext caller = MemoryContextSwitchTo(scan->batch_context);
	int level = wide_use_output_settings();
	WideRecordRoom room = {.context = scan->batch_context};
	StringInfoData line;

	initStringInfo(&line);
	scan->batch = NIL;
	scan->next = 0;
	for (int size = 0; size < BATCH_SIZE; size += line.len + 1)
	{
		const LsmRecord *record;

		CHECK_FOR_INTERRUPTS();
		wide_store_check(scan->store, lsm_scan_next(scan->records, &record));
		scan->ended = record == NULL;
		if (scan->ended)
			break;
		record = wide_supply_missing(scan->table, scan->natts, record, &room);
		resetStringInfo(&line);
		if (wide_record_write(scan->writer, record, scan->visibility.view.now, &line))
			scan->batch = lappend(scan->batch, cstring_to_text_with_len(line.data, line.len));
	}
	AtEOXact_GUC(false, level);
	MemoryContextSwitchTo(caller);
}

static bool
next_record(TableScanDesc base, ScanDirection direction, TupleTableSlot *slot)
{
	StoreScan *scan = (StoreScan *) base;

	if (ScanDirectionIsBackward(direction))
		wide_refuse_on_store();
	if (!scan->started)
		start(scan);
	ExecClearTuple(slot);
	while (scan->next == list_length(scan->batch))
	{
		if (scan->ended)
			return false;
		fill_batch(scan);
	}
	slot->tts_values[0] = PointerGetDatum(list_nth(scan->batch, scan->next++));
	slot->tts_isnull[0] = false;
	ExecStoreVirtualTuple(slot);
	return true;
}

/* Statistics belong to the wide table. */
static bool
analyze_no_block(void)
{
	return false;
}

void
wide_add_dump_routines(TableAmRoutine *routine)
{
	routine->scan_begin = begin_scan;
	routine->scan_end = end_scan;
	routine->scan_rescan = rescan;
	routine->scan_getnextslot = next_record;
	routine->parallelscan_estimate = table_block_parallelscan_estimate;
	routine->parallelscan_initialize = table_block_parallelscan_initialize;
	routine->parallelscan_reinitialize = table_block_parallelscan_reinitialize;
	routine->scan_analyze_next_block =
		(__typeof__(routine->scan_analyze_next_block)) (pg_funcptr_t) analyze_no_block;
}
