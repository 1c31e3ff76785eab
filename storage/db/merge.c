/*
 * merge.c
 *	  Merging cursors.
 *
 * Few inputs are open at once and one tends to lead for long, so they are kept
 * in a sorted array: a step usually costs one comparison, or none.
 */
#include "storage/db/merge.h"

#include "storage/record/range.h"

void
lsm_merge_init(LsmMerge *merge, Lsm *db, LsmArena *arena, const LsmCursorOptions *options,
			   size_t partition_len)
{
	size_t most = (size_t) db->manifest.nlayers;
	LsmMergeInput **pointers = lsm_env_alloc(arena, 2 * most * sizeof(LsmMergeInput *));

	*merge = (LsmMerge){.db = db,
						.arena = arena,
						.options = *options,
						.partition_len = partition_len,
						.inputs = lsm_env_alloc(arena, most * sizeof(LsmMergeInput)),
						.waiting = pointers,
						.active = pointers + most,
						.bound = {.arena = arena}};
}

/* Where a key, or a bound, stands among the thresholds. */
static LsmPrefix
position_of(const LsmMerge *merge, LsmSlice key)
{
	size_t skip = merge->partition_len;

	if (skip == 0)
		return (LsmPrefix){lsm_prefix(key).high, 0};
	return lsm_prefix(lsm_slice(key.data + skip, key.len - skip));
}

static bool
comes_before(const LsmMerge *merge, LsmPrefix a, LsmPrefix b)
{
	return merge->options.reverse ? lsm_prefix_less(b, a) : lsm_prefix_less(a, b);
}

/* The upper bound of a whole partition is the key after it, not one within it. */
static bool
has_upper_bound(const LsmMerge *merge)
{
	LsmSlice upper = merge->options.upper;
	size_t len = merge->partition_len;

	return upper.data != NULL && upper.len >= len &&
		   lsm_equal(lsm_slice(upper.data, len), lsm_slice(merge->options.lower.data, len));
}

/* Finds a run's threshold; false if it has nothing in the range. */
static bool
locate_run(const LsmMerge *merge, const LsmSummary *summary, LsmPrefix *threshold)
{
	const LsmCursorOptions *options = &merge->options;
	LsmPrefix least = {summary->min_token, 0};
	LsmPrefix most = {summary->max_token, 0};

	if (merge->partition_len > 0)
	{
		uint64_t token = lsm_load_be64(options->lower.data);
		bool wants_bare = summary->bare_keys > 0 && options->lower.len == merge->partition_len;

		if (token < summary->min_token || token > summary->max_token)
			return false;
		least = wants_bare ? LSM_PREFIX_MIN : summary->min_clustering;
		most = summary->max_clustering;
	}
	*threshold = options->reverse ? most : least;

	return !lsm_prefix_less(most, least) &&
		   !lsm_prefix_less(most, position_of(merge, options->lower)) &&
		   !(has_upper_bound(merge) && lsm_prefix_less(position_of(merge, options->upper), least));
}

void
lsm_merge_add(LsmMerge *merge, const LsmLayer *layer)
{
	LsmPrefix threshold = merge->options.reverse ? LSM_PREFIX_MAX : LSM_PREFIX_MIN;

	if (merge->on_ranges ? !layer->ranges : !lsm_has_rows(layer))
		return;
	if (!lsm_is_log(layer))
	{
		/* Until it is opened. */
		merge->options.stats->runs_skipped++;
		if (!locate_run(merge, &layer->summary, &threshold))
			return;
	}

	LsmMergeInput *added = &merge->inputs[merge->ninputs++];
	int i = merge->nwaiting++;

	*added = (LsmMergeInput){lsm_input(merge->db, layer), threshold, {.arena = merge->arena}};
	added->input.on_ranges = merge->on_ranges;
	for (; i > 0 && !comes_before(merge, threshold, merge->waiting[i - 1]->threshold); i--)
		merge->waiting[i] = merge->waiting[i - 1];
	merge->waiting[i] = added;
}

static inline LsmSlice
key_of(const LsmMergeInput *input)
{
	return input->input.cursor->record.key;
}

/*
 * Moves the input at index, whose cursor has moved, to its place among those
 * after it, or out of the array.  Returns whether it stayed, and alone.
 */
static bool
settle(LsmMerge *merge, int index)
{
	LsmMergeInput **active = merge->active;
	LsmMergeInput *moved = active[index];
	bool alone = true;

	if (!moved->input.cursor->valid)
	{
		merge->nactive--;
		memmove(active + index, active + index + 1,
				(size_t) (merge->nactive - index) * sizeof(LsmMergeInput *));
		lsm_input_close(&moved->input);
		return false;
	}
	for (; index + 1 < merge->nactive; index++)
	{
		int order = lsm_compare(key_of(moved), key_of(active[index + 1]));

		if (merge->options.reverse ? order > 0 : order < 0)
			break;
		alone = false;
		if (order == 0 && moved < active[index + 1])
			break;
		active[index] = active[index + 1];
	}
	active[index] = moved;
	return alone;
}

static LsmStatus
open_input(LsmMerge *merge, LsmMergeInput *opened)
{
	LsmInput *input = &opened->input;
	bool maybe = true;

	if (merge->partition_len > 0)
		LSM_TRY(lsm_input_may_hold(input, lsm_load_be64(merge->options.lower.data), &maybe));
	if (!maybe)
		return LSM_OK;
	if (!input->is_log)
	{
		merge->options.stats->runs_skipped--;
		merge->options.stats->runs_opened++;
	}

	lsm_input_open(input, merge->arena, &merge->options);
	LSM_TRY(input->cursor->ops->start(input->cursor));
	memmove(merge->active + 1, merge->active, (size_t) merge->nactive++ * sizeof(LsmMergeInput *));
	merge->active[0] = opened;
	settle(merge, 0);
	return LSM_OK;
}

static bool
must_open(const LsmMerge *merge)
{
	if (merge->nwaiting == 0)
		return false;
	return merge->nactive == 0 || !comes_before(merge, position_of(merge, key_of(merge->active[0])),
												merge->waiting[merge->nwaiting - 1]->threshold);
}

LsmStatus
lsm_merge_next(LsmMerge *merge)
{
	bool alone = false;

	for (int i = merge->ntied - 1; i >= 0; i--)
	{
		LsmCursor *cursor = merge->active[i]->input.cursor;

		LSM_TRY(cursor->ops->step(cursor));
		alone = settle(merge, i);
	}
	while (must_open(merge))
	{
		LSM_TRY(open_input(merge, merge->waiting[--merge->nwaiting]));
		alone = false;
	}

	merge->ntied = merge->nactive > 0;
	while (!alone && merge->ntied < merge->nactive &&
		   lsm_equal(key_of(merge->active[0]), key_of(merge->active[merge->ntied])))
		merge->ntied++;
	merge->depth = 0;
	merge->current = merge->nactive > 0 ? &merge->active[0]->input : NULL;
	return LSM_OK;
}

LsmStatus
lsm_merge_older(LsmMerge *merge)
{
	LsmCursor *cursor = merge->current->cursor;

	if (cursor->has_older)
		return cursor->ops->older(cursor);
	merge->current = &merge->active[++merge->depth]->input;
	return LSM_OK;
}

LsmStatus
lsm_merge_leap(LsmMerge *merge, LsmSlice key)
{
	merge->ntied = 0;
	merge->current = NULL;
	for (int i = merge->nactive - 1; i >= 0; i--)
	{
		LsmCursor *cursor = merge->active[i]->input.cursor;

		if (lsm_compare(cursor->record.key, key) >= 0)
			continue;
		LSM_TRY(cursor->ops->seek(cursor, key));
		settle(merge, i);
	}
	return LSM_OK;
}

static LsmStatus
leave_out(LsmMerge *merge, LsmMergeInput *moved, const LsmRange *range)
{
	LsmCursorOptions options = merge->options;
	LsmInput *input = &moved->input;
	LsmBuffer *bound = options.reverse ? &moved->upper : &merge->bound;
	LsmSlice end = options.reverse ? range->lower : range->upper;

	lsm_buffer_set(bound, range->partition);
	lsm_put_bytes(bound, end.data, end.len);
	if (options.reverse)
	{
		options.upper = lsm_buffer_slice(bound);
		lsm_input_close(input);
		lsm_input_open(input, merge->arena, &options);
		return input->cursor->ops->start(input->cursor);
	}
	if (end.data == NULL)
		lsm_advance_past_prefix(bound);
	return bound->len > 0 ? input->cursor->ops->seek(input->cursor, lsm_buffer_slice(bound))
						  : input->cursor->ops->step(input->cursor);
}

LsmStatus
lsm_merge_leave_out(LsmMerge *merge, int depth, const LsmRange *range)
{
	for (int i = merge->ntied - 1; i >= 0; i--)
	{
		LsmInput *input = &merge->active[i]->input;

		LSM_TRY(input->depth > depth ? leave_out(merge, merge->active[i], range)
									 : input->cursor->ops->step(input->cursor));
		settle(merge, i);
	}
	merge->ntied = 0;
	merge->current = NULL;
	return LSM_OK;
}

/* A key before which the inputs that are yet to be opened have none. */
static LsmSlice
first_waiting_key(LsmMerge *merge)
{
	LsmPrefix threshold = merge->waiting[merge->nwaiting - 1]->threshold;
	LsmBuffer *key = &merge->bound;

	lsm_buffer_set(key, lsm_slice(merge->options.lower.data, merge->partition_len));

	uint8_t *to = lsm_buffer_reserve(key, sizeof(threshold));

	lsm_store_be64(to, threshold.high);
	lsm_store_be64(to + 8, threshold.low);

	/* The zeros may be padding. */
	key->len += sizeof(threshold);
	while (key->len > merge->partition_len && key->data[key->len - 1] == 0)
		key->len--;
	return lsm_buffer_slice(key);
}

LsmStatus
lsm_merge_stride(LsmMerge *merge, LsmStride *stride)
{
	LsmCursor *cursor = merge->current->cursor;

	stride->count = 0;
	if (cursor->ops->stride == NULL || merge->ntied > 1)
		return LSM_OK;

	stride->before = merge->nwaiting > 0 ? first_waiting_key(merge) : lsm_slice(NULL, 0);
	if (merge->nactive > 1 &&
		(merge->nwaiting == 0 || lsm_compare(key_of(merge->active[1]), stride->before) < 0))
		stride->before = key_of(merge->active[1]);
	if (merge->limit.data != NULL &&
		(stride->before.data == NULL || lsm_compare(merge->limit, stride->before) < 0))
		stride->before = merge->limit;
	return cursor->ops->stride(cursor, stride);
}
