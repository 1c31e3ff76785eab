/*
 * cache.c
 *	  A hash table that is filled once and then emptied whole.
 *
 * Filling costs one copy more than reading, so a cache that is too small for its
 * work costs little.  Leaves are many and each serves few reads, so they are kept
 * only while it is under half full.
 */
#include "storage/run/cache.h"

#include "storage/run/stream.h"

#define BUCKET_BITS 11
#define SLAB_SIZE ((size_t) 64 * 1024)

typedef struct Entry
{
	struct Entry *next;
	LsmRunName run;
	uint64_t place;
	LsmCached kind;
	uint32_t len;
	uint8_t bytes[];
} Entry;

struct LsmCache
{
	LsmArena *slabs;
	size_t limit;
	size_t size;	 /* of the slabs */
	bool overflowed; /* something other than a leaf found no room */
	uint8_t *free;	 /* in the latest slab */
	size_t room;
	Entry *buckets[1 << BUCKET_BITS];
};

LsmCache *
lsm_cache_create(LsmArena *arena, size_t limit)
{
	LsmCache *cache = lsm_alloc_zero(arena, sizeof(*cache));

	cache->slabs = lsm_env_arena(arena);
	cache->limit = limit;
	return cache;
}

void
lsm_cache_tidy(LsmCache *cache, size_t limit)
{
	cache->limit = limit;
	if (!cache->overflowed && cache->size <= limit)
		return;
	lsm_env_arena_reset(cache->slabs);
	*cache = (LsmCache){.slabs = cache->slabs, .limit = limit};
}

static Entry **
bucket_of(const LsmSource *source, uint64_t place)
{
	const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t hash = ((source->name.incarnation + source->name.id) * golden + place) * golden;

	return &source->cache->buckets[hash >> (64 - BUCKET_BITS)];
}

LsmSlice
lsm_cache_find(const LsmSource *source, LsmCached kind, uint64_t place)
{
	const Entry *entry = source->cache != NULL ? *bucket_of(source, place) : NULL;

	for (; entry != NULL; entry = entry->next)
		if (entry->place == place && entry->kind == kind &&
			memcmp(&entry->run, &source->name, sizeof(LsmRunName)) == 0)
			return lsm_slice(entry->bytes, entry->len);
	return lsm_slice(NULL, 0);
}

static size_t
entry_size(size_t len)
{
	return (sizeof(Entry) + len + LSM_SLACK + 7) & ~(size_t) 7;
}

bool
lsm_cache_admits(const LsmSource *source, LsmCached kind, size_t len)
{
	LsmCache *cache = source->cache;

	if (cache == NULL || entry_size(len) > LSM_MIN(SLAB_SIZE, cache->limit))
		return false;

	size_t size = cache->size + (entry_size(len) > cache->room ? SLAB_SIZE : 0);

	if (kind == LSM_CACHED_LEAF)
		return size <= cache->limit / 2;
	cache->overflowed |= size > cache->limit && cache->size > 0;
	return size <= cache->limit;
}

void
lsm_cache_keep(const LsmSource *source, LsmCached kind, uint64_t place, LsmSlice bytes)
{
	LsmCache *cache = source->cache;
	size_t size = entry_size(bytes.len);

	if (!lsm_cache_admits(source, kind, bytes.len))
		return;
	if (size > cache->room)
	{
		cache->free = lsm_env_alloc(cache->slabs, SLAB_SIZE);
		cache->room = SLAB_SIZE;
		cache->size += SLAB_SIZE;
	}

	Entry **bucket = bucket_of(source, place);
	Entry *entry = (Entry *) cache->free;

	*entry = (Entry){*bucket, source->name, place, kind, (uint32_t) bytes.len};
	memcpy(entry->bytes, bytes.data, bytes.len);
	memset(entry->bytes + bytes.len, 0, LSM_SLACK);
	cache->free += size;
	cache->room -= size;
	*bucket = entry;
}
