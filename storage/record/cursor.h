/*
 * cursor.h
 *	  The one shape of iterator that memtables and runs share.
 *
 * A cursor walks the keys of one layer, in one direction, within a range.  At
 * each key it starts on the newest version and can descend to older ones.
 * After any status but LSM_OK it is good only for lsm_env_arena_destroy().
 */
#ifndef LSM_RECORD_CURSOR_H
#define LSM_RECORD_CURSOR_H

#include "lsm_slab.h"
#include "storage/codec/bytes.h"

/* The bytes of the bounds and the projection must outlive the cursor. */
typedef struct LsmCursorOptions
{
	LsmSlice lower; /* a whole key, inclusive; empty for no bound */
	LsmSlice upper; /* a whole key, exclusive; NULL data for no bound */
	bool reverse;
	LsmProjection projection;
	LsmScanStats *stats; /* never NULL */
} LsmCursorOptions;

static inline void
lsm_cell_expire(LsmCell *cell, int64_t now)
{
	if (cell->expiry <= now && cell->kind != LSM_CELL_ABSENT)
		cell->kind = LSM_CELL_NULL;
}

/*
 * Most keys of a run are settled: they have one version, which is a row, frozen and
 * unexpired.  Those that follow one another need no merging and no judging, and each
 * of their columns can be decoded in a loop of its own.
 */
typedef struct LsmStride
{
	LsmSlice before; /* it stops short of this key; NULL data for none */
	int64_t now;
	int most;
	bool keyless;		/* the records need no keys */
	LsmSlab *slab;		/* if not NULL, is told where the rows lie, and no records are made */
	bool one_partition; /* it stays in that of the key before it */

	int count;
	LsmRecord *records; /* loaded, with expired cells null; good until the cursor's next move */
	LsmBuffer space;	/* for them and their cells */
	LsmBuffer keys;
} LsmStride;

#define LSM_MAX_STRIDE 128

typedef struct LsmCursor LsmCursor;

typedef struct LsmCursorOps
{
	/* Goes to the first key of the range, in the cursor's direction. */
	LsmStatus (*start)(LsmCursor *cursor);

	/*
	 * Forward cursors only: goes to the first key at or after one that lies in
	 * the range.  It may be called in place of start, and with any key.
	 */
	LsmStatus (*seek)(LsmCursor *cursor, LsmSlice key);

	/* Goes to the next key, whichever version the cursor is on. */
	LsmStatus (*step)(LsmCursor *cursor);

	/* Goes to the next older version of this key; has_older must be set. */
	LsmStatus (*older)(LsmCursor *cursor);

	/* Fills in the record's time and cells, as the projection asks. */
	LsmStatus (*load)(LsmCursor *cursor);

	/*
	 * NULL but for a forward cursor on a run.  After a load with a projection, goes
	 * on over any settled keys that follow, and stays on the last.
	 */
	LsmStatus (*stride)(LsmCursor *cursor, LsmStride *stride);

	/*
	 * NULL likewise.  Whether the bounds of this version's block show that it fails some
	 * demands, which are the same at each call.  Then a slab may be taken with no load.
	 */
	LsmStatus (*fails)(LsmCursor *cursor, const LsmDemand *demands, int count, bool *fails);
} LsmCursorOps;

/*
 * A move sets valid, has_older, and the record but for its time and cells.  All
 * that the record points to is good until the next move.  Until then the caller
 * may also change the record and its array of cells, though not their bytes.
 */
struct LsmCursor
{
	const LsmCursorOps *ops;
	bool valid;
	bool has_older;
	LsmRecord record;
};

#endif /* LSM_RECORD_CURSOR_H */
