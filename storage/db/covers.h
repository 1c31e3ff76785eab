/*
 * covers.h
 *	  Finding the range tombstones that hold a key.
 *
 * Each is a version of every key in its range.  In a log it lies among the other
 * versions by its position.  A rewrite settles its effect on the rows that it
 * rewrites, and puts it in a run of ranges under them, to cover the older layers.
 */
#ifndef LSM_DB_COVERS_H
#define LSM_DB_COVERS_H

#include "storage/db/input.h"
#include "storage/record/range.h"

typedef struct LsmCoverLayer LsmCoverLayer;

/* The order in which keys will be asked about, which lets one search serve many. */
typedef enum LsmCourse
{
	LSM_IN_PARTITION_FORWARD,
	LSM_IN_PARTITION_BACKWARD,
	LSM_FORWARD,
	LSM_BACKWARD
} LsmCourse;

typedef struct LsmCovers
{
	Lsm *db;
	LsmArena *arena;
	LsmCourse course;
	LsmXid xmin; /* what committed before it is seen by all who ask */
	LsmCoverLayer *layers;
	int nlayers; /* if it is 0, nothing else need be called */

	/* Newest first: all that hold a key within the bounds, and perhaps others. */
	LsmCover *found;
	int count;
	LsmBounds known;
	bool searched;

	LsmXid writer;	   /* set by one who is about to write */
	LsmXid gatekeeper; /* a running transaction whose gate shuts the writer out, or 0 */

	LsmArena *work;
	LsmBuffer list;
	LsmBuffer key;
	LsmScanStats stats;
} LsmCovers;

extern void lsm_covers_init(LsmCovers *covers, Lsm *db, LsmArena *arena, LsmCourse course,
							LsmXid xmin);

/* Adds a layer of the handle's manifest, if it has ranges.  It is older than those before. */
extern void lsm_covers_add(LsmCovers *covers, const LsmLayer *layer);

/* Brings found up to date for a key. */
extern LsmStatus lsm_covers_find(LsmCovers *covers, const LsmRecord *key);

/* Whether a cover is newer than the version that an input is on. */
extern bool lsm_cover_is_above(const LsmCover *cover, const LsmInput *input);

/* The newest cover that hides the input's version from a view, or NULL. */
extern LsmStatus lsm_covers_hide(LsmCovers *covers, const LsmInput *input, const LsmView *view,
								 const LsmCover **cover);

/*
 * Looks for a cover that the view sees, and that holds all of a partition from a
 * clustering key on.  If it finds one, sets *depth to that of its layer, and *xid.
 */
extern LsmStatus lsm_covers_floor(LsmCovers *covers, LsmSlice partition, LsmSlice from,
								  const LsmView *view, int *depth, LsmXid *xid);

/* Reads the cover that an input on ranges is on.  It is good until that moves. */
extern LsmStatus lsm_input_cover(LsmInput *input, LsmCover *cover);

/* For qsort(): the newer first. */
extern int lsm_compare_covers(const void *a, const void *b);

#endif /* LSM_DB_COVERS_H */
