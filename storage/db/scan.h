/*
 * scan.h
 *	  What the files of a scan share: scan.c, walk.c for ranges, and get.c for single keys.
 */
#ifndef LSM_DB_SCAN_H
#define LSM_DB_SCAN_H

#include "storage/db/gaps.h"
#include "storage/db/merge.h"
#include "storage/db/probe.h"
#include "storage/record/record.h"

#define LSM_FIRST_STRIDE 16

struct LsmScan
{
	Lsm *db;
	LsmScanOptions options;
	LsmArena *work; /* of the merge or the probe */
	LsmScanStats stats;
	uint64_t counted; /* its tombstones, as of the last row */
	int64_t now;
	uint64_t epoch;
	LsmBounds range;
	LsmBuffer last; /* the last key given since the merge began */
	size_t partition_len;
	bool merging;
	LsmMerge merge;
	LsmCovers covers;
	LsmXid left_out; /* the newest writer of a cover for whose sake the merge has left keys out */
	unsigned hidden; /* keys that covers have hidden since the last row */
	LsmTrail trail;
	const LsmInput *leader; /* gave the last rows */
	int streak;				/* how many */
	LsmStride stride;
	int strode;		   /* its records that have been given */
	LsmBuffer passing; /* a prefix whose keys are not wanted, until one without it is met */

	const LsmDemand *demands;
	int ndemands;
	bool by_slabs; /* the caller takes those, in place of strides */
	bool on_row;   /* the merge is on the last row given, so a slab may follow */
	LsmSlab slab;  /* the last */
	LsmMask kept;  /* of its rows */
	int next_kept; /* the first of those that is yet to be given, or LSM_SLAB_ROWS */

	LsmProbe probe;
	LsmRecord wanted; /* the probe's key */
	int versions;	  /* of it, given so far */
};

/* Forgets the last read, and refreshes the handle. */
extern LsmStatus lsm_scan_begin(LsmScan *scan);

/* Starts on the scan's range, and gives its next row; *row is left alone at the end. */
extern LsmStatus lsm_walk_begin(LsmScan *scan);
extern LsmStatus lsm_walk_next(LsmScan *scan, const LsmRecord **row);

/* Goes on over the settled keys that follow the merge's, and decodes none of them. */
extern LsmStatus lsm_walk_over(LsmScan *scan, bool one_partition, LsmSlab *slab);

static inline bool
lsm_scan_sees(const LsmScan *scan, const LsmRecord *record)
{
	return !lsm_is_lock(record->kind) && lsm_sees(scan->options.view, record->xid, record->cid);
}

/* For a version that the view does not see: whether no view ever will. */
static inline bool
lsm_scan_dismisses(const LsmScan *scan, const LsmInput *input)
{
	const LsmRecord *version = lsm_input_record(input);

	if (version->xid < scan->options.view->xmin &&
		lsm_input_sheds(input, lsm_env_xid_status(scan->db->env, version->xid)))
		return true;
	return lsm_is_lock(version->kind);
}

/* Whether a key's visible version is not for the caller.  It is then counted. */
static inline bool
lsm_scan_buries(LsmScan *scan, const LsmRecord *record)
{
	bool dead =
		(record->kind == LSM_DELETE || record->expiry <= scan->now) && !scan->options.with_dead;

	scan->stats.tombstones += dead;
	return dead;
}

static inline LsmStatus
lsm_scan_deliver(LsmScan *scan, LsmInput *input, const LsmRecord **row)
{
	LsmRecord *record = &input->cursor->record;

	LSM_TRY(lsm_input_load(input));
	for (int i = 0; i < record->ncells; i++)
		lsm_cell_expire(&record->cells[i], scan->now);
	*row = lsm_input_record(input);
	return LSM_OK;
}

static inline bool
lsm_scan_passes(const LsmScan *scan, LsmSlice key)
{
	return scan->passing.len > 0 && key.len >= scan->passing.len &&
		   lsm_equal(lsm_slice(key.data, scan->passing.len), lsm_buffer_slice(&scan->passing));
}

#endif /* LSM_DB_SCAN_H */
