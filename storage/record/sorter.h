/*
 * sorter.h
 *	  Sorting encoded records in memory.
 */
#ifndef LSM_RECORD_SORTER_H
#define LSM_RECORD_SORTER_H

#include "storage/codec/bytes.h"

typedef struct LsmSortEntry
{
	uint64_t token;
	const uint8_t *encoded;
	uint32_t len;
	uint32_t serial;
} LsmSortEntry;

/* It starts as {.arena = arena}, and is emptied by resetting that and starting anew. */
typedef struct LsmSorter
{
	LsmArena *arena;
	size_t memory;
	uint8_t *chunk;
	size_t chunk_left;
	LsmBuffer entries;
	size_t count;

	/* While reading: the entries, grouped by the first bits of their tokens. */
	LsmSortEntry *grouped;
	int shift;
	size_t sorted; /* entries before this are in order */
	size_t next;
} LsmSorter;

extern void lsm_sorter_add(LsmSorter *sorter, const LsmRecord *record);
extern void lsm_sorter_rewind(LsmSorter *sorter);

/* In key order, and of equal keys the last one added, counting the others; NULL data at the end. */
extern LsmSlice lsm_sorter_next(LsmSorter *sorter, uint64_t *replaced);

#endif /* LSM_RECORD_SORTER_H */
