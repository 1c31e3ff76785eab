/*
 * scan.c
 *	  Reading rows: of each key, the newest version that a view sees.
 *
 * This takes many rows at a time where it can, and leaves the rest to walk.c.
 */
#include "storage/db/scan.h"

#include "storage/run/block.h"

/*
 * A layer that has given so many rows on end is tried for a stride.  Strides start
 * short and double, so that a reader who wants few rows pays for few more.
 */
#define STREAK_FOR_STRIDE 3

LsmScan *
lsm_scan_create(Lsm *db, LsmArena *arena, const LsmScanOptions *options)
{
	LsmScan *scan = lsm_env_alloc(arena, sizeof(*scan));

	*scan = (LsmScan){.db = db,
					  .options = *options,
					  .work = lsm_env_arena(arena),
					  .range = {{.arena = arena}, {.arena = arena}},
					  .last = {.arena = arena},
					  .passing = {.arena = arena},
					  .stride = {.space = {.arena = arena},
								 .keys = {.arena = arena},
								 .keyless = options->keyless}};
	lsm_trail_init(&scan->trail, db, arena, options, &scan->range);
	return scan;
}

const LsmScanStats *
lsm_scan_stats(const LsmScan *scan)
{
	return &scan->stats;
}

int64_t
lsm_scan_now(const LsmScan *scan)
{
	return scan->now;
}

/* What was purged counts as expired, even if the clock has since stepped back. */
LsmStatus
lsm_scan_begin(LsmScan *scan)
{
	scan->merging = false;
	scan->stride.count = scan->strode = 0;
	scan->passing.len = 0;
	scan->on_row = false;
	scan->next_kept = LSM_SLAB_ROWS;
	LSM_TRY(lsm_refresh(scan->db));
	scan->now = LSM_MAX(scan->options.view->now, scan->db->manifest.purged_time);
	return LSM_OK;
}

LsmStatus
lsm_scan_seek(LsmScan *scan, const LsmRange *range)
{
	LSM_TRY(lsm_scan_begin(scan));
	if (range->upper.data != NULL && lsm_compare(range->lower, range->upper) >= 0)
		return LSM_OK;

	scan->partition_len = range->partition.len;
	lsm_bounds_set(&scan->range, range);
	return lsm_walk_begin(scan);
}

static bool
may_stride(const LsmScan *scan)
{
	return scan->merging && scan->leader != NULL && scan->options.projection.columns != NULL &&
		   scan->passing.len == 0;
}

/* Whether the leader has keys that are no rows to the caller.  Each is first in its partition. */
static bool
must_avoid_bare_keys(const LsmScan *scan)
{
	return scan->options.skip_bare && scan->leader->has_bare_keys;
}

/* The manifest names it once, for the runs of a load. */
static void
name_writer(LsmScan *scan)
{
	for (int i = 0; i < scan->stride.count && scan->leader->writer != LSM_FROZEN; i++)
	{
		scan->stride.records[i].xid = scan->leader->writer;
		scan->stride.records[i].cid = scan->leader->writer_cid;
	}
}

/* The last row showed that the view sees whoever loaded its run. */
static LsmStatus
take_stride(LsmScan *scan)
{
	LsmStride *stride = &scan->stride;

	scan->strode = 0;
	LSM_TRY(lsm_merge_stride(&scan->merge, stride));
	if (stride->count < stride->most)
		scan->streak = stride->count < STREAK_FOR_STRIDE ? 0 : STREAK_FOR_STRIDE - 1;
	else
		stride->most = LSM_MIN(2 * stride->most, LSM_MAX_STRIDE);

	name_writer(scan);
	if (stride->count > 0)
		lsm_buffer_set(&scan->last, scan->leader->cursor->record.key);
	return LSM_OK;
}

/* Makes a stride of the next rows that were kept of a slab, as far as they lie side by side. */
static LsmStatus
stride_kept(LsmScan *scan)
{
	int first = scan->next_kept;
	int end = LSM_MIN(lsm_mask_find(&scan->kept, first, false), first + LSM_MAX_STRIDE);

	scan->strode = 0;
	scan->next_kept = lsm_mask_find(&scan->kept, end, true);
	LSM_TRY(
		lsm_block_stride(scan->slab.block, scan->slab.first + first, end - first, &scan->stride));
	name_writer(scan);
	return LSM_OK;
}

/* Leaves *record alone if it has taken a stride instead, or at the end. */
static LsmStatus
advance(LsmScan *scan, const LsmRecord **record)
{
	scan->on_row = false;
	if (scan->next_kept < LSM_SLAB_ROWS)
		return stride_kept(scan);
	if (!scan->by_slabs && scan->streak >= STREAK_FOR_STRIDE && may_stride(scan) &&
		!must_avoid_bare_keys(scan))
	{
		LSM_TRY(lsm_never_stale(take_stride(scan)));
		if (scan->stride.count > 0)
			return LSM_OK;
	}
	return lsm_walk_next(scan, record);
}

LsmStatus
lsm_scan_next(LsmScan *scan, const LsmRecord **record)
{
	*record = NULL;
	if (scan->strode == scan->stride.count)
		LSM_TRY(advance(scan, record));
	if (scan->strode < scan->stride.count)
		*record = &scan->stride.records[scan->strode++];
	return LSM_OK;
}

int
lsm_scan_take_rest(LsmScan *scan)
{
	int rest = scan->stride.count - scan->strode;

	scan->strode += rest;
	return rest;
}

void
lsm_scan_pass(LsmScan *scan, LsmSlice prefix)
{
	lsm_buffer_set(&scan->passing, prefix);
	while (scan->strode < scan->stride.count &&
		   lsm_scan_passes(scan, scan->stride.records[scan->strode].key))
		scan->strode++;
	if (prefix.len <= scan->partition_len)
		scan->merging = false;
}

void
lsm_scan_demand(LsmScan *scan, const LsmDemand *demands, int count)
{
	scan->demands = demands;
	scan->ndemands = count;
}

/* After a slab that was worth taking, one row is streak enough for the next. */
LsmStatus
lsm_scan_slab(LsmScan *scan, bool one_partition, LsmSlab *slab)
{
	bool may = scan->on_row && may_stride(scan) &&
			   (scan->streak >= STREAK_FOR_STRIDE || scan->slab.count >= LSM_FIRST_STRIDE);

	slab->count = 0;
	scan->by_slabs = true;
	scan->on_row = false;
	if (!may)
		return LSM_OK;

	LSM_TRY(lsm_walk_over(scan, one_partition || must_avoid_bare_keys(scan), &scan->slab));
	if (scan->slab.count < STREAK_FOR_STRIDE)
		scan->streak = 0;
	if (scan->slab.count > 0)
		lsm_buffer_set(&scan->last, scan->leader->cursor->record.key);
	*slab = scan->slab;
	return LSM_OK;
}

void
lsm_scan_keep(LsmScan *scan, const LsmMask *rows)
{
	scan->kept = *rows;
	scan->next_kept = lsm_mask_find(rows, 0, true);
}
