/*
 * manifest.c
 *	  The manifest as bytes, and its list of layers.
 *
 *	body:	next id, purged time, flushes, compactions, written bytes,
 *			label length, label, number of layers, layers
 *	layer:	id, kind, tier, first page, writer, writer's command,
 *			number of extents, (start, count) of each, root, summary
 *
 * Every number is a varint, and those of the root and the summary are in the
 * order of their structs.
 */
#include "storage/file/manifest.h"

static void
put_words(LsmBuffer *body, const void *words, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(uint64_t))
	{
		uint64_t word;

		memcpy(&word, (const uint8_t *) words + at, sizeof(word));
		lsm_put_varint(body, word);
	}
}

static void
get_words(LsmReader *reader, void *words, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(uint64_t))
	{
		uint64_t word = lsm_get_varint(reader);

		memcpy((uint8_t *) words + at, &word, sizeof(word));
	}
}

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
	put_words(body, &layer->root, sizeof(layer->root));
	put_words(body, &layer->summary, sizeof(layer->summary));
}

static void
decode_layer(LsmReader *reader, LsmArena *arena, LsmLayer *layer)
{
	layer->id = lsm_get_varint(reader);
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
	get_words(reader, &layer->root, sizeof(layer->root));
	get_words(reader, &layer->summary, sizeof(layer->summary));
}

void
lsm_manifest_encode(const LsmManifest *manifest, LsmBuffer *body)
{
	lsm_put_varint(body, manifest->next_id);
	lsm_put_varint(body, (uint64_t) manifest->purged_time);
	lsm_put_varint(body, manifest->flushes);
	lsm_put_varint(body, manifest->compactions);
	lsm_put_varint(body, manifest->written_bytes);
	lsm_put_slice(body, manifest->label);
	lsm_put_varint(body, (uint64_t) manifest->nlayers);
	for (int i = 0; i < manifest->nlayers; i++)
		encode_layer(&manifest->layers[i], body);
}

/* The label points into body. */
bool
lsm_manifest_decode(LsmSlice body, LsmManifest *manifest)
{
	LsmReader reader = lsm_reader(body);
	size_t least_layer = (sizeof(LsmRunRoot) + sizeof(LsmSummary)) / sizeof(uint64_t);

	manifest->next_id = lsm_get_varint(&reader);
	manifest->purged_time = (int64_t) lsm_get_varint(&reader);
	manifest->flushes = lsm_get_varint(&reader);
	manifest->compactions = lsm_get_varint(&reader);
	manifest->written_bytes = lsm_get_varint(&reader);
	manifest->label = lsm_get_slice(&reader);
	manifest->nlayers = (int) get_at_most(&reader, lsm_remaining(&reader) / least_layer);
	manifest->layers =
		lsm_env_alloc(manifest->arena, (size_t) manifest->nlayers * sizeof(LsmLayer));

	for (int i = 0; i < manifest->nlayers; i++)
	{
		LsmLayer *layer = &manifest->layers[i];

		decode_layer(&reader, manifest->arena, layer);
		if (reader.failed || layer->id >= manifest->next_id)
			return false;
		if (i > 0 && (layer->kind == LSM_OPEN_LOG ||
					  (layer[-1].kind == LSM_RESERVATION && layer->kind != LSM_RESERVATION)))
			return false;
	}
	return !reader.failed && lsm_remaining(&reader) == 0;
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
