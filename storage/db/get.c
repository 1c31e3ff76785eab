/*
 * get.c
 *	  Reading the versions of one key.
 */
#include "storage/db/scan.h"

static void
raise_deleted_time(LsmScan *scan, LsmRecord *tombstone, const LsmRangeDelete *deletion)
{
	LsmCell *cells = lsm_env_alloc(scan->work, ((size_t) tombstone->ncells + 1) * sizeof(LsmCell));
	const LsmCell *old = tombstone->cells;
	const LsmCell *end = old + tombstone->ncells;
	int count = 0;

	while (old < end && old->column < LSM_CELL_DELETED)
		cells[count++] = *old++;
	if (old < end && old->column == LSM_CELL_DELETED && (old++)->time >= deletion->time)
		return;
	cells[count++] = (LsmCell){.column = LSM_CELL_DELETED,
							   .kind = LSM_CELL_NULL,
							   .dated = deletion->dated,
							   .time = deletion->time,
							   .expiry = LSM_NEVER};
	while (old < end)
		cells[count++] = *old++;
	tombstone->cells = cells;
	tombstone->ncells = count;
}

/* The newest delete of a key need not be the latest, so a tombstone tells of every range's. */
static void
date_tombstone(LsmScan *scan, LsmRecord *tombstone)
{
	const LsmView *view = scan->options.view;
	const LsmRangeDelete *latest = NULL;

	for (int i = 0; i < scan->probe.covers.count; i++)
	{
		const LsmRangeDelete *cover = lsm_probe_cover(&scan->probe, i);

		if (cover != NULL && (latest == NULL || cover->time > latest->time) &&
			lsm_sees(view, cover->xid, cover->cid))
			latest = cover;
	}
	if (latest != NULL)
		raise_deleted_time(scan, tombstone, latest);
}

/* Gives the first visible version at or under the probe's, after passing some. */
static LsmStatus
next_version(LsmScan *scan, int skip, const LsmRecord **row)
{
	LsmProbe *probe = &scan->probe;

	while (probe->current != NULL)
	{
		if (!lsm_scan_sees(scan, lsm_input_record(probe->current)))
			lsm_scan_dismisses(scan, probe->current);
		else if (skip-- == 0)
			break;
		LSM_TRY(lsm_probe_next(probe));
	}
	if (probe->current == NULL || lsm_scan_buries(scan, &probe->current->cursor->record))
		return LSM_OK;
	LSM_TRY(lsm_scan_deliver(scan, probe->current, row));
	if ((*row)->kind == LSM_DELETE && scan->options.projection.columns == NULL)
		date_tombstone(scan, &probe->current->cursor->record);
	return LSM_OK;
}

static LsmStatus
probe_from_top(LsmScan *scan, const LsmRecord **row)
{
	lsm_env_arena_reset(scan->work);
	scan->epoch = scan->db->epoch;
	lsm_probe_init(&scan->probe, scan->db, scan->work, &scan->options.projection, &scan->stats);
	scan->probe.xmin = scan->options.view->xmin;
	LSM_TRY(lsm_probe_first(&scan->probe, &scan->wanted));
	return next_version(scan, scan->versions, row);
}

static LsmStatus
probe_anew(LsmScan *scan, const LsmRecord **row)
{
	LsmStatus status;

	while ((status = probe_from_top(scan, row)) == LSM_STALE)
		LSM_TRY(lsm_recover(scan->db, scan->epoch));
	return status;
}

LsmStatus
lsm_scan_get(LsmScan *scan, LsmSlice key, size_t partition_len, const LsmRecord **record)
{
	/* The key may be that of the scan's last record. */
	lsm_buffer_set(&scan->last, key);
	scan->wanted.key = lsm_buffer_slice(&scan->last);
	scan->wanted.partition_len = (uint32_t) partition_len;
	scan->versions = 0;

	*record = NULL;
	LSM_TRY(lsm_scan_begin(scan));
	return probe_anew(scan, record);
}

LsmStatus
lsm_scan_get_older(LsmScan *scan, const LsmRecord **record)
{
	LsmStatus status = LSM_STALE;

	*record = NULL;
	scan->versions++;
	if (scan->epoch == scan->db->epoch)
		status = next_version(scan, 1, record);
	return status == LSM_STALE ? probe_anew(scan, record) : status;
}
