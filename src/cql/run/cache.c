/*
 * cache.c
 *	  The plans that a backend keeps, by the text of their scripts.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "src/cql/run/cache.h"

/* A text can be in any way of the one set that its hash picks. */
#define NSETS 64
#define NWAYS 4

typedef struct Entry
{
	CqlPlan *plan; /* or NULL */
	char *text;
	size_t length;
	uint64 used;
} Entry;

static Entry entries[NSETS][NWAYS];
static uint64 uses = 0;

/* The entry for a text, or else the one that it should replace. */
static Entry *
find_entry(const char *text, size_t length, bool *found)
{
	Entry *set = entries[hash_bytes((const unsigned char *) text, (int) length) % NSETS];
	Entry *oldest = set;

	for (Entry *entry = set; entry < set + NWAYS; entry++)
	{
		*found = entry->text != NULL && entry->length == length &&
				 memcmp(entry->text, text, length) == 0;
		if (*found)
			return entry;
		if (entry->used < oldest->used)
			oldest = entry;
	}
	return oldest;
}

CqlPlan *
cql_take_plan(const char *text, size_t length)
{
	bool found;
	Entry *entry = find_entry(text, length, &found);
	CqlPlan *plan = found ? entry->plan : NULL;

	if (plan != NULL)
	{
		entry->plan = NULL;
		MemoryContextSetParent(GetMemoryChunkContext(plan), CurrentMemoryContext);
	}
	return plan;
}

void
cql_keep_plan(const char *text, size_t length, CqlPlan *plan)
{
	bool found;
	Entry *entry = find_entry(text, length, &found);

	if (!found)
	{
		char *copy = memcpy(MemoryContextAlloc(CacheMemoryContext, length), text, length);

		if (entry->text != NULL)
			pfree(entry->text);
		entry->text = copy;
		entry->length = length;
	}
	if (entry->plan != NULL)
		MemoryContextDelete(GetMemoryChunkContext(entry->plan));
	MemoryContextSetParent(GetMemoryChunkContext(plan), CacheMemoryContext);
	entry->plan = plan;
	entry->used = ++uses;
}
