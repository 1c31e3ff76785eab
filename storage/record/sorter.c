/*
 * sorter.c
 *	  A radix pass on the token, and then each group as it is read.
 *
 * Tokens are hashes, so one pass leaves about a partition in each group.  That
 * is sorted just before it is read, so its records come into the cache once.
 * Rows mostly arrive in clustering order or its reverse, which needs no sort.
 */
#include "storage/record/sorter.h"

#include <stdlib.h>

#include "storage/record/record.h"

#define MIN_CHUNK ((size_t) 1024)
#define MAX_CHUNK ((size_t) 1024 * 1024)
#define MAX_RADIX_BITS 16
#define PREFETCH_AHEAD 8

void
lsm_sorter_add(LsmSorter *sorter, const LsmRecord *record)
{
	size_t bound = lsm_record_bound(record);

	if (sorter->chunk_left < bound)
	{
		size_t size = LSM_MAX(bound, LSM_MIN(LSM_MAX(sorter->memory, MIN_CHUNK), MAX_CHUNK));

		sorter->chunk = lsm_env_alloc(sorter->arena, size);
		sorter->chunk_left = size;
		sorter->memory += size;
	}

	size_t len = (size_t) (lsm_record_encode(sorter->chunk, record) - sorter->chunk);
	LsmSortEntry entry = {lsm_token(record), sorter->chunk, (uint32_t) len,
						  (uint32_t) sorter->count};

	sorter->entries.arena = sorter->arena;
	lsm_put_bytes(&sorter->entries, &entry, sizeof(entry));
	sorter->chunk += len;
	sorter->chunk_left -= len;
	sorter->memory += 2 * sizeof(entry);
	sorter->count++;
}

static size_t
group_of(const LsmSorter *sorter, const LsmSortEntry *entry)
{
	return (size_t) (entry->token >> sorter->shift);
}

void
lsm_sorter_rewind(LsmSorter *sorter)
{
	const LsmSortEntry *entries = (const LsmSortEntry *) sorter->entries.data;
	LsmSortEntry *stale = sorter->grouped;
	int bits = 1;

	while (bits < MAX_RADIX_BITS && (size_t) 1 << bits < sorter->count)
		bits++;
	sorter->shift = 64 - bits;
	sorter->sorted = sorter->next = 0;
	sorter->grouped = lsm_env_alloc(sorter->arena, sorter->count * sizeof(LsmSortEntry));
	if (stale != NULL)
		lsm_env_free(stale);

	size_t ngroups = (size_t) 1 << bits;
	uint32_t *starts = lsm_alloc_zero(sorter->arena, (ngroups + 1) * sizeof(uint32_t));

	for (size_t i = 0; i < sorter->count; i++)
		starts[group_of(sorter, &entries[i]) + 1]++;
	for (size_t group = 0; group < ngroups; group++)
		starts[group + 1] += starts[group];
	for (size_t i = 0; i < sorter->count; i++)
		sorter->grouped[starts[group_of(sorter, &entries[i])]++] = entries[i];
	lsm_env_free(starts);
}

static int
compare_keys(const LsmSortEntry *a, const LsmSortEntry *b)
{
	if (a->token != b->token)
		return a->token < b->token ? -1 : 1;
	return lsm_compare(lsm_encoded_key(a->encoded), lsm_encoded_key(b->encoded));
}

static int
compare_entries(const void *left, const void *right)
{
	const LsmSortEntry *a = left;
	const LsmSortEntry *b = right;
	int order = compare_keys(a, b);

	return order != 0 ? order : (a->serial > b->serial) - (a->serial < b->serial);
}

static void
sort_group(LsmSortEntry *group, size_t count)
{
	size_t descents = 0;

	for (size_t i = 1; i < count; i++)
	{
		if (i + PREFETCH_AHEAD < count)
			__builtin_prefetch(group[i + PREFETCH_AHEAD].encoded);
		descents += compare_entries(&group[i - 1], &group[i]) > 0;
	}
	if (descents == 0)
		return;
	if (descents < count - 1)
	{
		qsort(group, count, sizeof(LsmSortEntry), compare_entries);
		return;
	}
	for (size_t i = 0; i < count / 2; i++)
	{
		LsmSortEntry swap = group[i];

		group[i] = group[count - 1 - i];
		group[count - 1 - i] = swap;
	}
}

LsmSlice
lsm_sorter_next(LsmSorter *sorter, uint64_t *replaced)
{
	LsmSortEntry *entries = sorter->grouped;
	size_t i = sorter->next;

	*replaced = 0;
	if (i == sorter->count)
		return lsm_slice(NULL, 0);
	if (i == sorter->sorted)
	{
		size_t end = i + 1;

		while (end < sorter->count &&
			   group_of(sorter, &entries[end]) == group_of(sorter, &entries[i]))
			end++;
		sort_group(entries + i, end - i);
		sorter->sorted = end;
	}
	while (i + 1 < sorter->sorted && compare_keys(&entries[i], &entries[i + 1]) == 0)
		i++;

	if (i + PREFETCH_AHEAD < sorter->count)
	{
		const LsmSortEntry *ahead = &entries[i + PREFETCH_AHEAD];

		__builtin_prefetch(ahead->encoded);
		__builtin_prefetch(ahead->encoded + ahead->len - 1);
	}
	*replaced = i - sorter->next;
	sorter->next = i + 1;
	return lsm_slice(entries[i].encoded, entries[i].len);
}
