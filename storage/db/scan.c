/*
 * scan.c
 *	  Reading rows: of each key, the newest version that a view sees.
 *
 * When a layer goes from under it, a scan starts over on the new manifest just
 * past the last key that it gave.  The horizon of maintenance sees to it that
 * the versions which its view needs are still there.
 */
#include "storage/db/merge.h"
#include "storage/db/probe.h"
#include "storage/record/record.h"
#include "storage/run/block.h"

#define KEYS_BETWEEN_CHECKS 1024

/*
 * A layer that has given so many rows on end is tried for a stride.  Strides start
 * short and double, so that a reader who wants few rows pays for few more.
 */
#define STREAK_FOR_STRIDE 3
#define FIRST_STRIDE 16

/* About as many steps cost as much as a leap, which in reverse opens every layer again. */
#define STEPS_FOR_LEAP 4
#define STEPS_FOR_LEAP_BACK 64

struct LsmScan
{
	Lsm *db;
	LsmScanOptions options;
	LsmArena *work; /* of the merge or the probe */
	LsmScanStats stats;
	int64_t now;
	uint64_t epoch;
	LsmBuffer lower; /* whole keys */
	LsmBuffer upper; /* empty for no bound */
	LsmBuffer last;	 /* the last key given since the merge began */
	size_t partition_len;
	bool merging;
	LsmMerge merge;
	const LsmInput *leader; /* gave the last rows */
	int streak;				/* how many */
	LsmStride stride;
	int strode;		   /* its records that have been given */
	LsmBuffer passing; /* a prefix whose keys are not wanted, until one without it is met */

	const LsmDemand *demands;
	int ndemands;
	bool by_slabs; /* the caller takes those, in place of strides */
	bool on_row;   /* the merge is on the last row given, so a slab may follow */
	LsmSlab slab;  /* the last */
	LsmMask kept;  /* of its rows */
	int next_kept; /* the first of those that is yet to be given, or LSM_SLAB_ROWS */

	LsmProbe probe;
	LsmRecord wanted; /* the probe's key */
	int versions;	  /* of it, given so far */
};

LsmScan *
lsm_scan_create(Lsm *db, LsmArena *arena, const LsmScanOptions *options)
{
	LsmScan *scan = lsm_env_alloc(arena, sizeof(*scan));

	*scan = (LsmScan){.db = db,
					  .options = *options,
					  .work = lsm_env_arena(arena),
					  .lower = {.arena = arena},
					  .upper = {.arena = arena},
					  .last = {.arena = arena},
					  .passing = {.arena = arena},
					  .stride = {.space = {.arena = arena},
								 .keys = {.arena = arena},
								 .keyless = options->keyless}};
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
static LsmStatus
begin_read(LsmScan *scan)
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

static void
begin_work(LsmScan *scan)
{
	lsm_env_arena_reset(scan->work);
	scan->epoch = scan->db->epoch;
}

static void
begin_merge(LsmScan *scan)
{
	const LsmManifest *manifest = &scan->db->manifest;
	LsmCursorOptions options = {.lower = lsm_buffer_slice(&scan->lower),
								.reverse = scan->options.reverse,
								.projection = scan->options.projection,
								.stats = &scan->stats};

	if (scan->upper.len > 0)
		options.upper = lsm_buffer_slice(&scan->upper);
	begin_work(scan);
	lsm_merge_init(&scan->merge, scan->db, scan->work, &options, scan->partition_len);
	for (int i = 0, depth = lsm_manifest_depth(manifest); i < depth; i++)
		lsm_merge_add(&scan->merge, &manifest->layers[i]);
	scan->last.len = 0;
	scan->merging = true;
	scan->leader = NULL;
	scan->stride.most = FIRST_STRIDE;
	scan->stride.now = scan->now;
}

/* Makes a buffer the least key above all that start with it; empty if there is none. */
static void
advance_past_prefix(LsmBuffer *key)
{
	while (key->len > 0 && key->data[key->len - 1] == 0xff)
		key->len--;
	if (key->len > 0)
		key->data[key->len - 1]++;
}

LsmStatus
lsm_scan_seek(LsmScan *scan, const LsmRange *range)
{
	LSM_TRY(begin_read(scan));
	if (range->upper.data != NULL && lsm_compare(range->lower, range->upper) >= 0)
		return LSM_OK;

	scan->partition_len = range->partition.len;
	lsm_buffer_set(&scan->lower, range->partition);
	lsm_put_bytes(&scan->lower, range->lower.data, range->lower.len);
	lsm_buffer_set(&scan->upper, range->partition);
	if (range->upper.data != NULL)
		lsm_put_bytes(&scan->upper, range->upper.data, range->upper.len);
	else
		advance_past_prefix(&scan->upper);
	begin_merge(scan);
	return LSM_OK;
}

static inline bool
is_visible(const LsmScan *scan, const LsmRecord *record)
{
	const LsmView *view = scan->options.view;

	return !lsm_is_lock(record->kind) &&
		   (record->xid == LSM_FROZEN || view->sees(view, record->xid, record->cid));
}

/* Goes on over the settled keys that follow the merge's, and decodes none of them. */
static LsmStatus
stride_over(LsmScan *scan, bool one_partition, LsmSlab *slab)
{
	LsmStride stride = {
		.now = scan->now, .most = LSM_SLAB_ROWS, .slab = slab, .one_partition = one_partition};

	*slab = (LsmSlab){.now = scan->now};
	return lsm_never_stale(lsm_merge_stride(&scan->merge, &stride));
}

/* Passes over the present row, and what it can of its block, if the bounds of that rule it out. */
static LsmStatus
apply_demands(LsmScan *scan, bool *fails)
{
	LsmCursor *cursor = scan->merge.current->cursor;
	LsmSlab unwanted;

	if (cursor->ops->fails != NULL)
		LSM_TRY(cursor->ops->fails(cursor, scan->demands, scan->ndemands, fails));
	return *fails ? stride_over(scan, false, &unwanted) : LSM_OK;
}

/* Given a key's visible version, loads it, or leaves *row alone if it is no row. */
static inline LsmStatus
deliver(LsmScan *scan, const LsmInput *input, const LsmRecord **row)
{
	LsmRecord *record = &input->cursor->record;

	if ((record->kind == LSM_DELETE || record->expiry <= scan->now) && !scan->options.with_dead)
	{
		scan->stats.tombstones++;
		return LSM_OK;
	}
	if (scan->ndemands > 0)
	{
		bool fails = false;

		LSM_TRY(apply_demands(scan, &fails));
		if (fails)
			return LSM_OK;
	}
	LSM_TRY(lsm_input_load(input));
	for (int i = 0; i < record->ncells; i++)
		lsm_cell_expire(&record->cells[i], scan->now);
	*row = lsm_input_record(input);
	return LSM_OK;
}

/* A slow scan may be in a layer that has since been frozen, and must then leave it. */
static inline LsmStatus
visit_key(LsmScan *scan, const LsmRecord **row)
{
	LsmMerge *merge = &scan->merge;

	for (;;)
	{
		const LsmRecord *version = lsm_input_record(merge->current);

		if (version->xid != LSM_FROZEN && lsm_env_xid_is_forgotten(version->xid))
			return lsm_fail(scan->db, LSM_STALE, "a record names a forgotten transaction");
		if (is_visible(scan, version))
			return deliver(scan, merge->current, row);
		if (!lsm_merge_has_older(merge))
			return LSM_OK;
		LSM_TRY(lsm_merge_older(merge));
	}
}

/* Begins the merge again, on the handle's manifest, beyond the last key. */
static LsmStatus
restart(LsmScan *scan)
{
	scan->merging = false;
	if (scan->db->manifest.purged_time > scan->now)
		return lsm_fail(scan->db, LSM_TOO_OLD, "rows expired and were purged during the scan");

	if (scan->last.len > 0 && scan->options.reverse)
		lsm_buffer_set(&scan->upper, lsm_buffer_slice(&scan->last));
	else if (scan->last.len > 0)
	{
		lsm_buffer_set(&scan->lower, lsm_buffer_slice(&scan->last));
		lsm_put_byte(&scan->lower, 0);
	}
	begin_merge(scan);
	return LSM_OK;
}

static inline bool
is_passed(const LsmScan *scan, LsmSlice key)
{
	return scan->passing.len > 0 && key.len >= scan->passing.len &&
		   lsm_equal(lsm_slice(key.data, scan->passing.len), lsm_buffer_slice(&scan->passing));
}

/* After so many steps among the keys that are being passed, leaps over the rest of them. */
static LsmStatus
hasten(LsmScan *scan, unsigned steps)
{
	LsmBuffer *beyond = &scan->merge.bound;

	if (scan->options.reverse)
	{
		if (steps < STEPS_FOR_LEAP_BACK)
			return LSM_OK;
		lsm_buffer_set(&scan->last, lsm_buffer_slice(&scan->passing));
		return restart(scan);
	}
	if (steps < STEPS_FOR_LEAP)
		return LSM_OK;
	lsm_buffer_set(beyond, lsm_buffer_slice(&scan->passing));
	advance_past_prefix(beyond);
	return beyond->len > 0 ? lsm_merge_leap(&scan->merge, lsm_buffer_slice(beyond)) : LSM_OK;
}

static inline LsmStatus
next_row(LsmScan *scan, const LsmRecord **row)
{
	LsmMerge *merge = &scan->merge;

	for (unsigned passed = 1; *row == NULL; passed++)
	{
		LSM_TRY(lsm_merge_next(merge));
		if (merge->current == NULL)
		{
			scan->merging = false;
			return LSM_OK;
		}

		const LsmRecord *newest = &merge->current->cursor->record;

		if (is_passed(scan, newest->key))
			LSM_TRY(hasten(scan, passed));
		else if (!scan->options.skip_bare || newest->key.len > newest->partition_len)
			LSM_TRY(visit_key(scan, row));
		if (passed % KEYS_BETWEEN_CHECKS == 0)
			lsm_env_check();
	}
	lsm_buffer_set(&scan->last, (*row)->key);
	scan->passing.len = 0;
	scan->on_row = true;
	scan->streak = merge->current == scan->leader ? scan->streak + 1 : 1;
	scan->leader = merge->current;
	return LSM_OK;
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

	for (int i = 0; i < stride->count && scan->leader->writer != LSM_FROZEN; i++)
	{
		stride->records[i].xid = scan->leader->writer;
		stride->records[i].cid = scan->leader->writer_cid;
	}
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
	return lsm_block_stride(scan->slab.block, scan->slab.first + first, end - first, &scan->stride);
}

static LsmStatus
resume(LsmScan *scan)
{
	scan->merging = false;
	LSM_TRY(lsm_recover(scan->db, scan->epoch));
	return restart(scan);
}

/* Leaves *record alone if it has taken a stride instead, or at the end. */
static LsmStatus
advance(LsmScan *scan, const LsmRecord **record)
{
	LsmStatus status = LSM_OK;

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
	while (scan->merging && (status = next_row(scan, record)) == LSM_STALE)
		LSM_TRY(resume(scan));
	return status;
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
		   is_passed(scan, scan->stride.records[scan->strode].key))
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
			   (scan->streak >= STREAK_FOR_STRIDE || scan->slab.count >= FIRST_STRIDE);

	slab->count = 0;
	scan->by_slabs = true;
	scan->on_row = false;
	if (!may)
		return LSM_OK;

	LSM_TRY(stride_over(scan, one_partition || must_avoid_bare_keys(scan), &scan->slab));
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

/* Gives the first visible version at or under the probe's, after passing some. */
static LsmStatus
next_version(LsmScan *scan, int skip, const LsmRecord **row)
{
	LsmProbe *probe = &scan->probe;

	while (probe->current != NULL &&
		   (!is_visible(scan, lsm_input_record(probe->current)) || skip-- > 0))
		LSM_TRY(lsm_probe_next(probe));
	return probe->current != NULL ? deliver(scan, probe->current, row) : LSM_OK;
}

static LsmStatus
probe_from_top(LsmScan *scan, const LsmRecord **row)
{
	begin_work(scan);
	lsm_probe_init(&scan->probe, scan->db, scan->work, &scan->options.projection, &scan->stats);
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
	LSM_TRY(begin_read(scan));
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
