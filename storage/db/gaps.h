/*
 * gaps.h
 *	  Stretches of keys that a scan has found dead for good, which later scans leap.
 *
 * The head of a queue is a growing stretch of tombstones, expired rows and aborted
 * inserts, which only a compaction removes.  So a handle remembers a gap for each of
 * a few partitions, and one for scans across partitions.  A gap stays true until a
 * row is put into it, and the handle finds those rows by reading the log.
 */
#ifndef LSM_DB_GAPS_H
#define LSM_DB_GAPS_H

#include "storage/file/handle.h"
#include "storage/record/range.h"

/* A shorter stretch is cheaper to walk than to remember. */
#define LSM_MIN_GAP 64

/* Something is dead to every view that has ended this transaction and reached this time. */
typedef struct LsmDeath
{
	LsmXid xid;
	int64_t time;
} LsmDeath;

typedef struct LsmGap
{
	uint64_t dead; /* about how many keys it spares a scan; 0 if there is no gap */
	LsmDeath death;
	LsmBounds bounds;
	LsmBuffer first; /* the first of those keys in the scan's direction */
	bool reverse;
} LsmGap;

/* One scan's dealings with the gaps.  It learns at most one in each range. */
typedef struct LsmTrail
{
	Lsm *db;
	const LsmView *view;
	int64_t now;
	LsmBounds *range; /* what is left of the scan's */
	bool in_partition;
	LsmGap *known;	 /* the handle's place for this range, while the trail is watching */
	uint64_t serial; /* of the handle's gaps, when it began to */
	bool finished;
	bool at_start; /* every key of the range so far was dead */
	LsmGap walked; /* the dead keys just passed; only counted unless it is watching */
} LsmTrail;

extern void lsm_trail_init(LsmTrail *trail, Lsm *db, LsmArena *arena, const LsmScanOptions *options,
						   LsmBounds *range);

/*
 * Before the range is merged.  Watches if the handle has a gap in it, and takes one
 * at its start off it.  Sets *empty if that leaves nothing.
 */
extern LsmStatus lsm_trail_begin(LsmTrail *trail, bool in_partition, int64_t now, bool *empty);

/* Starts to watch.  The range must then be merged anew, by the handle's present manifest. */
extern LsmStatus lsm_trail_watch(LsmTrail *trail);

/* If the key lies in a gap, takes all up to the gap's end off the range, and returns true. */
extern bool lsm_trail_leap(LsmTrail *trail, LsmSlice key, bool *empty);

/* Notes a dead key.  Returns whether it is time for lsm_trail_watch(). */
extern bool lsm_trail_pass(LsmTrail *trail, LsmSlice key, LsmDeath death);

/* Notes that the keys to come leave out those that a transaction's cover hides. */
extern void lsm_trail_leave_out(LsmTrail *trail, LsmXid xid);

/* Notes a key that is not dead for good, or with NULL data the end of the range. */
extern void lsm_trail_stop(LsmTrail *trail, LsmSlice key);

/* Neither learns nor leaps any more in this range. */
extern void lsm_trail_abandon(LsmTrail *trail);

#endif /* LSM_DB_GAPS_H */
