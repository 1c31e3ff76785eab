/*
 * builder.c
 *	  From records to a run in the store.
 */
#include "storage/db/builder.h"

#include "storage/file/space.h"

/* A reservation doubles, within these bounds on a step. */
#define MIN_GROWTH 16
#define MAX_GROWTH 1024

/* Bounds the memory for a run's Bloom filter. */
#define MAX_PARTITIONS (UINT64_C(2) * 1024 * 1024)

struct LsmBuilder
{
	LsmSink sink;
	Lsm *db;
	LsmArena *arena;
	LsmRunWriter *writer;
	LsmSummarizer summarizer;
	LsmLayerSource reservation; /* its id is 0 until the first page is written */
	uint32_t reserved;
	uint32_t written;
	size_t used;
	uint8_t page[LSM_PAYLOAD];
};

LsmLayer *
lsm_reserve(Lsm *db)
{
	LsmManifest *draft = &db->draft;
	uint64_t id = draft->next_id++;

	lsm_env_claim(db->env, id);
	return lsm_manifest_insert(draft, draft->nlayers,
							   (LsmLayer){.id = id, .kind = LSM_RESERVATION});
}

static LsmStatus
reserve_more(Lsm *db, LsmManifest *draft, void *arg)
{
	LsmBuilder *builder = arg;
	uint64_t id = builder->reservation.id;
	LsmLayer *layer = id == 0 ? lsm_reserve(db) : lsm_manifest_find(draft, id);
	uint32_t more = LSM_MIN(LSM_MAX(builder->reserved, MIN_GROWTH), MAX_GROWTH);

	/* The edit is about to change the epoch, so the layer will be looked up. */
	builder->reservation = lsm_layer_source(db, layer);
	lsm_space_grow(db, layer, more);
	builder->reserved += more;
	return LSM_OK;
}

static LsmStatus
write_page(LsmBuilder *builder)
{
	if (builder->written == builder->reserved)
		LSM_TRY(lsm_edit(builder->db, reserve_more, builder));
	LSM_TRY(lsm_layer_source_find(&builder->reservation));
	lsm_page_write(builder->db, builder->reservation.layer, builder->written++,
				   lsm_slice(builder->page, builder->used));
	builder->used = 0;
	lsm_env_check();
	return LSM_OK;
}

static LsmStatus
sink_write(LsmSink *sink, const uint8_t *data, size_t len)
{
	LsmBuilder *builder = (LsmBuilder *) sink;

	while (len > 0)
	{
		size_t part = LSM_MIN(len, LSM_PAYLOAD - builder->used);

		memcpy(builder->page + builder->used, data, part);
		builder->used += part;
		data += part;
		len -= part;
		if (builder->used == LSM_PAYLOAD)
			LSM_TRY(write_page(builder));
	}
	return LSM_OK;
}

LsmBuilder *
lsm_builder_create(Lsm *db, LsmArena *parent)
{
	LsmArena *arena = lsm_env_arena(parent);
	LsmBuilder *builder = lsm_alloc_zero(arena, sizeof(*builder));

	builder->sink.write = sink_write;
	builder->db = db;
	builder->arena = arena;
	builder->writer = lsm_run_writer(arena, &builder->sink, &db->options->shape);
	lsm_summarizer_init(&builder->summarizer, arena);
	return builder;
}

LsmStatus
lsm_builder_add(LsmBuilder *builder, const LsmRecord *record)
{
	lsm_summarizer_add(&builder->summarizer, record);
	return lsm_run_add(builder->writer, record);
}

bool
lsm_builder_is_full(const LsmBuilder *builder, uint64_t size, uint64_t token)
{
	const LsmSummary *summary = &builder->summarizer.summary;

	return token != summary->max_token && summary->records > 0 &&
		   (builder->written * LSM_PAYLOAD + builder->used >= size ||
			summary->partitions >= MAX_PARTITIONS);
}

void
lsm_builder_abandon(LsmBuilder *builder)
{
	if (builder->reservation.id != 0)
		lsm_env_unclaim(builder->db->env, builder->reservation.id);
	lsm_env_arena_destroy(builder->arena);
}

LsmStatus
lsm_builder_finish(LsmBuilder *builder, LsmBuilt *built)
{
	LsmStatus status = LSM_OK;

	*built = (LsmBuilt){0};
	if (builder->summarizer.summary.records > 0)
	{
		built->summary = lsm_summarizer_finish(&builder->summarizer);
		status = lsm_run_finish(builder->writer, &built->root);
	}
	if (status == LSM_OK && builder->used > 0)
		status = write_page(builder);
	if (status == LSM_OK)
	{
		built->id = builder->reservation.id;
		builder->reservation.id = 0;
	}
	lsm_builder_abandon(builder);
	return status;
}

LsmLayer *
lsm_publish(LsmManifest *draft, const LsmBuilt *built, int position, uint64_t tier)
{
	LsmLayer *reservation = lsm_manifest_find(draft, built->id);
	LsmLayer run = *reservation;

	run.kind = LSM_RUN;
	run.tier = tier;
	run.root = built->root;
	run.summary = built->summary;
	lsm_space_keep(&run, 0, lsm_pages_for(run.root.size));
	draft->written_bytes += run.root.size;
	lsm_manifest_remove(draft, reservation);
	return lsm_manifest_insert(draft, position, run);
}
