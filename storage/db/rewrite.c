/*
 * rewrite.c
 *	  Merging layers into new runs.
 *
 * A compaction publishes its output run by run, and each time takes the same
 * tokens off the front of its inputs, whose pages are then free for the next.
 * So it needs little room, and one that is cut short keeps what it has done.
 */
#include "storage/db/rewrite.h"

#include "storage/db/purge_ranges.h"
#include "storage/file/space.h"

#define KEYS_BETWEEN_CHECKS 1024

typedef struct Rewrite
{
	Lsm *db;
	LsmArena *arena;
	bool is_flush;
	uint64_t tier; /* of the output; 0 until there is some */
	uint64_t total_bytes;
	uint64_t piece_size;
	LsmMerge merge;
	LsmPurge purge;

	/* What is about to be published. */
	LsmBuilt built;
	LsmBuilt ranges;	   /* only with the last */
	uint64_t cut;		   /* the first token that is not yet rewritten */
	uint32_t *first_pages; /* that each input still needs */
} Rewrite;

static uint64_t
scale(uint64_t count, double share)
{
	return (uint64_t) ((double) count * share + 0.5);
}

/* Takes the tokens below the cut off a run, and guesses what that leaves. */
static void
trim_run(LsmLayer *run, uint64_t cut, uint32_t first_page)
{
	LsmSummary *summary = &run->summary;
	double before = lsm_layer_pages(run);

	lsm_space_keep(run, first_page, UINT32_MAX);

	double share = lsm_layer_pages(run) / before;

	summary->min_token = cut;
	summary->records = scale(summary->records, share);
	summary->tombstones = scale(summary->tombstones, share);
	summary->superseded = scale(summary->superseded, share);
	summary->partitions = scale(summary->partitions, share);
}

/* The place of the first of a merge's layers that is left, if that is before another. */
static int
first_place(const LsmManifest *draft, const LsmMerge *merge, int place)
{
	for (int i = 0; i < merge->ninputs; i++)
	{
		const LsmLayer *input = lsm_manifest_find(draft, merge->inputs[i].input.source.id);

		if (input != NULL)
			return LSM_MIN(place, (int) (input - draft->layers));
	}
	return place;
}

/* Runs of ranges stay whole until the end, and cover only what lies under them. */
static void
remove_ranges(LsmManifest *draft, const LsmMerge *ranges)
{
	for (int i = 0; i < ranges->ninputs; i++)
	{
		LsmLayer *input = lsm_manifest_find(draft, ranges->inputs[i].input.source.id);

		if (input != NULL)
			lsm_manifest_remove(draft, input);
	}
}

static LsmLayer *
publish(Rewrite *rewrite, LsmManifest *draft, const LsmBuilt *built, int position)
{
	if (rewrite->tier == 0)
		rewrite->tier = built->id;
	return lsm_publish(draft, built, position, rewrite->tier);
}

static LsmStatus
replace_inputs(Lsm *db, LsmManifest *draft, void *arg)
{
	Rewrite *rewrite = arg;
	LsmMerge *merge = &rewrite->merge;
	bool done = merge->current == NULL;
	int position =
		first_place(draft, merge, first_place(draft, &rewrite->purge.ranges, draft->nlayers));

	for (int i = 0; i < merge->ninputs; i++)
	{
		LsmLayer *input = lsm_manifest_find(draft, merge->inputs[i].input.source.id);

		if (input == NULL)
			continue;
		if (done || input->summary.max_token < rewrite->cut)
			lsm_manifest_remove(draft, input);
		else if (input->summary.min_token < rewrite->cut)
			trim_run(input, rewrite->cut, rewrite->first_pages[i]);
	}
	if (done)
		remove_ranges(draft, &rewrite->purge.ranges);

	if (rewrite->built.id != 0)
		publish(rewrite, draft, &rewrite->built, position++);
	if (rewrite->ranges.id != 0)
		publish(rewrite, draft, &rewrite->ranges, position)->ranges = 1;
	draft->purged_time = LSM_MAX(draft->purged_time, rewrite->purge.newest_expiry);
	db->work.flushed |= rewrite->is_flush;
	db->work.compacted |= !rewrite->is_flush;
	draft->flushes += done && rewrite->is_flush;
	draft->compactions += done && !rewrite->is_flush;
	return LSM_OK;
}

/* Only an input that is open has keys on both sides of the cut. */
static LsmStatus
find_first_pages(Rewrite *rewrite)
{
	LsmMerge *merge = &rewrite->merge;
	LsmSlice cut = lsm_slice(merge->current->cursor->record.key.data, LSM_TOKEN_SIZE);

	rewrite->cut = lsm_load_be64(cut.data);
	for (int i = 0; i < merge->ninputs; i++)
	{
		LsmInput *input = &merge->inputs[i].input;
		uint64_t offset = 0;

		if (input->cursor != NULL && lsm_load_be64(input->floor) < rewrite->cut)
			LSM_TRY(
				lsm_run_offset(input->arena, &input->source.source, &input->root, cut, &offset));
		rewrite->first_pages[i] = (uint32_t) (offset / LSM_PAYLOAD);
	}
	return LSM_OK;
}

static LsmStatus
fill_run(Rewrite *rewrite, LsmBuilder *builder)
{
	LsmMerge *merge = &rewrite->merge;

	for (unsigned keys = 1; merge->current != NULL; keys++)
	{
		uint64_t token = lsm_token(&merge->current->cursor->record);

		if (!rewrite->is_flush && lsm_builder_is_full(builder, rewrite->piece_size, token))
			return find_first_pages(rewrite);
		LSM_TRY(lsm_purge_key(&rewrite->purge, merge, builder));
		LSM_TRY(lsm_merge_next(merge));
		if (keys % KEYS_BETWEEN_CHECKS == 0)
		{
			lsm_env_check();
			lsm_env_progress(rewrite->db->env,
							 scale(rewrite->total_bytes, (double) token / (double) UINT64_MAX),
							 rewrite->total_bytes);
		}
	}
	return LSM_OK;
}

static LsmStatus
rewrite_piece(Rewrite *rewrite)
{
	Lsm *db = rewrite->db;
	LsmBuilder *builder = lsm_builder_create(db, rewrite->arena);
	LsmStatus status = fill_run(rewrite, builder);

	if (status != LSM_OK)
	{
		lsm_builder_abandon(builder);
		return status;
	}
	LSM_TRY(lsm_builder_finish(builder, &rewrite->built));

	if (rewrite->merge.current == NULL)
		status = lsm_purge_ranges(&rewrite->purge, rewrite->arena, &rewrite->ranges);
	if (status == LSM_OK && rewrite->purge.fence != LSM_FROZEN)
		lsm_env_fence(db->env, rewrite->purge.fence);
	if (status == LSM_OK)
		status = lsm_edit(db, replace_inputs, rewrite);
	if (rewrite->ranges.id != 0)
		lsm_env_unclaim(db->env, rewrite->ranges.id);
	if (rewrite->built.id != 0)
		lsm_env_unclaim(db->env, rewrite->built.id);
	return status;
}

LsmStatus
lsm_rewrite(Lsm *db, const LsmHorizon *horizon, int first, int count)
{
	const LsmLayer *inputs = db->manifest.layers + first;
	LsmScanStats stats = {0};
	LsmCursorOptions options = {.stats = &stats};
	Rewrite rewrite = {.db = db, .arena = lsm_env_scratch(), .is_flush = lsm_is_log(inputs)};

	/* A flush keeps tombstones, so that a delete outlasts it against back-dated writes. */
	lsm_purge_init(&rewrite.purge, db, rewrite.arena, horizon, first, count, rewrite.is_flush);
	lsm_merge_init(&rewrite.merge, db, rewrite.arena, &options, 0);
	for (int i = 0; i < count; i++)
	{
		lsm_merge_add(&rewrite.merge, &inputs[i]);
		rewrite.total_bytes += lsm_layer_pages(&inputs[i]) * LSM_PAYLOAD;
	}
	if (inputs[0].tier == inputs[count - 1].tier)
		rewrite.tier = inputs[0].tier;
	rewrite.piece_size = LSM_MAX(db->options->piece_size, rewrite.total_bytes / LSM_PIECES);
	rewrite.first_pages = lsm_alloc_zero(rewrite.arena, (size_t) count * sizeof(uint32_t));

	LsmStatus status = lsm_merge_next(&rewrite.merge);

	while (status == LSM_OK)
	{
		status = rewrite_piece(&rewrite);
		if (rewrite.merge.current == NULL)
			break;
	}
	lsm_env_arena_destroy(rewrite.arena);
	return lsm_never_stale(status);
}
