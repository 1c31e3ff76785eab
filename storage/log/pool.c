/*
 * pool.c
 *	  Handing out the slots and chunks of a pool.
 *
 * Nothing here calls anything that can fail while it holds a latch, so the pool
 * is never left half changed.
 */
#include "storage/log/pool.h"

#define POOL_LATCH 0
#define CHUNK_HEADER 8

/* Counters that are written under a latch but read, as hints, without one. */
#define PEEK(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define POKE(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELAXED)

static void
latch_pool(LsmPool *pool, bool exclusive)
{
	if (pool->shared)
		lsm_env_latch(POOL_LATCH, exclusive);
}

static void
unlatch_pool(LsmPool *pool)
{
	if (pool->shared)
		lsm_env_unlatch(POOL_LATCH);
}

static void
clear_slot(LsmMemtable *memtable, uint64_t generation)
{
	*memtable = (LsmMemtable){.generation = generation,
							  .info = {.first_expiry = LSM_NEVER, .end_of_life = INT64_MIN},
							  .end.max_time = INT64_MIN};
}

static LsmPool *
format_pool(void *memory, size_t size, int nslots, bool shared)
{
	LsmPool *pool = memory;
	size_t header = sizeof(LsmPool) + (size_t) nslots * sizeof(LsmMemtable);

	*pool = (LsmPool){.shared = shared,
					  .size = size,
					  .nchunks = (uint32_t) ((size - header) / LSM_CHUNK_SIZE),
					  .first_chunk = (LsmPtr) (header / 8),
					  .nslots = nslots};
	for (int i = 0; i < nslots; i++)
		clear_slot(&pool->slots[i], 1);
	return pool;
}

LsmPool *
lsm_pool_init(void *memory, size_t size)
{
	/* A memtable is of no use without a chunk. */
	size_t nslots = LSM_MIN(LSM_LATCHES - 1, size / LSM_CHUNK_SIZE);

	return format_pool(memory, size, (int) nslots, true);
}

LsmPool *
lsm_pool_private(LsmArena *arena, size_t size)
{
	return format_pool(lsm_env_alloc(arena, size), size, 1, false);
}

void
lsm_pool_info(LsmPool *pool, LsmPoolInfo *info)
{
	latch_pool(pool, false);
	*info = (LsmPoolInfo){.size = pool->size,
						  .used = pool->used_chunks * LSM_CHUNK_SIZE,
						  .memtables = (int) pool->used_slots,
						  .evictions = pool->evictions};
	unlatch_pool(pool);
}

LsmMemtable *
lsm_pool_attach(LsmPool *pool, const LsmLogName *name, uint64_t *generation)
{
	LsmMemtable *found = NULL;

	latch_pool(pool, true);
	for (int i = 0; i < pool->nslots; i++)
	{
		LsmMemtable *slot = &pool->slots[i];

		if (memcmp(&slot->name, name, sizeof(*name)) == 0)
		{
			found = slot;
			break;
		}
		if (found == NULL && slot->name.log == 0)
			found = slot;
	}
	if (found != NULL)
	{
		/* Nobody holds a free slot's generation, so its latch is not needed. */
		if (found->name.log == 0)
		{
			found->name = *name;
			POKE(pool->used_slots, pool->used_slots + 1);
			POKE(pool->clock, pool->clock + 1);
		}
		*generation = found->generation;
		lsm_pool_touch(pool, found);
	}
	unlatch_pool(pool);
	return found;
}

static void
release(LsmPool *pool, LsmMemtable *memtable, uint64_t generation, bool evicting)
{
	lsm_pool_latch(pool, memtable, true);
	latch_pool(pool, true);
	if (memtable->generation == generation)
	{
		while (memtable->chunk != 0)
		{
			LsmPtr chunk = memtable->chunk;
			LsmPtr *next = lsm_pool_at(pool, chunk);

			memtable->chunk = *next;
			*next = pool->free_chunks;
			pool->free_chunks = chunk;
		}
		POKE(pool->used_chunks, pool->used_chunks - memtable->nchunks);
		POKE(pool->used_slots, pool->used_slots - 1);
		pool->evictions += evicting;
		clear_slot(memtable, generation + 1);
	}
	unlatch_pool(pool);
	lsm_pool_unlatch(pool, memtable);
}

void
lsm_pool_release(LsmPool *pool, LsmMemtable *memtable, uint64_t generation)
{
	release(pool, memtable, generation, false);
}

bool
lsm_pool_evict(LsmPool *pool, const LsmMemtable *except)
{
	LsmMemtable *victim = NULL;

	latch_pool(pool, false);
	for (int i = 0; i < pool->nslots; i++)
	{
		LsmMemtable *slot = &pool->slots[i];

		if (slot != except && slot->name.log != 0 &&
			(victim == NULL || PEEK(slot->last_used) < PEEK(victim->last_used)))
			victim = slot;
	}

	uint64_t generation = victim != NULL ? victim->generation : 0;

	unlatch_pool(pool);
	if (victim != NULL)
		release(pool, victim, generation, true);
	return victim != NULL;
}

void
lsm_pool_forget(LsmPool *pool, LsmIdentityTest is_gone, void *arg)
{
	for (LsmMemtable *slot = pool->slots; slot < pool->slots + pool->nslots; slot++)
	{
		latch_pool(pool, false);

		LsmLogName name = slot->name;
		uint64_t generation = slot->generation;

		unlatch_pool(pool);
		if (name.log != 0 && is_gone(name.store, arg))
			lsm_pool_release(pool, slot, generation);
	}
}

/*
 * Busy tables that outgrew the pool together would evict each other without
 * end.  So near the limit, those above the average seal their logs early.  A
 * memtable that has lain unused since this log began is no rival: it is among
 * the first to be evicted, and will not be missed.
 */
static bool
is_crowding(LsmPool *pool, const LsmMemtable *memtable)
{
	uint64_t limit = (uint64_t) pool->nchunks * 7 / 8;
	uint64_t busy_chunks = 0;
	uint64_t busy_slots = 0;

	if (!pool->shared || memtable->nchunks <= 2 || pool->used_chunks < limit)
		return false;
	for (LsmMemtable *slot = pool->slots; slot < pool->slots + pool->nslots; slot++)
		if (slot->nchunks > 0 && PEEK(slot->last_used) >= memtable->log_began)
		{
			busy_chunks += slot->nchunks;
			busy_slots++;
		}
	return busy_chunks >= limit && memtable->nchunks * busy_slots >= busy_chunks;
}

static LsmPtr
take_chunk(LsmPool *pool, LsmMemtable *memtable)
{
	latch_pool(pool, true);

	LsmPtr chunk = pool->free_chunks;

	if (chunk != 0)
		pool->free_chunks = *(LsmPtr *) lsm_pool_at(pool, chunk);
	else if (pool->touched_chunks < pool->nchunks)
		chunk = pool->first_chunk + pool->touched_chunks++ * (LsmPtr) (LSM_CHUNK_SIZE / 8);
	if (chunk != 0)
	{
		POKE(pool->used_chunks, pool->used_chunks + 1);
		POKE(pool->clock, pool->clock + 1);
		memtable->nchunks++;
		lsm_pool_touch(pool, memtable);
		memtable->info.crowding = is_crowding(pool, memtable);
	}
	unlatch_pool(pool);
	return chunk;
}

LsmPtr
lsm_pool_alloc(LsmPool *pool, LsmMemtable *memtable, size_t size)
{
	size = (size + 7) & ~(size_t) 7;
	if (memtable->chunk == 0 || memtable->chunk_used + size > LSM_CHUNK_SIZE)
	{
		LsmPtr chunk = take_chunk(pool, memtable);

		if (chunk == 0)
			return 0;
		*(LsmPtr *) lsm_pool_at(pool, chunk) = memtable->chunk;
		memtable->chunk = chunk;
		memtable->chunk_used = CHUNK_HEADER;
	}

	LsmPtr ptr = memtable->chunk + memtable->chunk_used / 8;

	memtable->chunk_used += (uint32_t) size;
	return ptr;
}

void
lsm_pool_touch(LsmPool *pool, LsmMemtable *memtable)
{
	uint64_t clock = PEEK(pool->clock);

	if (PEEK(memtable->last_used) != clock)
		POKE(memtable->last_used, clock);
}

void
lsm_pool_note_new_log(LsmPool *pool, LsmMemtable *memtable)
{
	POKE(memtable->log_began, PEEK(pool->clock));
}
