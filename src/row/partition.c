/*
 * partition.c
 *	  A writer's reads: the row under a key, its statics, and the rows that share them.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "src/row/rowlock.h"
#include "src/row/writer_state.h"

/* As a query under the statement's snapshot would read them, but with all our own writes. */
static const LsmRecord *
visible_statics(WideWriter *writer, WideKey key)
{
	WideStore *store = writer->access.store;
	Snapshot snapshot = writer->access.snapshot.snapshot;
	LsmRecord target = wide_lock_record(writer, key);
	const LsmRecord *statics;

	if (writer->statics_scan == NULL)
	{
		wide_see_snapshot(&writer->statics_view, snapshot, store->rel);
		writer->statics_view.own_before = InvalidCommandId;
		writer->statics_scan =
			lsm_scan_create(store->db, wide_arena(writer->context),
							&(LsmScanOptions){.view = &writer->statics_view.view});
	}
	wide_predicate_lock_row(store->rel, &target, snapshot);
	wide_store_check(store,
					 lsm_scan_get(writer->statics_scan, key.bytes, key.partition_len, &statics));
	return wide_copy_record(statics);
}

static bool
is_after_snapshot(const WideWriter *writer, const LsmRecord *version)
{
	const LsmView *snapshot = &writer->access.snapshot.view;

	return version != NULL && version->xid != LSM_FROZEN &&
		   !snapshot->sees(snapshot, version->xid, version->cid);
}

const LsmRecord *
wide_statics_beside(WideWriter *writer, WideKey key, const LsmRecord *before)
{
	if (!writer->table->has_statics)
		return NULL;

	WideKey bare = wide_bare_key(key);
	bool newest = writer->hooks.statics_first || is_after_snapshot(writer, before) ||
				  wide_was_refetched(writer->rel, bare, writer->stamp.cid);
	const LsmRecord *statics =
		newest ? wide_copy_newest_version(&writer->access, bare) : visible_statics(writer, bare);

	return wide_record_is_live(statics, writer->stamp.now) ? statics : NULL;
}

const LsmRecord *
wide_writer_fetch(WideWriter *writer, WideKey key, bool lock_statics, TupleTableSlot *slot)
{
	wide_pending_make_way(writer);

	MemoryContext caller = wide_writer_enter_row(writer);
	const WideTable *table = writer->table;
	bool bare = wide_is_statics(table, key);
	bool locks_statics = bare || (lock_statics && table->has_statics);
	const LsmRecord *statics =
		locks_statics ? wide_lock_and_read(writer, wide_bare_key(key)) : NULL;
	const LsmRecord *row = bare ? statics : wide_lock_and_read(writer, key);
	bool live = wide_record_is_live(row, writer->stamp.now);

	if (live)
	{
		if (!locks_statics)
			statics = wide_statics_beside(writer, key, row);
		wide_record_to_slot(table, row,
							wide_record_is_live(statics, writer->stamp.now) ? statics : NULL, slot);
		ExecMaterializeSlot(slot);
	}
	MemoryContextSwitchTo(caller);
	return live ? row : NULL;
}

bool
wide_writer_wrote_version(const WideWriter *writer, const LsmRecord *version)
{
	return wide_is_own_xid(version->xid) && version->cid == writer->stamp.cid;
}

void
wide_writer_visit_rows(WideWriter *writer, WideKey key, WideRowVisitor visit, void *arg)
{
	WideStore *store = writer->access.store;
	LsmRange rows = wide_rows_of(wide_bare_key(key).bytes);

	wide_pending_make_way(writer);

	MemoryContext whole =
		AllocSetContextCreate(CurrentMemoryContext, "wide partition", ALLOCSET_DEFAULT_SIZES);
	MemoryContext each = AllocSetContextCreate(whole, "wide visited row", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(whole);
	const LsmRecord *statics = wide_copy_newest_version(&writer->access, wide_bare_key(key));
	LsmScan *scan = lsm_scan_create(store->db, wide_arena(whole),
									&(LsmScanOptions){.view = &writer->access.latest.view});
	WideRecordRoom room = {.context = whole};
	const LsmRecord *row;

	if (!wide_record_is_live(statics, writer->stamp.now))
		statics = NULL;
	wide_store_check(store, lsm_scan_seek(scan, &rows));
	MemoryContextSwitchTo(each);
	do
	{
		MemoryContextReset(each);
		CHECK_FOR_INTERRUPTS();
		wide_store_check(store, lsm_scan_next(scan, &row));
		row = wide_supply_missing(writer->table, writer->table->natts, row, &room);
	} while (row != NULL && visit(arg, row, statics));
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(whole);
}

static bool
same_values(const LsmRecord *a, const LsmRecord *b)
{
	for (int i = 0; i < a->ncells; i++)
	{
		if (!wide_same_value(&a->cells[i], wide_record_cell(b, a->cells[i].column)))
			return false;
	}
	return true;
}

void
wide_writer_recheck(WideWriter *writer, const LsmRecord *row, const LsmRecord *statics)
{
	LsmRecord *completed = wide_merge_records(writer->table, NULL, row, writer->stamp.now);

	wide_complete_row(writer, completed, statics, wide_writer_slot(writer));
	if (same_values(completed, row))
		return;
	completed->xid = writer->stamp.xid;
	completed->cid = writer->stamp.cid;
	wide_apply_change(writer,
					  (WideVersions){wide_lock_and_read(writer, wide_record_key(row)), completed});
}
