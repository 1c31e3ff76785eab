/*
 * covers.c
 *	  Searching the range tombstones of some layers.
 *
 * A search also finds how far its answer holds: forward to the next lower bound,
 * and backward to the last upper bound.
 */
#include "storage/db/covers.h"

#include <stdlib.h>

#include "storage/log/memtable.h"
#include "storage/record/record.h"

struct LsmCoverLayer
{
	LsmInput input;
	uint64_t min_token;
	uint64_t max_token;
};

void
lsm_covers_init(LsmCovers *covers, Lsm *db, LsmArena *arena, LsmCourse course, LsmXid xmin)
{
	*covers = (LsmCovers){.db = db, .arena = arena, .course = course, .xmin = xmin};
}

void
lsm_covers_add(LsmCovers *covers, const LsmLayer *layer)
{
	LsmArena *arena = covers->arena;

	if (!layer->ranges)
		return;
	if (covers->nlayers == 0)
	{
		covers->layers =
			lsm_env_alloc(arena, (size_t) covers->db->manifest.nlayers * sizeof(LsmCoverLayer));
		covers->work = lsm_env_arena(arena);
		covers->known.lower.arena = covers->known.upper.arena = arena;
		covers->list.arena = covers->key.arena = arena;
	}
	covers->layers[covers->nlayers++] =
		(LsmCoverLayer){lsm_input_on_ranges(covers->db, layer), layer->summary.min_token,
						lsm_is_log(layer) ? UINT64_MAX : layer->summary.max_token};
}

LsmStatus
lsm_input_cover(LsmInput *input, LsmCover *cover)
{
	LsmSource *source = &input->source.source;

	LSM_TRY(lsm_input_load(input));
	if (!lsm_cover_read(lsm_input_record(input), cover))
		return source->damaged(source, 0, "a range tombstone is malformed");
	cover->depth = input->depth;
	if (input->is_log)
	{
		cover->reach = lsm_memtable_reach(input->cursor);
		cover->order = lsm_memtable_position(input->cursor);
	}
	return LSM_OK;
}

int
lsm_compare_covers(const void *a, const void *b)
{
	const LsmCover *x = a;
	const LsmCover *y = b;

	if (x->depth != y->depth)
		return x->depth - y->depth;
	return (x->order < y->order) - (x->order > y->order);
}

bool
lsm_cover_is_above(const LsmCover *cover, const LsmInput *input)
{
	return cover->depth != input->depth ? cover->depth < input->depth
										: cover->order > lsm_memtable_position(input->cursor);
}

/* ---- How far an answer holds ---- */

/* Covers may begin at this key.  It uses the buffer of the search key. */
static void
end_before(LsmCovers *covers, LsmSlice partition, LsmSlice clustering)
{
	LsmBuffer *key = &covers->key;

	lsm_buffer_set(key, partition);
	lsm_put_bytes(key, clustering.data, clustering.len);
	if (lsm_is_below(lsm_buffer_slice(key), &covers->known.upper))
		lsm_buffer_set(&covers->known.upper, lsm_buffer_slice(key));
}

/* Covers may end at this key, or with NULL data at the end of the partition. */
static void
begin_at(LsmCovers *covers, LsmSlice partition, LsmSlice clustering)
{
	LsmBuffer *key = &covers->key;

	lsm_buffer_set(key, partition);
	lsm_put_bytes(key, clustering.data, clustering.len);
	if (clustering.data == NULL)
		lsm_advance_past_prefix(key);
	if (lsm_compare(lsm_buffer_slice(key), lsm_buffer_slice(&covers->known.lower)) > 0)
		lsm_buffer_set(&covers->known.lower, lsm_buffer_slice(key));
}

static bool
goes_backward(const LsmCovers *covers)
{
	return covers->course == LSM_BACKWARD || covers->course == LSM_IN_PARTITION_BACKWARD;
}

static LsmStatus
find_last_end(LsmCovers *covers, const LsmCoverLayer *layer, const LsmRecord *key)
{
	LsmBuffer upper = {.arena = covers->work};
	LsmCursorOptions options = {
		.upper = lsm_cover_search_key(lsm_partition(key), lsm_clustering(key), &upper),
		.reverse = true,
		.stats = &covers->stats};
	LsmInput input = layer->input;
	LsmCover last;

	lsm_input_open(&input, covers->work, &options);
	LSM_TRY(input.cursor->ops->start(input.cursor));
	if (input.cursor->valid)
	{
		LSM_TRY(lsm_input_cover(&input, &last));
		begin_at(covers, last.deletion.range.partition, last.deletion.range.upper);
	}
	lsm_input_close(&input);
	return LSM_OK;
}

/* ---- Searching ---- */

static LsmStatus
may_have(LsmCoverLayer *layer, LsmSlice partition, bool *maybe)
{
	uint64_t token = lsm_load_be64(partition.data);

	*maybe = token >= layer->min_token && token <= layer->max_token;
	return *maybe ? lsm_input_may_hold(&layer->input, token, maybe) : LSM_OK;
}

static LsmStatus
seek(LsmCovers *covers, LsmInput *input, LsmSlice partition, LsmSlice clustering)
{
	if (input->cursor == NULL)
		lsm_input_open(input, covers->arena, &(LsmCursorOptions){.stats = &covers->stats});
	return input->cursor->ops->seek(input->cursor,
									lsm_cover_search_key(partition, clustering, &covers->key));
}

/*
 * Whether the older covers with the same end are nothing beside this one, which
 * holds the key.  In a run they are gone, but a log has a partition's every deletion.
 */
static bool
outdoes_older(const LsmCovers *covers, const LsmInput *input, const LsmRangeDelete *deletion)
{
	return input->is_log && deletion->xid < covers->xmin &&
		   lsm_memtable_latest_deletion(input->cursor) <= deletion->time &&
		   lsm_env_xid_status(covers->db->env, deletion->xid) == LSM_XID_COMMITTED;
}

static void
note_gate(LsmCovers *covers, const LsmCover *gate)
{
	const LsmRange *range = &gate->deletion.range;

	if (covers->writer <= gate->admits ||
		lsm_env_xid_status(covers->db->env, gate->deletion.xid) != LSM_XID_OPEN)
		return;
	covers->gatekeeper = gate->deletion.xid;
	if (range->upper.data != NULL)
		end_before(covers, range->partition, range->upper);
}

/* Goes through the covers that have one end, from the one that has been read. */
static LsmStatus
search_end(LsmCovers *covers, LsmInput *input, const LsmRecord *key, LsmCover *cover)
{
	for (;;)
	{
		const LsmRange *range = &cover->deletion.range;

		if (lsm_compare(range->lower, lsm_clustering(key)) > 0)
			end_before(covers, range->partition, range->lower);
		else if (cover->admits != 0)
			note_gate(covers, cover);
		else
		{
			lsm_cover_keep(cover, covers->work);
			lsm_put_bytes(&covers->list, cover, sizeof(*cover));
			if (outdoes_older(covers, input, &cover->deletion))
			{
				begin_at(covers, range->partition, lsm_slice(range->partition.data, 0));
				if (range->lower.len > 0)
					begin_at(covers, range->partition, range->lower);
				return LSM_OK;
			}
		}
		if (!input->cursor->has_older)
			return LSM_OK;
		LSM_TRY(input->cursor->ops->older(input->cursor));
		LSM_TRY(lsm_input_cover(input, cover));
	}
}

static LsmStatus
search_layer(LsmCovers *covers, LsmCoverLayer *layer, const LsmRecord *key)
{
	LsmInput *input = &layer->input;
	LsmSlice partition = lsm_partition(key);
	bool maybe = true;

	if (covers->course <= LSM_IN_PARTITION_BACKWARD)
		LSM_TRY(may_have(layer, partition, &maybe));
	if (!maybe)
		return LSM_OK;
	if (goes_backward(covers))
		LSM_TRY(find_last_end(covers, layer, key));

	LSM_TRY(seek(covers, input, partition, lsm_clustering(key)));
	while (input->cursor->valid)
	{
		LsmCover cover;

		LSM_TRY(lsm_input_cover(input, &cover));
		if (!lsm_equal(cover.deletion.range.partition, partition) ||
			lsm_compare(cover.reach, lsm_clustering(key)) > 0)
		{
			end_before(covers, cover.deletion.range.partition, cover.reach);
			break;
		}
		LSM_TRY(search_end(covers, input, key, &cover));
		LSM_TRY(input->cursor->ops->step(input->cursor));
		lsm_env_check();
	}
	return LSM_OK;
}

static bool
is_known(const LsmCovers *covers, LsmSlice key)
{
	return covers->searched && lsm_is_below(key, &covers->known.upper) &&
		   lsm_compare(key, lsm_buffer_slice(&covers->known.lower)) >= 0;
}

LsmStatus
lsm_covers_find(LsmCovers *covers, const LsmRecord *key)
{
	LsmRange scope = {0};

	if (is_known(covers, key->key))
		return LSM_OK;
	covers->searched = false;
	covers->count = 0;
	covers->list.len = 0;
	covers->gatekeeper = 0;
	lsm_env_arena_reset(covers->work);

	if (covers->course <= LSM_IN_PARTITION_BACKWARD)
		scope.partition = lsm_partition(key);
	lsm_bounds_set(&covers->known, &scope);
	if (!goes_backward(covers))
		lsm_buffer_set(&covers->known.lower, key->key);
	for (int i = 0; i < covers->nlayers; i++)
		LSM_TRY(search_layer(covers, &covers->layers[i], key));

	covers->found = (LsmCover *) covers->list.data;
	covers->count = (int) (covers->list.len / sizeof(LsmCover));
	if (covers->count > 1)
		qsort(covers->found, (size_t) covers->count, sizeof(LsmCover), lsm_compare_covers);
	covers->searched = true;
	return LSM_OK;
}

static LsmStatus
hide_by_found(LsmCovers *covers, const LsmInput *input, const LsmView *view, const LsmCover **cover)
{
	for (int i = 0; i < covers->count && lsm_cover_is_above(&covers->found[i], input); i++)
	{
		const LsmRangeDelete *deletion = &covers->found[i].deletion;

		if (!lsm_range_holds(&deletion->range, &input->cursor->record))
			continue;
		if (deletion->xid != LSM_FROZEN && lsm_env_xid_is_forgotten(deletion->xid))
			return lsm_fail(covers->db, LSM_STALE, "a record names a forgotten transaction");
		if (lsm_sees(view, deletion->xid, deletion->cid))
		{
			*cover = &covers->found[i];
			break;
		}
	}
	return LSM_OK;
}

/* What was found for an earlier key is still true, and often enough. */
LsmStatus
lsm_covers_hide(LsmCovers *covers, const LsmInput *input, const LsmView *view,
				const LsmCover **cover)
{
	const LsmRecord *key = &input->cursor->record;

	*cover = NULL;
	LSM_TRY(hide_by_found(covers, input, view, cover));
	if (*cover != NULL || is_known(covers, key->key))
		return LSM_OK;
	LSM_TRY(lsm_covers_find(covers, key));
	return hide_by_found(covers, input, view, cover);
}

/* Only the newest cover with no end is tried in each layer. */
LsmStatus
lsm_covers_floor(LsmCovers *covers, LsmSlice partition, LsmSlice from, const LsmView *view,
				 int *depth, LsmXid *xid)
{
	LsmRange rest = {.partition = partition, .lower = from};

	for (int i = 0; i < covers->nlayers; i++)
	{
		LsmInput *input = &covers->layers[i].input;
		LsmCover cover;
		bool maybe;

		LSM_TRY(may_have(&covers->layers[i], partition, &maybe));
		if (maybe)
			LSM_TRY(seek(covers, input, partition, rest.upper));
		if (!maybe || !input->cursor->valid)
			continue;
		LSM_TRY(lsm_input_cover(input, &cover));
		if (cover.admits == 0 && lsm_range_contains(&cover.deletion.range, &rest) &&
			lsm_sees(view, cover.deletion.xid, cover.deletion.cid))
		{
			*depth = cover.depth;
			*xid = cover.deletion.xid;
			break;
		}
	}
	return LSM_OK;
}
