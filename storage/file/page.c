/*
 * page.c
 *	  Reading and writing the pages of a layer.
 *
 *	owner's id (8), index in its stream (4), bytes used (2), their complement (2),
 *	the bytes
 *
 * The streams checksum their own contents.  The index is there because a run's
 * pages can move: one may take the place of another of the same owner.
 */
#include "storage/file/page.h"

#include <inttypes.h>

static uint32_t
length_word(size_t used)
{
	return (uint32_t) used | (uint32_t) (~used & 0xffff) << 16;
}

static void
format_header(uint8_t *header, const LsmLayer *layer, uint32_t index, size_t used)
{
	lsm_store64(header, layer->id);
	lsm_store32(header + 8, index);
	lsm_store32(header + 12, length_word(used));
}

uint32_t
lsm_page_number(const LsmLayer *layer, uint64_t index)
{
	if (index < layer->first_page)
		return 0;
	index -= layer->first_page;
	for (int i = 0; i < layer->nextents; i++)
	{
		if (index < layer->extents[i].count)
			return layer->extents[i].start + (uint32_t) index;
		index -= layer->extents[i].count;
	}
	return 0;
}

uint32_t
lsm_layer_pages(const LsmLayer *layer)
{
	uint32_t pages = 0;

	for (int i = 0; i < layer->nextents; i++)
		pages += layer->extents[i].count;
	return pages;
}

static LsmStatus
fail_at(Lsm *db, LsmStatus status, const LsmLayer *layer, uint64_t offset, const char *what)
{
	return lsm_fail(db, status, "%s %" PRIu64 ", page %" PRIu32 ": %s",
					layer->id >> 63		? "manifest"
					: lsm_is_log(layer) ? "log"
										: "run",
					layer->id & INT64_MAX, lsm_page_number(layer, offset / LSM_PAYLOAD), what);
}

LsmStatus
lsm_stream_damaged(Lsm *db, const LsmLayer *layer, uint64_t offset, const char *what)
{
	return fail_at(db, LSM_CORRUPT, layer, offset, what);
}

LsmStatus
lsm_page_pin(Lsm *db, const LsmLayer *layer, uint64_t index, LsmSlice *payload)
{
	uint32_t number = lsm_page_number(layer, index);
	const uint8_t *page = number == 0 ? NULL : lsm_env_pin(db->env, number);

	if (page == NULL)
		return fail_at(db, LSM_STALE, layer, index * LSM_PAYLOAD, "a page is missing");

	uint32_t word = lsm_load32(page + 12);

	*payload = lsm_slice(page + LSM_PAGE_HEADER, word & 0xffff);
	if (lsm_load64(page) == layer->id && lsm_load32(page + 8) == index &&
		word == length_word(payload->len) && payload->len <= LSM_PAYLOAD)
		return LSM_OK;

	lsm_env_unpin(db->env);
	return fail_at(db, LSM_STALE, layer, index * LSM_PAYLOAD, "the page has a wrong header");
}

void
lsm_page_write(Lsm *db, const LsmLayer *layer, uint32_t index, LsmSlice payload)
{
	uint8_t page[LSM_PAGE_SIZE];

	format_header(page, layer, index, payload.len);
	if (payload.len > 0)
		memcpy(page + LSM_PAGE_HEADER, payload.data, payload.len);
	lsm_env_write(db->env, lsm_page_number(layer, index), page, LSM_PAGE_HEADER + payload.len);
}

void
lsm_page_append(Lsm *db, const LsmLayer *layer, uint32_t index, size_t used, LsmSlice more)
{
	uint8_t header[LSM_PAGE_HEADER];

	format_header(header, layer, index, used + more.len);
	lsm_env_patch(db->env, lsm_page_number(layer, index), header, sizeof(header),
				  LSM_PAGE_HEADER + used, more.data, more.len);
}

LsmStatus
lsm_stream_read(Lsm *db, const LsmLayer *layer, uint64_t offset, size_t len, uint8_t *to)
{
	while (len > 0)
	{
		size_t skip = offset % LSM_PAYLOAD;
		size_t part = LSM_MIN(len, LSM_PAYLOAD - skip);
		LsmSlice payload;

		LSM_TRY(lsm_page_pin(db, layer, offset / LSM_PAYLOAD, &payload));

		/* Knowing the bound, GCC would expand a memcpy into a slow "rep movs". */
		if (payload.len >= skip + part)
			memmove(to, payload.data + skip, part);
		lsm_env_unpin(db->env);
		if (payload.len < skip + part)
			return lsm_stream_damaged(db, layer, offset, "the page ends too soon");
		offset += part;
		to += part;
		len -= part;
	}
	return LSM_OK;
}

LsmStatus
lsm_layer_source_find(LsmLayerSource *source)
{
	Lsm *db = source->db;

	if (source->epoch != db->epoch)
	{
		source->layer = lsm_manifest_find(&db->manifest, source->id);
		source->epoch = db->epoch;
	}
	if (source->layer == NULL)
		return lsm_fail(db, LSM_STALE, "layer %" PRIu64 " has left the manifest", source->id);
	return LSM_OK;
}

static LsmStatus
source_read(LsmSource *base, uint64_t offset, size_t len, uint8_t *to)
{
	LsmLayerSource *source = (LsmLayerSource *) base;

	LSM_TRY(lsm_layer_source_find(source));
	return lsm_stream_read(source->db, source->layer, offset, len, to);
}

static LsmStatus
source_damaged(LsmSource *base, uint64_t offset, const char *what)
{
	LsmLayerSource *source = (LsmLayerSource *) base;

	LSM_TRY(lsm_layer_source_find(source));
	return lsm_stream_damaged(source->db, source->layer, offset, what);
}

LsmLayerSource
lsm_layer_source(Lsm *db, const LsmLayer *layer)
{
	const uint64_t *file = db->options->identity;
	LsmRunName name = {{file[0], file[1]}, db->manifest.incarnation, layer->id};

	return (LsmLayerSource){
		{source_read, source_damaged, lsm_env_cache(), name}, db, layer->id, db->epoch, layer};
}
