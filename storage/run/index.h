/*
 * index.h
 *	  A run's index: a B-tree over its blocks, built bottom-up.
 *
 * Each node is written as soon as it is full, so it lies after all of its
 * descendants, and the root lies after every block.
 */
#ifndef LSM_RUN_INDEX_H
#define LSM_RUN_INDEX_H

#include "storage/run/stream.h"

/* Every node but the last of its level has two children or more. */
#define LSM_MAX_INDEX_DEPTH 48

/* ---- Writing ---- */

typedef struct LsmIndexWriter LsmIndexWriter;

extern LsmIndexWriter *lsm_index_writer(LsmArena *arena, LsmOutput *output);
extern LsmStatus lsm_index_add(LsmIndexWriter *writer, LsmSlice last_key, LsmPart block);
extern LsmStatus lsm_index_finish(LsmIndexWriter *writer, LsmSlice last_key, LsmRunRoot *root);

/* ---- Reading ---- */

typedef struct LsmIndexNode LsmIndexNode;

/* A path from the root to a block.  It keeps the nodes on that path and no others. */
typedef struct LsmIndex
{
	const LsmRunBytes *input;
	LsmArena *arena;
	LsmPart root;
	uint64_t depth;
	LsmIndexNode *path; /* leaf first */

	/* The block that the latest move found. */
	LsmPart block;
	LsmSlice last_key;
} LsmIndex;

extern void lsm_index_init(LsmIndex *index, LsmArena *arena, const LsmRunBytes *input,
						   const LsmRunRoot *root);

/* After a move that finds nothing, only these two may follow. */

/* Finds the first block whose last key is at least key. */
extern LsmStatus lsm_index_seek(LsmIndex *index, LsmSlice key, bool *found);

/* Finds the last block, unless its last key is below floor. */
extern LsmStatus lsm_index_last(LsmIndex *index, LsmSlice floor, bool *found);

extern LsmStatus lsm_index_next(LsmIndex *index, bool *found);

/* Finds the block before, unless its last key is below floor: then no node of it is read. */
extern LsmStatus lsm_index_previous(LsmIndex *index, LsmSlice floor, bool *found);

#endif /* LSM_RUN_INDEX_H */
