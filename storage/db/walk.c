/*
 * walk.c
 *	  Going through a range key by key, and past what is dead as fast as can be.
 *
 * When a layer goes from under it, a scan starts over on the new manifest just
 * past the last key that it gave.  The horizon of maintenance sees to it that
 * the versions which its view needs are still there.
 */
#include "storage/db/scan.h"

#define KEYS_BETWEEN_CHECKS 1024

/* About as many steps cost as much as a leap, which in reverse opens every layer again. */
#define STEPS_FOR_LEAP 4
#define STEPS_FOR_LEAP_BACK 64

/* As the transaction of a death: some view may yet find a row here. */
#define UNDEAD UINT64_MAX

/* Leaves out the layers under a range tombstone that holds all of the range. */
static LsmStatus
find_covers(LsmScan *scan, int *depth)
{
	const LsmView *view = scan->options.view;
	const LsmBuffer *lower = &scan->range.lower;
	size_t len = scan->partition_len;
	LsmCourse course = scan->options.reverse ? (len > 0 ? LSM_IN_PARTITION_BACKWARD : LSM_BACKWARD)
											 : (len > 0 ? LSM_IN_PARTITION_FORWARD : LSM_FORWARD);
	int last = *depth - 1;

	lsm_covers_init(&scan->covers, scan->db, scan->work, course, view->xmin);
	for (int i = 0; i <= last; i++)
		lsm_covers_add(&scan->covers, &scan->db->manifest.layers[i]);
	if (len > 0)
		LSM_TRY(lsm_covers_floor(&scan->covers, lsm_slice(lower->data, len),
								 lsm_slice(lower->data + len, lower->len - len), view, &last,
								 &scan->left_out));
	lsm_trail_leave_out(&scan->trail, scan->left_out);
	*depth = last + 1;
	return LSM_OK;
}

static LsmStatus
begin_merge(LsmScan *scan)
{
	const LsmManifest *manifest = &scan->db->manifest;
	int depth = lsm_manifest_depth(manifest);
	LsmCursorOptions options = {.lower = lsm_buffer_slice(&scan->range.lower),
								.reverse = scan->options.reverse,
								.projection = scan->options.projection,
								.stats = &scan->stats};

	if (scan->range.upper.len > 0)
		options.upper = lsm_buffer_slice(&scan->range.upper);
	lsm_env_arena_reset(scan->work);
	scan->epoch = scan->db->epoch;
	scan->last.len = 0;
	scan->merging = true;
	scan->leader = NULL;
	scan->stride.most = LSM_FIRST_STRIDE;
	scan->stride.now = scan->now;
	scan->left_out = LSM_FROZEN;
	scan->covers.nlayers = 0;

	if (lsm_has_feature(scan->db, LSM_FEATURE_RANGES))
		LSM_TRY(find_covers(scan, &depth));
	lsm_merge_init(&scan->merge, scan->db, scan->work, &options, scan->partition_len);
	for (int i = 0; i < depth; i++)
		lsm_merge_add(&scan->merge, &manifest->layers[i]);
	return LSM_OK;
}

/* Takes the keys that have been given off the range. */
static void
narrow_range(LsmScan *scan)
{
	if (scan->last.len > 0 && scan->options.reverse)
		lsm_buffer_set(&scan->range.upper, lsm_buffer_slice(&scan->last));
	else if (scan->last.len > 0)
	{
		lsm_buffer_set(&scan->range.lower, lsm_buffer_slice(&scan->last));
		lsm_put_byte(&scan->range.lower, 0);
	}
}

/* Before the scan relies on a manifest that is newer than its own. */
static LsmStatus
check_age(const LsmScan *scan)
{
	if (scan->db->manifest.purged_time > scan->now)
		return lsm_fail(scan->db, LSM_TOO_OLD, "rows expired and were purged during the scan");
	return LSM_OK;
}

/* Begins the merge again, on the handle's manifest, beyond the last key. */
static LsmStatus
restart(LsmScan *scan)
{
	scan->merging = false;
	LSM_TRY(check_age(scan));
	narrow_range(scan);
	return begin_merge(scan);
}

/* Returns the status of a step, or if that found a layer gone, of starting over. */
static LsmStatus
resume(LsmScan *scan, LsmStatus status)
{
	while (status == LSM_STALE)
	{
		scan->merging = false;
		lsm_trail_abandon(&scan->trail);
		LSM_TRY(lsm_recover(scan->db, scan->epoch));
		status = restart(scan);
	}
	return status;
}

LsmStatus
lsm_walk_begin(LsmScan *scan)
{
	bool empty = false;

	if (scan->options.with_dead)
		lsm_trail_abandon(&scan->trail);
	else
		LSM_TRY(lsm_trail_begin(&scan->trail, scan->partition_len > 0, scan->now, &empty));
	return empty ? LSM_OK : resume(scan, begin_merge(scan));
}

/* ---- Passing keys that the caller does not want ---- */

LsmStatus
lsm_walk_over(LsmScan *scan, bool one_partition, LsmSlab *slab)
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
	return *fails ? lsm_walk_over(scan, false, &unwanted) : LSM_OK;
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
	lsm_advance_past_prefix(beyond);
	return beyond->len > 0 ? lsm_merge_leap(&scan->merge, lsm_buffer_slice(beyond)) : LSM_OK;
}

/* ---- Passing dead keys ---- */

/*
 * A stretch has grown long enough to remember, so it is walked again with the trail
 * watching.  Like a leap, that is done only while nothing can be too old for the scan.
 */
static LsmStatus
retrace(LsmScan *scan)
{
	if (scan->epoch != scan->db->epoch)
		return LSM_OK;
	scan->stats.tombstones = scan->counted;
	LSM_TRY(lsm_trail_watch(&scan->trail));
	return restart(scan);
}

/* Has the older layers leave out the rest of a cover that hides key after key. */
static LsmStatus
pass_cover(LsmScan *scan, const LsmCover *cover)
{
	unsigned steps = scan->options.reverse ? STEPS_FOR_LEAP_BACK : STEPS_FOR_LEAP;

	if (++scan->hidden < steps)
		return LSM_OK;
	scan->left_out = LSM_MAX(scan->left_out, cover->deletion.xid);
	return lsm_merge_leave_out(&scan->merge, cover->depth, &cover->deletion.range);
}

/* ---- The walk ---- */

typedef struct Visit
{
	const LsmRecord **row;
	LsmDeath death;		   /* if there is no row */
	const LsmCover *cover; /* that hid it */
} Visit;

static LsmStatus
look_above(LsmScan *scan, Visit *visit)
{
	const LsmBuffer *until = &scan->covers.known.upper;

	LSM_TRY(lsm_covers_hide(&scan->covers, scan->merge.current, scan->options.view, &visit->cover));
	scan->merge.limit = until->len > 0 ? lsm_buffer_slice(until) : lsm_slice(NULL, 0);
	return LSM_OK;
}

/* The merge is on the key's visible version. */
static inline LsmStatus
visit_version(LsmScan *scan, const LsmRecord *version, Visit *visit)
{
	bool fails = false;

	if (scan->covers.nlayers > 0)
		LSM_TRY(look_above(scan, visit));
	if (visit->cover != NULL)
	{
		scan->stats.tombstones++;
		visit->death.xid = LSM_MAX(visit->death.xid, visit->cover->deletion.xid);
		return LSM_OK;
	}
	if (lsm_scan_buries(scan, version))
	{
		visit->death.xid = LSM_MAX(visit->death.xid, version->xid);
		visit->death.time = version->kind == LSM_PUT ? version->expiry : INT64_MIN;
		return LSM_OK;
	}

	visit->death.xid = UNDEAD;
	if (scan->ndemands > 0)
	{
		/* That may move the merge, and the dead keys end before it does. */
		lsm_trail_stop(&scan->trail, version->key);
		LSM_TRY(apply_demands(scan, &fails));
	}
	if (fails)
		return LSM_OK;
	LSM_TRY(lsm_scan_deliver(scan, scan->merge.current, visit->row));

	/* Lenders are found by the handle's manifest, which another scan may have refreshed. */
	return scan->merge.current->loans != NULL ? check_age(scan) : LSM_OK;
}

/* A slow scan may be in a layer that has since been frozen, and must then leave it. */
static inline LsmStatus
visit_key(LsmScan *scan, Visit *visit)
{
	LsmMerge *merge = &scan->merge;

	visit->death = (LsmDeath){scan->left_out, INT64_MIN};
	for (;;)
	{
		const LsmRecord *version = lsm_input_record(merge->current);

		if (version->xid != LSM_FROZEN && lsm_env_xid_is_forgotten(version->xid))
			return lsm_fail(scan->db, LSM_STALE, "a record names a forgotten transaction");
		if (lsm_scan_sees(scan, version))
			return visit_version(scan, version, visit);
		if (!lsm_scan_dismisses(scan, merge->current))
			visit->death.xid = UNDEAD;
		if (!lsm_merge_has_older(merge))
			return LSM_OK;
		LSM_TRY(lsm_merge_older(merge));
	}
}

/* Goes one key further, or more.  Leaves *row alone unless that is a row. */
static inline LsmStatus
step(LsmScan *scan, unsigned steps, const LsmRecord **row)
{
	LsmMerge *merge = &scan->merge;
	LsmTrail *trail = &scan->trail;
	bool empty;

	LSM_TRY(lsm_merge_next(merge));
	if (merge->current == NULL)
	{
		scan->merging = false;
		lsm_trail_stop(trail, lsm_slice(NULL, 0));
		return LSM_OK;
	}

	const LsmRecord *newest = &merge->current->cursor->record;
	Visit visit = {.row = row, .death.xid = UNDEAD};

	if (lsm_scan_passes(scan, newest->key))
	{
		lsm_trail_stop(trail, newest->key);
		return hasten(scan, steps);
	}
	if (trail->known != NULL && scan->epoch == scan->db->epoch &&
		lsm_trail_leap(trail, newest->key, &empty))
	{
		scan->merging = false;
		return empty ? LSM_OK : begin_merge(scan);
	}
	if (!scan->options.skip_bare || newest->key.len > newest->partition_len)
		LSM_TRY(visit_key(scan, &visit));

	LsmSlice key = merge->current->cursor->record.key;

	if (visit.death.xid < scan->options.view->xmin)
	{
		if (lsm_trail_pass(trail, key, visit.death))
			return retrace(scan);
	}
	else if (trail->at_start || trail->walked.dead > 0)
		lsm_trail_stop(trail, key);
	return visit.cover != NULL ? pass_cover(scan, visit.cover) : LSM_OK;
}

LsmStatus
lsm_walk_next(LsmScan *scan, const LsmRecord **row)
{
	scan->counted = scan->stats.tombstones;
	scan->hidden = 0;
	for (unsigned steps = 1; *row == NULL; steps++)
	{
		if (!scan->merging)
			return LSM_OK;

		LsmStatus status = step(scan, steps, row);

		if (status != LSM_OK)
			LSM_TRY(resume(scan, status));
		if (steps % KEYS_BETWEEN_CHECKS == 0)
			lsm_env_check();
	}
	lsm_buffer_set(&scan->last, (*row)->key);
	scan->passing.len = 0;
	scan->on_row = true;
	scan->streak = scan->merge.current == scan->leader ? scan->streak + 1 : 1;
	scan->leader = scan->merge.current;
	return LSM_OK;
}
