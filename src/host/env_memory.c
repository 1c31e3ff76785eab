/*
 * env_memory.c
 *	  The seam's arenas, checksums and interrupts.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_crc32c.h"
#include "utils/memutils.h"

#include "src/host/env.h"
#include "src/settings.h"

void (*wide_check_hook)(void) = NULL;

/* More than the arenas of a small statement come to. */
#define WORKING_MEMORY ((Size) 1024 * 1024)

static LsmCache *cache = NULL;

LsmArena *
lsm_env_arena(LsmArena *parent)
{
	return (LsmArena *) AllocSetContextCreate((MemoryContext) parent, "wide engine",
											  ALLOCSET_DEFAULT_SIZES);
}

LsmArena *
lsm_env_scratch(void)
{
	return lsm_env_arena((LsmArena *) CurrentMemoryContext);
}

void
lsm_env_arena_reset(LsmArena *arena)
{
	MemoryContextReset((MemoryContext) arena);
}

void
lsm_env_arena_destroy(LsmArena *arena)
{
	MemoryContextDelete((MemoryContext) arena);
}

void *
lsm_env_alloc(LsmArena *arena, size_t size)
{
	return MemoryContextAllocHuge((MemoryContext) arena, size);
}

void
lsm_env_free(void *memory)
{
	pfree(memory);
}

/*
 * glibc gives free memory back to the kernel once there are 128 kB of it, and the
 * next statement would fault it in again.  Freeing one larger block raises that
 * threshold to twice its size (see M_MMAP_THRESHOLD in mallopt(3)).
 */
static void
keep_working_memory(void)
{
	pfree(palloc(WORKING_MEMORY));
}

LsmCache *
lsm_env_cache(void)
{
	if (unlikely(cache == NULL))
	{
		MemoryContext context =
			AllocSetContextCreate(TopMemoryContext, "wide read cache", ALLOCSET_SMALL_SIZES);

		cache = lsm_cache_create((LsmArena *) context, (Size) wide_read_cache * 1024);
		keep_working_memory();
	}
	return cache;
}

void
wide_cache_at_end_of_transaction(void)
{
	if (cache != NULL)
		lsm_cache_tidy(cache, (Size) wide_read_cache * 1024);
}

uint32_t
lsm_env_crc(const void *data, size_t len)
{
	pg_crc32c crc;

	INIT_CRC32C(crc);
	COMP_CRC32C(crc, data, len);
	FIN_CRC32C(crc);
	return crc;
}

uint64_t
lsm_env_random(void)
{
	uint64 value;

	if (!pg_strong_random(&value, sizeof(value)))
		ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR),
				errmsg("could not generate a random number"));
	return value;
}

void
lsm_env_check(void)
{
	CHECK_FOR_INTERRUPTS();
	if (wide_check_hook != NULL)
		wide_check_hook();
}
