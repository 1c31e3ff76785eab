/*
 * filter.h
 *	  Building a run's Bloom filter.  storage/run/run.h has the functions that read it.
 */
#ifndef LSM_RUN_FILTER_H
#define LSM_RUN_FILTER_H

#include "storage/run/stream.h"

typedef struct LsmTokenChunk LsmTokenChunk;

/* One starts as {.arena = arena}. */
typedef struct LsmFilterWriter
{
	LsmArena *arena;
	LsmTokenChunk *chunks; /* latest first */
	uint64_t ntokens;
} LsmFilterWriter;

/* Tokens come in ascending order. */
extern void lsm_filter_add(LsmFilterWriter *writer, uint64_t token);
extern LsmStatus lsm_filter_finish(LsmFilterWriter *writer, LsmOutput *output, LsmRunRoot *root);

#endif /* LSM_RUN_FILTER_H */
