/*
 * probe.c
 *	  Looking one key up in layer after layer.
 */
#include "storage/db/probe.h"

void
lsm_probe_init(LsmProbe *probe, Lsm *db, LsmArena *arena, const LsmProjection *projection,
			   LsmScanStats *stats)
{
	int ninputs = lsm_manifest_depth(&db->manifest);

	*probe = (LsmProbe){.db = db,
						.arena = arena,
						.options = {.projection = *projection, .stats = stats},
						.ninputs = ninputs,
						.inputs = lsm_alloc_zero(arena, (size_t) ninputs * sizeof(LsmInput *)),
						.from_xid = LSM_FROZEN,
						.dated_after = INT64_MAX};
}

bool
lsm_probe_concerns(const LsmProbe *probe, const LsmLayer *layer)
{
	return lsm_is_log(layer) || layer->summary.max_xid >= probe->from_xid ||
		   layer->summary.max_dated > probe->dated_after;
}

/* Sets current if the layer has the key. */
static LsmStatus
try_layer(LsmProbe *probe, int index)
{
	const LsmLayer *layer = &probe->db->manifest.layers[index];
	LsmInput *input = probe->inputs[index];
	bool maybe = lsm_is_log(layer) || (lsm_probe_concerns(probe, layer) &&
									   lsm_summary_may_hold(&layer->summary, probe->key));

	if (maybe && input == NULL)
	{
		input = lsm_env_alloc(probe->arena, sizeof(LsmInput));
		*input = lsm_input(probe->db, layer);
		probe->inputs[index] = input;
	}
	if (maybe)
		LSM_TRY(lsm_input_may_hold(input, lsm_token(probe->key), &maybe));
	if (!maybe)
	{
		probe->options.stats->runs_skipped++;
		return LSM_OK;
	}

	if (input->cursor == NULL)
		lsm_input_open(input, probe->arena, &probe->options);
	probe->options.stats->runs_opened += !input->is_log;

	LsmCursor *cursor = input->cursor;

	LSM_TRY(cursor->ops->seek(cursor, probe->key->key));
	if (cursor->valid && lsm_equal(cursor->record.key, probe->key->key))
		probe->current = input;
	return LSM_OK;
}

LsmStatus
lsm_probe_next(LsmProbe *probe)
{
	if (probe->current != NULL && probe->current->cursor->has_older)
		return probe->current->cursor->ops->older(probe->current->cursor);

	probe->current = NULL;
	while (probe->current == NULL && probe->next < probe->ninputs)
		LSM_TRY(try_layer(probe, probe->next++));
	return LSM_OK;
}

LsmStatus
lsm_probe_first(LsmProbe *probe, const LsmRecord *key)
{
	probe->key = key;
	probe->next = 0;
	probe->current = NULL;
	return lsm_probe_next(probe);
}
