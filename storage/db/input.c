/*
 * input.c
 *	  Opening a cursor on a layer.
 */
#include "storage/db/input.h"

#include "storage/log/memtable.h"
#include "storage/record/record.h"

LsmInput
lsm_input(Lsm *db, const LsmLayer *layer)
{
	LsmInput input = {.source = lsm_layer_source(db, layer),
					  .depth = (int) (layer - db->manifest.layers),
					  .is_log = lsm_is_log(layer),
					  .has_bare_keys = layer->summary.bare_keys > 0,
					  .root = layer->root,
					  .writer = layer->writer,
					  .writer_cid = layer->writer_cid};

	lsm_store_be64(input.floor, layer->summary.min_token);
	return input;
}

LsmInput
lsm_input_on_ranges(Lsm *db, const LsmLayer *layer)
{
	LsmInput input = lsm_input(db, layer);

	input.on_ranges = true;
	return input;
}

void
lsm_input_open(LsmInput *input, LsmArena *parent, const LsmCursorOptions *options)
{
	input->arena = lsm_env_arena(parent);
	input->loans = NULL;
	if (input->is_log)
	{
		input->cursor =
			lsm_memtable_cursor(input->arena, &input->source, options, input->on_ranges);
		return;
	}

	LsmCursorOptions clipped = *options;
	LsmSlice floor = lsm_slice(input->floor, sizeof(input->floor));

	if (lsm_compare(clipped.lower, floor) < 0)
		clipped.lower = floor;
	input->cursor = lsm_run_cursor(input->arena, &input->source.source, &input->root, &clipped);
}

void
lsm_input_close(LsmInput *input)
{
	input->cursor = NULL;
	lsm_env_arena_destroy(input->arena);
}

LsmStatus
lsm_input_may_hold(LsmInput *input, uint64_t token, bool *maybe)
{
	*maybe = true;
	if (input->is_log)
		return LSM_OK;
	return lsm_run_may_hold(&input->source.source, &input->root, token, maybe);
}

bool
lsm_input_sheds(const LsmInput *input, LsmXidStatus status)
{
	if (status != LSM_XID_ABORTED &&
		!(status == LSM_XID_COMMITTED && lsm_is_lock(input->cursor->record.kind)))
		return false;
	if (input->is_log)
		lsm_memtable_forget(input->cursor);
	return true;
}
