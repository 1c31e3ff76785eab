/*
 * merge.h
 *	  The keys of several layers in one order, and each key's versions newest first.
 *
 * A run is opened only when the merge reaches its bounds, and closed at its
 * end.  So the latest rows of a partition cost only the newest runs, and a scan
 * of everything holds one run of each tier at a time.
 */
#ifndef LSM_DB_MERGE_H
#define LSM_DB_MERGE_H

#include "storage/db/input.h"

typedef struct LsmMergeInput
{
	LsmInput input;
	LsmPrefix threshold; /* none of its keys comes before this */
	LsmBuffer upper;	 /* in reverse, its bound once it has been cut short */
} LsmMergeInput;

/*
 * In one partition, thresholds are prefixes of clustering keys; otherwise they
 * are tokens.  Inputs lie in one array, newest first, so the lower address wins.
 */
typedef struct LsmMerge
{
	Lsm *db;
	LsmArena *arena;
	LsmCursorOptions options;
	size_t partition_len; /* 0 if the range may span partitions */
	bool on_ranges;		  /* set by the caller, to merge range tombstones in place of rows */
	LsmSlice limit;		  /* likewise: a key that no stride reaches, or NULL data */
	LsmMergeInput *inputs;
	int ninputs;
	LsmMergeInput **waiting; /* not yet opened; the next to be is the last */
	int nwaiting;
	LsmMergeInput **active; /* by key, then age */
	int nactive;
	int ntied;		   /* how many of them are on the present key */
	int depth;		   /* which of those has the present version */
	LsmInput *current; /* that one; NULL at the end */
	LsmBuffer bound;   /* of a stride */
} LsmMerge;

/* The options' bounds lie in one partition if partition_len is not 0. */
extern void lsm_merge_init(LsmMerge *merge, Lsm *db, LsmArena *arena,
						   const LsmCursorOptions *options, size_t partition_len);

/* Adds a layer of the handle's manifest, older than those before it, if it has the right kind. */
extern void lsm_merge_add(LsmMerge *merge, const LsmLayer *layer);

/* Goes to the newest version of the first key, or of the next. */
extern LsmStatus lsm_merge_next(LsmMerge *merge);

static inline bool
lsm_merge_has_older(const LsmMerge *merge)
{
	return merge->current->cursor->has_older || merge->depth + 1 < merge->ntied;
}

extern LsmStatus lsm_merge_older(LsmMerge *merge);

/*
 * Forward: moves the open inputs that are before a key on to it.  The merge is then
 * between keys, until lsm_merge_next().
 */
extern LsmStatus lsm_merge_leap(LsmMerge *merge, LsmSlice key);

/*
 * Goes between this key and the next.  The inputs on it that lie deeper than a layer
 * leave out the rest of a range, which holds the key.
 */
extern LsmStatus lsm_merge_leave_out(LsmMerge *merge, int depth, const LsmRange *range);

/*
 * Once the present version is loaded: takes what stride its layer can before another
 * has a key.  The merge is then on the last of those keys, which is not loaded.
 */
extern LsmStatus lsm_merge_stride(LsmMerge *merge, LsmStride *stride);

#endif /* LSM_DB_MERGE_H */
