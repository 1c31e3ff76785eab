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
						.dated_after = INT64_MAX,
						.written_from = INT64_MAX};
}

int64_t
lsm_run_latest(const Lsm *db, const LsmLayer *run)
{
	return LSM_MAX(LSM_MAX(run->summary.max_time, run->summary.max_dated),
				   db->options->release_time);
}

bool
lsm_probe_concerns(const LsmProbe *probe, const LsmLayer *layer)
{
	return lsm_is_log(layer) || layer->summary.max_xid >= probe->from_xid ||
		   layer->summary.max_dated > probe->dated_after ||
		   (probe->written_from < INT64_MAX &&
			lsm_run_latest(probe->db, layer) >= probe->written_from);
}

/* Sets stored if the layer has the key. */
static LsmStatus
try_layer(LsmProbe *probe, int index)
{
	const LsmLayer *layer = &probe->db->manifest.layers[index];
	LsmInput *input = probe->inputs[index];
	bool maybe = lsm_is_log(layer) || (lsm_has_rows(layer) && lsm_probe_concerns(probe, layer) &&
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
		probe->stored = input;
	return LSM_OK;
}

const LsmRangeDelete *
lsm_probe_cover(const LsmProbe *probe, int index)
{
	const LsmRangeDelete *deletion = &probe->covers.found[index].deletion;

	return lsm_range_holds(&deletion->range, probe->key) ? deletion : NULL;
}

static const LsmCover *
next_cover(LsmProbe *probe)
{
	for (; probe->next_cover < probe->covers.count; probe->next_cover++)
		if (lsm_probe_cover(probe, probe->next_cover) != NULL)
			return &probe->covers.found[probe->next_cover];
	return NULL;
}

static LsmStatus
is_loaded(LsmCursor *cursor)
{
	return LSM_OK;
}

static void
stand_in_for(LsmProbe *probe, const LsmCover *cover)
{
	static const LsmCursorOps ops = {.load = is_loaded};

	probe->stand_in_cursor =
		(LsmCursor){.ops = &ops,
					.valid = true,
					.record = lsm_cover_tombstone(cover, probe->key, &probe->stand_in_cell)};
	probe->stand_in = (LsmInput){.depth = -1, .cursor = &probe->stand_in_cursor};
	probe->current = &probe->stand_in;
	probe->next_cover++;
}

LsmStatus
lsm_probe_next(LsmProbe *probe)
{
	const LsmCover *cover = next_cover(probe);
	int end = cover != NULL ? cover->depth + 1 : probe->ninputs;

	if (probe->stored != NULL && probe->stored == probe->current)
	{
		LsmCursor *cursor = probe->stored->cursor;

		if (cursor->has_older)
			LSM_TRY(cursor->ops->older(cursor));
		else
			probe->stored = NULL;
	}
	while (probe->stored == NULL && probe->next < end)
		LSM_TRY(try_layer(probe, probe->next++));

	probe->current = probe->stored;
	if (cover != NULL && (probe->stored == NULL || lsm_cover_is_above(cover, probe->stored)))
		stand_in_for(probe, cover);
	return LSM_OK;
}

static void
list_covers(LsmProbe *probe)
{
	const LsmLayer *layers = probe->db->manifest.layers;

	probe->has_covers = true;
	if (!lsm_has_feature(probe->db, LSM_FEATURE_RANGES))
		return;
	lsm_covers_init(&probe->covers, probe->db, probe->arena, LSM_IN_PARTITION_FORWARD, probe->xmin);
	probe->covers.writer = probe->writer;
	for (int i = probe->first; i < probe->ninputs; i++)
		if (lsm_probe_concerns(probe, &layers[i]))
			lsm_covers_add(&probe->covers, &layers[i]);
}

LsmStatus
lsm_probe_first(LsmProbe *probe, const LsmRecord *key)
{
	probe->key = key;
	probe->next = probe->first;
	probe->next_cover = 0;
	probe->current = probe->stored = NULL;
	if (!probe->has_covers)
		list_covers(probe);
	if (probe->covers.nlayers > 0)
		LSM_TRY(lsm_covers_find(&probe->covers, key));
	return lsm_probe_next(probe);
}
