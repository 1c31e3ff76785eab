/*
 * range.h
 *	  Ranges of keys, and the record that deletes one.
 */
#ifndef LSM_RECORD_RANGE_H
#define LSM_RECORD_RANGE_H

#include "storage/codec/bytes.h"

/* Whole keys.  lower is inclusive; upper is exclusive, and empty for no bound. */
typedef struct LsmBounds
{
	LsmBuffer lower;
	LsmBuffer upper;
} LsmBounds;

static inline bool
lsm_is_below(LsmSlice key, const LsmBuffer *upper)
{
	return upper->len == 0 || lsm_compare(key, lsm_buffer_slice(upper)) < 0;
}

/* Makes a buffer the least key above all that start with it; empty if there is none. */
extern void lsm_advance_past_prefix(LsmBuffer *key);

extern void lsm_bounds_set(LsmBounds *bounds, const LsmRange *range);

/* These are for ranges within one partition. */
extern bool lsm_range_holds(const LsmRange *range, const LsmRecord *key);
extern bool lsm_range_overlaps(const LsmRange *a, const LsmRange *b);
extern bool lsm_range_contains(const LsmRange *outer, const LsmRange *inner);

/*
 * A range tombstone.  A layer keeps its own apart from its rows, in the order of
 * their upper bounds.  Those that hold a key are found by going on from the key
 * for as long as their reach is not above it.
 */
typedef struct LsmCover
{
	LsmRangeDelete deletion;
	LsmSlice reach; /* the least lower bound of it and those after it in its partition */
	int depth;		/* of its layer */
	uint64_t order; /* in its layer and partition, greater for the newer */

	/*
	 * If set, it deletes nothing.  It is a gate, which makes later transactions
	 * wait, so that its writer may at last find the range free.
	 */
	LsmXid admits;
} LsmCover;

#define LSM_COVER_CELLS 4

/* Makes the record, of kind LSM_DELETE.  A log needs no reach and no order. */
extern LsmRecord lsm_cover_record(const LsmCover *cover, bool for_run, LsmBuffer *key,
								  LsmCell *cells);

/* Reads a loaded record, and points into it.  False if it is malformed. */
extern bool lsm_cover_read(const LsmRecord *record, LsmCover *cover);

/* Makes the least key of a cover that ends after a clustering key; with NULL data, of no end. */
extern LsmSlice lsm_cover_search_key(LsmSlice partition, LsmSlice clustering, LsmBuffer *key);

/* Copies what a cover points to. */
extern void lsm_cover_keep(LsmCover *cover, LsmArena *arena);

/* The tombstone that a cover amounts to for one of its keys. */
extern LsmRecord lsm_cover_tombstone(const LsmCover *cover, const LsmRecord *key, LsmCell *cell);

#endif /* LSM_RECORD_RANGE_H */
