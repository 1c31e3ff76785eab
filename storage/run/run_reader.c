/*
 * run_reader.c
 *	  The cursor over a run.
 *
 * The range is turned into a limit on rows as each block is entered, so that a
 * step compares no keys.
 */
#include "storage/run/block.h"
#include "storage/run/index.h"
#include "storage/run/slab.h"

typedef struct RunCursor
{
	LsmCursor base;
	int row;
	int limit;		/* forward, the first row past the range; in reverse, the first in it */
	bool ends_here; /* forward: no later block reaches into the range */
	bool judged;	/* this block has been held against the demands */
	bool fails;
	LsmCursorOptions options;
	LsmRunBytes input;
	LsmIndex index;
	LsmBuffer target; /* of a seek, which may be given the cursor's own key */
	LsmBlock block;
} RunCursor;

/* Opens the block that the index is on. */
static LsmStatus
enter_block(RunCursor *cursor)
{
	LsmBlock *block = &cursor->block;
	LsmIndex *index = &cursor->index;
	LsmSlice upper = cursor->options.upper;

	if (block->head.len > 0 && block->head.offset == index->block.offset)
		return LSM_OK;
	LSM_TRY(lsm_block_open(block, index->block, index->last_key));
	cursor->options.stats->blocks_read++;
	cursor->judged = false;

	if (cursor->options.reverse)
		return lsm_block_search(block, cursor->options.lower, &cursor->limit);
	cursor->limit = block->nrows;
	cursor->ends_here = upper.data != NULL && lsm_compare(index->last_key, upper) >= 0;
	return cursor->ends_here ? lsm_block_search(block, upper, &cursor->limit) : LSM_OK;
}

static inline bool
has_older(const RunCursor *cursor, int row)
{
	return lsm_bits_get(&cursor->block.older, (unsigned) row);
}

static inline bool
is_newest(const RunCursor *cursor)
{
	return cursor->row > 0 ? !has_older(cursor, cursor->row - 1) : !cursor->block.continues;
}

static LsmStatus
broken_chain(const RunCursor *cursor)
{
	return lsm_block_damaged(&cursor->block, "versions of a key do not continue across blocks");
}

static LsmStatus
next_block(RunCursor *cursor, bool *found)
{
	bool continued = has_older(cursor, cursor->block.nrows - 1);

	lsm_env_check();
	LSM_TRY(lsm_index_next(&cursor->index, found));
	if (*found)
		LSM_TRY(enter_block(cursor));
	cursor->row = 0;
	return continued == (*found && cursor->block.continues) ? LSM_OK : broken_chain(cursor);
}

/* Finds nothing if all of the block before is below the range. */
static LsmStatus
previous_block(RunCursor *cursor, bool *found)
{
	bool continues = cursor->block.continues;

	lsm_env_check();
	LSM_TRY(lsm_index_previous(&cursor->index, cursor->options.lower, found));
	if (*found)
		LSM_TRY(enter_block(cursor));
	cursor->row = cursor->block.nrows - 1;
	return continues == (*found && has_older(cursor, cursor->row)) ? LSM_OK : broken_chain(cursor);
}

static inline LsmStatus
arrive(RunCursor *cursor)
{
	cursor->base.valid = true;
	cursor->base.has_older = has_older(cursor, cursor->row);
	return lsm_block_get(&cursor->block, cursor->row, &cursor->base.record);
}

static LsmStatus
run_out(RunCursor *cursor)
{
	cursor->base.valid = false;
	cursor->base.has_older = false;
	return LSM_OK;
}

/* ---- Forward ---- */

static LsmStatus
forward_seek(LsmCursor *base, LsmSlice key)
{
	RunCursor *cursor = (RunCursor *) base;
	LsmSlice upper = cursor->options.upper;
	bool found;

	if (lsm_compare(key, cursor->options.lower) <= 0)
		key = cursor->options.lower;
	else
	{
		lsm_buffer_set(&cursor->target, key);
		key = lsm_buffer_slice(&cursor->target);
	}
	if (upper.data != NULL && lsm_compare(key, upper) >= 0)
		return run_out(cursor);

	LSM_TRY(lsm_index_seek(&cursor->index, key, &found));
	if (!found)
		return run_out(cursor);
	LSM_TRY(enter_block(cursor));
	LSM_TRY(lsm_block_search_before(&cursor->block, key, cursor->limit, &cursor->row));
	return cursor->row < cursor->limit ? arrive(cursor) : run_out(cursor);
}

static LsmStatus
forward_start(LsmCursor *base)
{
	return forward_seek(base, ((RunCursor *) base)->options.lower);
}

static LsmStatus
forward_step(LsmCursor *base)
{
	RunCursor *cursor = (RunCursor *) base;

	do
	{
		if (++cursor->row < cursor->limit)
			continue;

		bool found = false;

		if (!cursor->ends_here)
			LSM_TRY(next_block(cursor, &found));
		if (!found || cursor->limit == 0)
			return run_out(cursor);
	} while (!is_newest(cursor));
	return arrive(cursor);
}

static LsmStatus
forward_stride(LsmCursor *base, LsmStride *stride)
{
	RunCursor *cursor = (RunCursor *) base;
	int first = cursor->row + 1;
	int end = LSM_MIN(cursor->limit, first + stride->most);

	stride->count = 0;
	if (base->has_older)
		return LSM_OK;
	if (stride->one_partition)
		end = LSM_MIN(end, cursor->block.partition_end);
	end = lsm_block_settled_until(&cursor->block, first, end, stride->now);
	if (end > first && stride->before.data != NULL &&
		lsm_compare(cursor->index.last_key, stride->before) >= 0)
	{
		int rival;

		LSM_TRY(lsm_block_search(&cursor->block, stride->before, &rival));
		end = LSM_MIN(end, rival);
	}
	if (end > first)
	{
		if (stride->slab != NULL)
			*stride->slab = (LsmSlab){end - first, first, &cursor->block, stride->now};
		else
			LSM_TRY(lsm_block_stride(&cursor->block, first, end - first, stride));
		cursor->row = end - 1;
	}
	return arrive(cursor);
}

static LsmStatus
forward_fails(LsmCursor *base, const LsmDemand *demands, int count, bool *fails)
{
	RunCursor *cursor = (RunCursor *) base;

	if (!cursor->judged)
	{
		LSM_TRY(lsm_block_fails(&cursor->block, demands, count, &cursor->fails));
		cursor->options.stats->blocks_skipped += cursor->fails;
		cursor->judged = true;
	}
	*fails = cursor->fails;
	return LSM_OK;
}

/* ---- In reverse.  The versions of a key are still visited newest first. ---- */

/* Goes from the newest version of a key, or from past the last row, to the key before. */
static LsmStatus
back_one_key(RunCursor *cursor)
{
	do
	{
		if (--cursor->row >= cursor->limit)
			continue;

		bool found = false;

		if (cursor->limit == 0)
			LSM_TRY(previous_block(cursor, &found));
		if (!found || cursor->row < cursor->limit)
			return run_out(cursor);
	} while (!is_newest(cursor));
	return arrive(cursor);
}

static LsmStatus
reverse_start(LsmCursor *base)
{
	RunCursor *cursor = (RunCursor *) base;
	LsmSlice lower = cursor->options.lower;
	LsmSlice upper = cursor->options.upper;
	bool bounded = false;
	bool found = true;

	if (upper.data != NULL && lsm_compare(lower, upper) >= 0)
		return run_out(cursor);
	if (upper.data != NULL)
		LSM_TRY(lsm_index_seek(&cursor->index, upper, &bounded));
	if (!bounded)
		LSM_TRY(lsm_index_last(&cursor->index, lower, &found));
	if (!found)
		return run_out(cursor);

	LSM_TRY(enter_block(cursor));
	cursor->row = cursor->block.nrows;
	if (bounded)
		LSM_TRY(lsm_block_search(&cursor->block, upper, &cursor->row));
	return back_one_key(cursor);
}

static LsmStatus
reverse_step(LsmCursor *base)
{
	RunCursor *cursor = (RunCursor *) base;
	bool found;

	while (!is_newest(cursor))
		if (--cursor->row < 0)
			LSM_TRY(previous_block(cursor, &found));
	return back_one_key(cursor);
}

/* ---- Either way ---- */

static LsmStatus
cursor_older(LsmCursor *base)
{
	RunCursor *cursor = (RunCursor *) base;
	bool found;

	if (++cursor->row == cursor->block.nrows)
		LSM_TRY(next_block(cursor, &found));
	return arrive(cursor);
}

static LsmStatus
cursor_load(LsmCursor *base)
{
	RunCursor *cursor = (RunCursor *) base;

	return lsm_block_load(&cursor->block, cursor->row, &base->record);
}

static const LsmCursorOps forward_ops = {.start = forward_start,
										 .seek = forward_seek,
										 .step = forward_step,
										 .older = cursor_older,
										 .load = cursor_load,
										 .stride = forward_stride,
										 .fails = forward_fails};
static const LsmCursorOps reverse_ops = {
	.start = reverse_start, .step = reverse_step, .older = cursor_older, .load = cursor_load};

LsmCursor *
lsm_run_cursor(LsmArena *arena, LsmSource *source, const LsmRunRoot *root,
			   const LsmCursorOptions *options)
{
	RunCursor *cursor = lsm_env_alloc(arena, sizeof(*cursor));

	cursor->base = (LsmCursor){.ops = options->reverse ? &reverse_ops : &forward_ops};
	cursor->options = *options;
	cursor->input = (LsmRunBytes){source, root->size};
	cursor->target = (LsmBuffer){.arena = arena};
	lsm_index_init(&cursor->index, arena, &cursor->input, root);
	lsm_block_init(&cursor->block, arena, &cursor->input, root, options->projection);
	return &cursor->base;
}

LsmStatus
lsm_run_offset(LsmArena *arena, LsmSource *source, const LsmRunRoot *root, LsmSlice key,
			   uint64_t *offset)
{
	LsmRunBytes input = {source, root->size};
	LsmIndex index;
	bool found;

	lsm_index_init(&index, arena, &input, root);
	LSM_TRY(lsm_index_seek(&index, key, &found));
	*offset = found ? index.block.offset : root->index_offset;
	return LSM_OK;
}
