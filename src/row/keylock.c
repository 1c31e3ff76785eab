/*
 * keylock.c
 *	  Lock records, and what the isolation level makes of a changed key.
 */
#include "postgres.h"

#include "access/xact.h"

#include "src/host/maintain.h"
#include "src/row/keylock.h"

/* The view of a guard that lets a change pass where it may, but notes it. */
typedef struct Watcher
{
	LsmView view;
	const WideVisibility *snapshot;
	bool *changed;
} Watcher;

void
wide_access_begin(WideKeyAccess *access, Relation rel, Snapshot snapshot)
{
	access->store = wide_store_open(rel, RowExclusiveLock);
	wide_do_owed_maintenance(rel, access->store);
	access->context = CurrentMemoryContext;
	access->table = wide_table(rel);
	access->scan = NULL;
	access->room = (WideRecordRoom){.context = CurrentMemoryContext};
	wide_see_snapshot_and_own(&access->snapshot, snapshot);
	wide_see_latest(&access->latest, snapshot);
}

void
wide_access_end(WideKeyAccess *access)
{
	wide_store_close(access->store);
}

void
wide_report_concurrent_update(void)
{
	ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg("could not serialize access due to concurrent update"));
}

void
wide_report_triggered_change(void)
{
	ereport(ERROR, errcode(ERRCODE_TRIGGERED_DATA_CHANGE_VIOLATION),
			errmsg("tuple to be updated or deleted was already modified by an operation "
				   "triggered by the current command"),
			errhint("Consider using an AFTER trigger instead of a BEFORE trigger to propagate "
					"changes to other rows."));
}

static bool
watcher_sees(const LsmView *view, LsmXid xid, uint32_t cid)
{
	const Watcher *watcher = (const Watcher *) view;
	const WideVisibility *snapshot = watcher->snapshot;

	if (wide_is_own_xid(xid))
	{
		*watcher->changed = cid >= snapshot->snapshot->curcid;
		return true;
	}
	*watcher->changed = !snapshot->view.sees(&snapshot->view, xid, cid);
	return !*watcher->changed || !IsolationUsesXactSnapshot();
}

WideHold
wide_hold_key(WideKeyAccess *access, const LsmRecord *lock, bool nowait)
{
	bool changed = false;
	Watcher watcher = {{watcher_sees, access->snapshot.view.xmin, 0}, &access->snapshot, &changed};
	LsmGuard guard = {.view = &watcher.view, .unchanged = true, .nowait = nowait};
	LsmVerdict verdict;
	int written;

	wide_store_check(access->store,
					 lsm_write(access->store->db, lock, 1, &guard, &written, &verdict));
	if (verdict == LSM_CHANGED)
		wide_report_concurrent_update();
	if (verdict == LSM_BUSY)
		return WIDE_HOLD_BUSY;
	return changed ? WIDE_HOLD_CHANGED : WIDE_HOLD_SAME;
}

const LsmRecord *
wide_newest_version(WideKeyAccess *access, WideKey key)
{
	LsmScanOptions options = {.view = &access->latest.view, .with_dead = true};
	const LsmRecord *record;

	if (access->scan == NULL)
		access->scan = lsm_scan_create(access->store->db, wide_arena(access->context), &options);
	wide_store_check(access->store,
					 lsm_scan_get(access->scan, key.bytes, key.partition_len, &record));
	return wide_supply_missing(access->table, access->table->natts, record, &access->room);
}

const LsmRecord *
wide_older_version(WideKeyAccess *access)
{
	const LsmRecord *record;

	wide_store_check(access->store, lsm_scan_get_older(access->scan, &record));
	return wide_supply_missing(access->table, access->table->natts, record, &access->room);
}

LsmRecord *
wide_copy_newest_version(WideKeyAccess *access, WideKey key)
{
	return wide_copy_record(wide_newest_version(access, key));
}

WideKeyAccess *
wide_timeless_access(Relation rel, Snapshot snapshot)
{
	WideKeyAccess *access = palloc(sizeof(WideKeyAccess));

	wide_access_begin(access, rel, snapshot);
	access->latest.view.now = PG_INT64_MIN;
	return access;
}

bool
wide_has_expired_cells(const LsmRecord *row, int64 now)
{
	for (int i = 0; i < row->ncells; i++)
		if (row->cells[i].expiry <= now)
			return true;
	return false;
}

/* A range tombstone may lie between the two. */
const LsmRecord *
wide_replaced_row(WideKeyAccess *timeless, const LsmRecord *before)
{
	const LsmRecord *older;

	wide_newest_version(timeless, wide_record_key(before));
	do
		older = wide_older_version(timeless);
	while (older != NULL && older->kind != LSM_PUT);
	return older != NULL ? wide_copy_record(older) : before;
}
