/*
 * am.c
 *	  The table access method of stores.
 *
 * The main fork belongs to the engine.  Creating, truncating and copying the
 * file are as for a heap, and whatever needs tuple ids is refused.
 */
#include "postgres.h"

#include "access/multixact.h"
#include "access/tableam.h"
#include "fmgr.h"
#include "storage/bufmgr.h"

#include "src/compat.h"
#include "src/store/maintain.h"

static void
refuse(void)
{
	ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
			errmsg("cannot do this to the store of a wide table"),
			errhint("Use the wide table instead."));
}

/* It never returns, so its signature does not matter. */
#define REFUSE(callback) routine->callback = (__typeof__(routine->callback)) refuse

static const TupleTableSlotOps *
slot_callbacks(Relation rel)
{
	return &TTSOpsVirtual;
}

static bool
needs_toast_table(Relation rel)
{
	return false;
}

static void
vacuum_store(Relation rel, VacuumParams *params, BufferAccessStrategy strategy)
{
	wide_vacuum(rel, params);
}

static void
set_new_file(Relation rel, const RelFileLocator *locator, char persistence,
			 TransactionId *frozen_xid, MultiXactId *min_multi)
{
	GetHeapamTableAmRoutine()->relation_set_new_filelocator(rel, locator, persistence, frozen_xid,
															min_multi);
	*min_multi = InvalidMultiXactId;
}

static void
estimate_size(Relation rel, int32 *widths, BlockNumber *pages, double *tuples, double *all_visible)
{
	*pages = RelationGetNumberOfBlocks(rel);
	*tuples = *pages;
	*all_visible = 0;
}

static TableScanDesc
begin_scan(Relation rel, Snapshot snapshot, int nkeys, ScanKey keys, ParallelTableScanDesc parallel,
		   uint32 flags)
{
	TableScanDesc scan = palloc0(sizeof(TableScanDescData));

	scan->rs_rd = rel;
	scan->rs_flags = flags;
	return scan;
}

static void
end_scan(TableScanDesc scan)
{
	pfree(scan);
}

/* Statistics belong to the wide table. */
static bool
analyze_no_block(void)
{
	return false;
}

static void
fill_routine(TableAmRoutine *routine)
{
	const TableAmRoutine *heap = GetHeapamTableAmRoutine();

	routine->type = T_TableAmRoutine;
	routine->slot_callbacks = slot_callbacks;
	routine->scan_begin = begin_scan;
	routine->scan_end = end_scan;
	routine->scan_analyze_next_block =
		(__typeof__(routine->scan_analyze_next_block)) (pg_funcptr_t) analyze_no_block;
	routine->relation_set_new_filelocator = set_new_file;
	routine->relation_nontransactional_truncate = heap->relation_nontransactional_truncate;
	routine->relation_copy_data = heap->relation_copy_data;
	routine->relation_size = table_block_relation_size;
	routine->relation_needs_toast_table = needs_toast_table;
	routine->relation_estimate_size = estimate_size;
	routine->relation_vacuum = vacuum_store;

	REFUSE(scan_rescan);
	REFUSE(scan_getnextslot);
	REFUSE(tuple_insert);
	REFUSE(multi_insert);
	REFUSE(relation_copy_for_cluster);
	REFUSE(parallelscan_estimate);
	REFUSE(parallelscan_initialize);
	REFUSE(parallelscan_reinitialize);
	REFUSE(index_fetch_begin);
	REFUSE(index_fetch_reset);
	REFUSE(index_fetch_end);
	REFUSE(index_fetch_tuple);
	REFUSE(index_delete_tuples);
	REFUSE(index_build_range_scan);
	REFUSE(index_validate_scan);
	REFUSE(tuple_fetch_row_version);
	REFUSE(tuple_tid_valid);
	REFUSE(tuple_get_latest_tid);
	REFUSE(tuple_satisfies_snapshot);
	REFUSE(tuple_insert_speculative);
	REFUSE(tuple_complete_speculative);
	REFUSE(tuple_delete);
	REFUSE(tuple_update);
	REFUSE(tuple_lock);
	REFUSE(scan_analyze_next_tuple);
	REFUSE(scan_sample_next_block);
	REFUSE(scan_sample_next_tuple);
}

PG_FUNCTION_INFO_V1(wide_store_handler);

Datum
wide_store_handler(PG_FUNCTION_ARGS)
{
	static TableAmRoutine routine;

	if (routine.type == T_Invalid)
		fill_routine(&routine);
	PG_RETURN_POINTER(&routine);
}
