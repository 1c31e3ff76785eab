/*
 * fake_memory.c
 *	  The fake's arenas and temporary files.
 *
 * Every allocation is one of malloc's, so that ASan sees an overrun or a use
 * after the arena is gone.
 */
#include <stdlib.h>
#include <string.h>

#include "fake_env.h"

/* A larger request fails, which outside of fake_try() ends the test. */
#define MAX_ALLOCATION ((size_t) 256 * 1024 * 1024)

/* New memory starts with this much rubbish. */
#define RUBBISH_SIZE 16384

/* A member of a circular list. */
typedef struct Link
{
	struct Link *previous;
	struct Link *next;
} Link;

typedef struct Allocation
{
	Link link;
	size_t size;
} Allocation;

struct LsmArena
{
	Link siblings;
	Link children;
	Link allocations;
};

struct LsmTemp
{
	LsmArena *arena;
	uint8_t *data;
	size_t size;
	size_t capacity;
};

size_t fake_memory_used;
size_t fake_memory_peak;

static void
link_after(Link *link, Link *previous)
{
	*link = (Link){previous, previous->next};
	link->next->previous = link;
	previous->next = link;
}

static void
link_remove(Link *link)
{
	link->previous->next = link->next;
	link->next->previous = link->previous;
}

static void
link_init(Link *link)
{
	*link = (Link){link, link};
}

LsmArena *
fake_arena(void)
{
	LsmArena *arena = malloc(sizeof(*arena));

	CHECK(arena != NULL);
	link_init(&arena->siblings);
	link_init(&arena->children);
	link_init(&arena->allocations);
	return arena;
}

bool
fake_arena_is_empty(const LsmArena *arena)
{
	return arena->children.next == &arena->children &&
		   arena->allocations.next == &arena->allocations;
}

LsmArena *
lsm_env_arena(LsmArena *parent)
{
	fake_call();

	LsmArena *arena = fake_arena();

	link_after(&arena->siblings, &parent->children);
	return arena;
}

LsmArena *
lsm_env_scratch(void)
{
	if (fake_process->scratch == NULL)
		fake_process->scratch = fake_arena();
	return lsm_env_arena(fake_process->scratch);
}

void
lsm_env_arena_reset(LsmArena *arena)
{
	for (Link *link = arena->children.next, *next; link != &arena->children; link = next)
	{
		next = link->next;
		lsm_env_arena_destroy((LsmArena *) link);
	}
	for (Link *link = arena->allocations.next, *next; link != &arena->allocations; link = next)
	{
		next = link->next;
		lsm_env_free((Allocation *) link + 1);
	}
}

void
lsm_env_arena_destroy(LsmArena *arena)
{
	lsm_env_arena_reset(arena);
	link_remove(&arena->siblings);
	free(arena);
}

void *
lsm_env_alloc(LsmArena *arena, size_t size)
{
	fake_call();
	if (size > MAX_ALLOCATION)
		fake_fail();

	Allocation *allocation = malloc(sizeof(*allocation) + size);

	CHECK(allocation != NULL);
	allocation->size = size;
	link_after(&allocation->link, &arena->allocations);
	fake_memory_used += size;
	if (fake_memory_used > fake_memory_peak)
		fake_memory_peak = fake_memory_used;
	return memset(allocation + 1, 0xa5, size < RUBBISH_SIZE ? size : RUBBISH_SIZE);
}

void
lsm_env_free(void *memory)
{
	CHECK(memory != NULL);

	Allocation *allocation = (Allocation *) memory - 1;

	fake_memory_used -= allocation->size;
	link_remove(&allocation->link);
	free(allocation);
}

LsmTemp *
lsm_env_temp(LsmArena *arena)
{
	LsmTemp *temp = lsm_env_alloc(arena, sizeof(*temp));

	*temp = (LsmTemp){.arena = arena, .data = lsm_env_alloc(arena, 0)};
	return temp;
}

void
lsm_env_temp_write(LsmTemp *temp, uint64_t offset, const void *data, size_t len)
{
	fake_call();
	CHECK(offset <= temp->size);
	if (offset + len > temp->capacity)
	{
		uint8_t *larger = lsm_env_alloc(temp->arena, (offset + len) * 2);

		memcpy(larger, temp->data, temp->size);
		lsm_env_free(temp->data);
		temp->data = larger;
		temp->capacity = (offset + len) * 2;
	}
	memcpy(temp->data + offset, data, len);
	if (offset + len > temp->size)
		temp->size = offset + len;
}

void
lsm_env_temp_read(LsmTemp *temp, uint64_t offset, void *data, size_t len)
{
	fake_call();
	CHECK(offset + len <= temp->size);
	memcpy(data, temp->data + offset, len);
}

void
lsm_env_temp_close(LsmTemp *temp)
{
	fake_call();
	lsm_env_free(temp->data);
	lsm_env_free(temp);
}
