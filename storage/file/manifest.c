/*
 * manifest.c
 *	  The manifest as bytes, and its list of layers.
 *
 *	body:	[features], next id, purged time, flushes, compactions, written bytes,
 *			label, [fields], number of layers, layers
 *	layer:	id, kind, tier, first page, writer, writer's command,
 *			number of extents, (start, count) of each, the words of a run, [fields]
 *
 * Every number is a varint.  What is in brackets is only in format 2, that of a
 * store with features, and features.c has its layout.
 */
#include "storage/file/manifest.h"

#define IN_MANIFEST(member) offsetof(LsmManifest, member)
#define IN_LAYER(member) offsetof(LsmLayer, member)

/* What came after format 1, as {tag, feature, member}.  A tag is never used again. */
static const LsmField manifest_fields[] = {
	{0},
};

static const LsmField layer_fields[] = {
	{1, LSM_FEATURE_RANGES, IN_LAYER(ranges)},
	{0},
};

/* The 64-bit members that every layer stores, in this order for good. */
static const size_t run_words[] = {
	IN_LAYER(root.size),
	IN_LAYER(root.index_offset),
	IN_LAYER(root.index_len),
	IN_LAYER(root.index_depth),
	IN_LAYER(root.filter_offset),
	IN_LAYER(root.filter_len),
	IN_LAYER(summary.records),
	IN_LAYER(summary.tombstones),
	IN_LAYER(summary.superseded),
	IN_LAYER(summary.partitions),
	IN_LAYER(summary.min_token),
	IN_LAYER(summary.max_token),
	IN_LAYER(summary.bare_keys),
	IN_LAYER(summary.min_clustering.high),
	IN_LAYER(summary.min_clustering.low),
	IN_LAYER(summary.max_clustering.high),
	IN_LAYER(summary.max_clustering.low),
	IN_LAYER(summary.min_xid),
	IN_LAYER(summary.max_xid),
	IN_LAYER(summary.max_time),
	IN_LAYER(summary.max_dated),
	IN_LAYER(summary.first_expiry),
	IN_LAYER(summary.third_expiry),
	IN_LAYER(summary.last_expiry),
	IN_LAYER(summary.end_of_life),
};

#define NRUN_WORDS (sizeof(run_words) / sizeof(run_words[0]))

static uint64_t
get_at_most(LsmReader *reader, uint64_t limit)
{
	uint64_t value = lsm_get_varint(reader);

	if (value <= limit)
		return value;
	reader->failed = true;
	return 0;
}

static void
encode_layer(const LsmLayer *layer, LsmBuffer *body)
{
	lsm_put_varint(body, layer->id);
	lsm_put_varint(body, layer->kind);
	lsm_put_varint(body, layer->tier);
	lsm_put_varint(body, layer->first_page);
	lsm_put_varint(body, layer->writer);
	lsm_put_varint(body, layer->writer_cid);
	lsm_put_varint(body, (uint64_t) layer->nextents);
	for (int i = 0; i < layer->nextents; i++)
	{
		lsm_put_varint(body, layer->extents[i].start);
		lsm_put_varint(body, layer->extents[i].count);
	}
	for (size_t i = 0; i < NRUN_WORDS; i++)
		lsm_put_varint(body, *(const uint64_t *) ((const uint8_t *) layer + run_words[i]));
}

static void
decode_layer(LsmReader *reader, LsmArena *arena, LsmLayer *layer)
{
	*layer = (LsmLayer){.id = lsm_get_varint(reader)};
	layer->kind = (LsmLayerKind) get_at_most(reader, LSM_RESERVATION);
	layer->tier = lsm_get_varint(reader);
	layer->first_page = (uint32_t) get_at_most(reader, UINT32_MAX);
	layer->writer = lsm_get_varint(reader);
	layer->writer_cid = (uint32_t) get_at_most(reader, UINT32_MAX);
	layer->nextents = (int) get_at_most(reader, lsm_remaining(reader) / 2);
	layer->extents = lsm_env_alloc(arena, (size_t) layer->nextents * sizeof(LsmExtent));
	for (int i = 0; i < layer->nextents; i++)
	{
		LsmExtent *extent = &layer->extents[i];

		extent->start = (uint32_t) get_at_most(reader, UINT32_MAX);
		extent->count = (uint32_t) get_at_most(reader, UINT32_MAX - extent->start);
		if (extent->start == 0 || extent->count == 0)
			reader->failed = true;
	}
	for (size_t i = 0; i < NRUN_WORDS; i++)
		*(uint64_t *) ((uint8_t *) layer + run_words[i]) = lsm_get_varint(reader);
}

uint32_t
lsm_manifest_encode(LsmManifest *manifest, LsmBuffer *body)
{
	lsm_fields_add_features(manifest_fields, manifest, &manifest->features);
	for (int i = 0; i < manifest->nlayers; i++)
		lsm_fields_add_features(layer_fields, &manifest->layers[i], &manifest->features);

	bool extended = lsm_features_any(manifest->features);

	if (extended)
		lsm_features_encode(manifest->features, body);
	lsm_put_varint(body, manifest->next_id);
	lsm_put_varint(body, (uint64_t) manifest->purged_time);
	lsm_put_varint(body, manifest->flushes);
	lsm_put_varint(body, manifest->compactions);
	lsm_put_varint(body, manifest->written_bytes);
	lsm_put_slice(body, manifest->label);
	if (extended)
		lsm_fields_encode(manifest_fields, manifest, body);
	lsm_put_varint(body, (uint64_t) manifest->nlayers);
	for (int i = 0; i < manifest->nlayers; i++)
	{
		encode_layer(&manifest->layers[i], body);
		if (extended)
			lsm_fields_encode(layer_fields, &manifest->layers[i], body);
	}
	return extended ? LSM_FEATURES_FORMAT : LSM_PLAIN_FORMAT;
}

/* The label points into body. */
LsmStatus
lsm_manifest_decode(LsmSlice body, uint32_t format, LsmManifest *manifest,
					LsmUnknownFeature *unknown)
{
	LsmReader reader = lsm_reader(body);
	bool extended = format == LSM_FEATURES_FORMAT;

	if (extended && !lsm_features_decode(&reader, &manifest->features, unknown))
		return LSM_WRONG_FORMAT;
	manifest->next_id = lsm_get_varint(&reader);
	manifest->purged_time = (int64_t) lsm_get_varint(&reader);
	manifest->flushes = lsm_get_varint(&reader);
	manifest->compactions = lsm_get_varint(&reader);
	manifest->written_bytes = lsm_get_varint(&reader);
	manifest->label = lsm_get_slice(&reader);
	if (extended)
		lsm_fields_decode(manifest_fields, manifest, &reader);
	manifest->nlayers = (int) get_at_most(&reader, lsm_remaining(&reader) / NRUN_WORDS);
	manifest->layers =
		lsm_env_alloc(manifest->arena, (size_t) manifest->nlayers * sizeof(LsmLayer));

	for (int i = 0; i < manifest->nlayers; i++)
	{
		LsmLayer *layer = &manifest->layers[i];

		decode_layer(&reader, manifest->arena, layer);
		if (extended)
			lsm_fields_decode(layer_fields, layer, &reader);
		if (reader.failed || layer->id >= manifest->next_id)
			return LSM_CORRUPT;
		if (i > 0 && (layer->kind == LSM_OPEN_LOG ||
					  (layer[-1].kind == LSM_RESERVATION && layer->kind != LSM_RESERVATION)))
			return LSM_CORRUPT;
	}
	return !reader.failed && lsm_remaining(&reader) == 0 ? LSM_OK : LSM_CORRUPT;
}

static void *
copy_of(LsmArena *arena, const void *data, size_t size)
{
	void *copy = lsm_env_alloc(arena, size);

	return size > 0 ? memcpy(copy, data, size) : copy;
}

void
lsm_manifest_copy(const LsmManifest *from, LsmManifest *to)
{
	LsmArena *arena = to->arena;

	*to = *from;
	to->arena = arena;
	to->label.data = copy_of(arena, from->label.data, from->label.len);
	to->layers = copy_of(arena, from->layers, (size_t) from->nlayers * sizeof(LsmLayer));
	for (int i = 0; i < to->nlayers; i++)
	{
		LsmLayer *layer = &to->layers[i];

		layer->extents =
			copy_of(arena, layer->extents, (size_t) layer->nextents * sizeof(LsmExtent));
	}
}

LsmLayer *
lsm_manifest_find(const LsmManifest *manifest, uint64_t id)
{
	for (int i = 0; i < manifest->nlayers; i++)
		if (manifest->layers[i].id == id)
			return &manifest->layers[i];
	return NULL;
}

LsmLayer *
lsm_manifest_insert(LsmManifest *manifest, int position, LsmLayer layer)
{
	LsmLayer *layers =
		lsm_env_alloc(manifest->arena, (size_t) (manifest->nlayers + 1) * sizeof(LsmLayer));

	for (int i = 0; i < manifest->nlayers; i++)
		layers[i + (i >= position)] = manifest->layers[i];
	layers[position] = layer;
	lsm_env_free(manifest->layers);
	manifest->layers = layers;
	manifest->nlayers++;
	return &layers[position];
}

void
lsm_manifest_remove(LsmManifest *manifest, LsmLayer *layer)
{
	LsmLayer *end = manifest->layers + --manifest->nlayers;

	memmove(layer, layer + 1, (size_t) (end - layer) * sizeof(LsmLayer));
}

int
lsm_manifest_depth(const LsmManifest *manifest)
{
	int depth = manifest->nlayers;

	while (depth > 0 && manifest->layers[depth - 1].kind == LSM_RESERVATION)
		depth--;
	return depth;
}
