/*
 * purge.c
 *	  Dropping what no reader can need.
 *
 * Aborted versions and ended locks go.  The newest version that committed
 * before the horizon is frozen, and all under it go.  If that one is dead it
 * goes too, unless an older layer may hold its key: then a tombstone stays.
 *
 * While the horizon delays its freezing, it keeps its writer.  The readers of
 * replicas then need fencing off only if a version under it goes.
 */
#include "storage/db/purge.h"

#include "storage/record/record.h"
#include "storage/run/column.h"

struct LsmOlderLayer
{
	LsmInput input;
	LsmSummary summary;
	bool asked; /* about token */
	uint64_t token;
	bool may_hold;
};

void
lsm_purge_init(LsmPurge *purge, Lsm *db, LsmArena *arena, const LsmHorizon *horizon, int first,
			   int count, bool keep_tombstones)
{
	const LsmLayer *layers = db->manifest.layers;
	int depth = lsm_manifest_depth(&db->manifest);

	*purge = (LsmPurge){.db = db,
						.horizon = horizon,
						.keep_tombstones = keep_tombstones,
						.older = lsm_env_alloc(arena, (size_t) depth * sizeof(LsmOlderLayer)),
						.newest_expiry = INT64_MIN};
	lsm_covers_init(&purge->covers, db, arena, LSM_FORWARD, horizon->xmin);
	lsm_merge_init(&purge->ranges, db, arena, &(LsmCursorOptions){.stats = &purge->stats}, 0);
	purge->ranges.on_ranges = true;
	for (int i = first; i < first + count; i++)
	{
		lsm_covers_add(&purge->covers, &layers[i]);
		lsm_merge_add(&purge->ranges, &layers[i]);
	}
	for (int i = first + count; i < depth; i++)
		if (lsm_has_rows(&layers[i]))
			purge->older[purge->nolder++] =
				(LsmOlderLayer){.input = lsm_input(db, &layers[i]), .summary = layers[i].summary};
}

static LsmStatus
may_hold(LsmOlderLayer *older, uint64_t token, bool *maybe)
{
	*maybe = older->input.is_log ||
			 (token >= older->summary.min_token && token <= older->summary.max_token);
	if (*maybe && (!older->asked || older->token != token))
	{
		older->asked = false;
		older->token = token;
		LSM_TRY(lsm_input_may_hold(&older->input, token, &older->may_hold));
		older->asked = true;
	}
	*maybe = *maybe && older->may_hold;
	return LSM_OK;
}

LsmStatus
lsm_purge_may_cover(LsmPurge *purge, LsmSlice partition, const LsmRecord *key, bool *covers)
{
	*covers = purge->keep_tombstones;
	for (int i = 0; i < purge->nolder && !*covers; i++)
	{
		LsmOlderLayer *older = &purge->older[i];

		if (key == NULL || older->input.is_log || lsm_summary_may_hold(&older->summary, key))
			LSM_TRY(may_hold(older, lsm_load_be64(partition.data), covers));
	}
	return LSM_OK;
}

/* By the bytes between the bounds, or within one block by the size of an average partition. */
static LsmStatus
estimate_in_run(LsmOlderLayer *run, LsmArena *arena, const LsmRange *range, uint64_t *rows)
{
	const LsmRunRoot *root = &run->input.root;
	LsmSource *source = &run->input.source.source;
	LsmBounds bounds = {{.arena = arena}, {.arena = arena}};
	uint64_t start;
	uint64_t end = root->index_offset;
	bool maybe;

	LSM_TRY(may_hold(run, lsm_load_be64(range->partition.data), &maybe));
	if (!maybe)
		return LSM_OK;
	lsm_bounds_set(&bounds, range);
	LSM_TRY(lsm_run_offset(arena, source, root, lsm_buffer_slice(&bounds.lower), &start));
	if (bounds.upper.len > 0)
		LSM_TRY(lsm_run_offset(arena, source, root, lsm_buffer_slice(&bounds.upper), &end));
	if (end > start)
		*rows += (uint64_t) ((double) run->summary.records * (double) (end - start) /
							 (double) LSM_MAX(root->index_offset, end));
	else if (range->upper.data == NULL && range->lower.len <= 1)
		*rows +=
			LSM_MIN(run->summary.records / LSM_MAX(run->summary.partitions, 1), LSM_BLOCK_ROWS);
	return LSM_OK;
}

/* During a flush the older runs may be compacted away, and then go uncounted. */
LsmStatus
lsm_purge_estimate(LsmPurge *purge, LsmArena *parent, const LsmRange *range, uint64_t *rows)
{
	LsmArena *arena = lsm_env_arena(parent);
	LsmStatus status = LSM_OK;

	for (int i = 0; i < purge->nolder && (status == LSM_OK || status == LSM_STALE); i++)
		if (!purge->older[i].input.is_log)
			status = estimate_in_run(&purge->older[i], arena, range, rows);
	lsm_env_arena_destroy(arena);
	return status == LSM_STALE ? LSM_OK : status;
}

/* A log's lenders may be in runs, which a flush does not hold in place. */
static LsmStatus
load(LsmPurge *purge, LsmInput *input)
{
	LsmStatus status;

	while ((status = lsm_input_load(input)) == LSM_STALE && input->is_log)
		LSM_TRY(lsm_recover(purge->db, purge->db->epoch));
	return status;
}

static bool
is_dropped(const LsmHorizon *horizon, uint16_t column)
{
	for (int i = 0; i < horizon->ndropped; i++)
		if (horizon->dropped[i] == column)
			return true;
	return false;
}

/* An expired value leaves its time behind, as a null, to go on beating older writes. */
static void
purge_cells(LsmPurge *purge, LsmRecord *record)
{
	int kept = 0;

	for (int i = 0; i < record->ncells; i++)
	{
		LsmCell *cell = &record->cells[i];

		if (cell->expiry <= purge->horizon->time && cell->kind != LSM_CELL_NULL)
		{
			cell->kind = LSM_CELL_NULL;
			purge->newest_expiry = LSM_MAX(purge->newest_expiry, cell->expiry);
		}
		if (!is_dropped(purge->horizon, cell->column))
			record->cells[kept++] = *cell;
	}
	record->ncells = kept;
}

static LsmStatus
keep_if_needed(LsmPurge *purge, LsmInput *input, bool freeze, LsmBuilder *builder)
{
	LsmRecord *record = lsm_input_record(input);
	bool expired = record->kind == LSM_PUT && record->expiry <= purge->horizon->time;
	bool keep = true;

	if (expired)
		purge->newest_expiry = LSM_MAX(purge->newest_expiry, record->expiry);
	if (expired || record->kind == LSM_DELETE)
		LSM_TRY(lsm_purge_may_cover(purge, lsm_partition(record), record, &keep));
	if (!keep)
		return LSM_OK;

	LSM_TRY(load(purge, input));
	purge_cells(purge, record);
	if (expired)
	{
		record->kind = LSM_DELETE;
		record->expiry = LSM_NEVER;
		for (int i = 0; i < record->ncells; i++)
			record->cells[i].kind = LSM_CELL_NULL;
	}
	if (freeze)
	{
		record->xid = LSM_FROZEN;
		record->cid = 0;
	}
	return lsm_builder_add(builder, record);
}

/* The merge is on a version that every reader sees. */
static LsmStatus
keep_last(LsmPurge *purge, LsmMerge *merge, LsmBuilder *builder)
{
	LsmXid xid = lsm_input_record(merge->current)->xid;
	bool noticeable = lsm_may_freeze(purge->horizon, xid);

	LSM_TRY(keep_if_needed(purge, merge->current, noticeable, builder));
	while (!noticeable && xid > purge->fence && lsm_merge_has_older(merge))
	{
		LSM_TRY(lsm_merge_older(merge));

		const LsmRecord *older = lsm_input_record(merge->current);

		noticeable = !lsm_is_lock(older->kind) && older->xid != xid;
	}
	if (noticeable)
		purge->fence = LSM_MAX(purge->fence, xid);
	return LSM_OK;
}

static bool
is_settled(const LsmPurge *purge, LsmXid xid)
{
	return xid < purge->horizon->xmin && lsm_xid_status(purge->db, xid) == LSM_XID_COMMITTED;
}

/*
 * The oldest cover above the input's version that did not abort, or NULL.  Whoever
 * sees a later one sees this one, since their writers took the key in turn.
 */
static const LsmCover *
cover_above(LsmPurge *purge, const LsmInput *input)
{
	LsmCovers *covers = &purge->covers;
	const LsmRecord *key = &input->cursor->record;

	/* Keys ascend, so one that has ended is of no more use. */
	while (covers->count > 0 &&
		   !lsm_range_holds(&covers->found[covers->count - 1].deletion.range, key))
		covers->count--;
	for (int i = covers->count - 1; i >= 0 && lsm_cover_is_above(covers->found, input); i--)
	{
		const LsmCover *cover = &covers->found[i];

		if (lsm_cover_is_above(cover, input) && lsm_range_holds(&cover->deletion.range, key) &&
			lsm_xid_status(purge->db, cover->deletion.xid) != LSM_XID_ABORTED)
			return cover;
	}
	return NULL;
}

/* The rewritten rows will lie above their covers, so each gets a tombstone of its own. */
static LsmStatus
add_tombstone(const LsmCover *cover, const LsmRecord *key, LsmBuilder *builder)
{
	LsmCell cell;
	LsmRecord tombstone = lsm_cover_tombstone(cover, key, &cell);

	return lsm_builder_add(builder, &tombstone);
}

LsmStatus
lsm_purge_key(LsmPurge *purge, LsmMerge *merge, LsmBuilder *builder)
{
	const LsmCover *applied = NULL;

	if (purge->covers.nlayers > 0)
		LSM_TRY(lsm_covers_find(&purge->covers, &merge->current->cursor->record));
	for (;;)
	{
		LsmInput *input = merge->current;
		const LsmRecord *record = lsm_input_record(input);
		LsmXidStatus status = lsm_xid_status(purge->db, record->xid);
		bool committed = status == LSM_XID_COMMITTED;

		if (status != LSM_XID_ABORTED && !(committed && lsm_is_lock(record->kind)))
		{
			const LsmCover *cover = purge->covers.count > 0 ? cover_above(purge, input) : NULL;

			if (cover != NULL && is_settled(purge, cover->deletion.xid))
			{
				purge->fence = LSM_MAX(purge->fence, cover->deletion.xid);
				return LSM_OK;
			}
			if (cover != NULL && cover != applied)
				LSM_TRY(add_tombstone(cover, record, builder));
			applied = cover;

			if (committed && record->xid < purge->horizon->xmin)
				return keep_last(purge, merge, builder);
			LSM_TRY(load(purge, input));
			LSM_TRY(lsm_builder_add(builder, lsm_input_record(input)));
		}
		if (!lsm_merge_has_older(merge))
			return LSM_OK;
		LSM_TRY(lsm_merge_older(merge));
	}
}
