/*
 * page.h
 *	  A layer's stream of bytes, cut into pages that name their owner.
 */
#ifndef LSM_FILE_PAGE_H
#define LSM_FILE_PAGE_H

#include "storage/file/handle.h"

#define LSM_PAGE_HEADER 16
#define LSM_PAYLOAD ((size_t) (LSM_PAGE_SIZE - LSM_PAGE_HEADER))

static inline uint32_t
lsm_pages_for(uint64_t bytes)
{
	return (uint32_t) ((bytes + LSM_PAYLOAD - 1) / LSM_PAYLOAD);
}

/* Where in the file a page of the stream lies; 0 if the layer has no such page. */
extern uint32_t lsm_page_number(const LsmLayer *layer, uint64_t index);

/* The number of pages that a layer holds. */
extern uint32_t lsm_layer_pages(const LsmLayer *layer);

/* Pins a page of the stream and gives the bytes that it holds. */
extern LsmStatus lsm_page_pin(Lsm *db, const LsmLayer *layer, uint64_t index, LsmSlice *payload);

extern void lsm_page_write(Lsm *db, const LsmLayer *layer, uint32_t index, LsmSlice payload);

/* Adds bytes to a page that holds used of them. */
extern void lsm_page_append(Lsm *db, const LsmLayer *layer, uint32_t index, size_t used,
							LsmSlice more);

extern LsmStatus lsm_stream_read(Lsm *db, const LsmLayer *layer, uint64_t offset, size_t len,
								 uint8_t *to);

/* Notes what is wrong with the bytes at an offset, and returns LSM_CORRUPT. */
extern LsmStatus lsm_stream_damaged(Lsm *db, const LsmLayer *layer, uint64_t offset,
									const char *what);

/* A layer's stream, found by id at each read, so that it outlasts a manifest. */
typedef struct LsmLayerSource
{
	LsmSource source;
	Lsm *db;
	uint64_t id;
	uint64_t epoch; /* at which layer was found */
	const LsmLayer *layer;
} LsmLayerSource;

extern LsmLayerSource lsm_layer_source(Lsm *db, const LsmLayer *layer);

/* Sets source->layer for the present manifest; LSM_STALE if it is gone. */
extern LsmStatus lsm_layer_source_find(LsmLayerSource *source);

#endif /* LSM_FILE_PAGE_H */
