/*
 * probe.h
 *	  The versions of one key, newest first, opening no layer before it is needed.
 *
 * A range tombstone that holds the key appears among them as a tombstone of its own.
 */
#ifndef LSM_DB_PROBE_H
#define LSM_DB_PROBE_H

#include "storage/db/covers.h"

/*
 * A probe serves key after key with the same cursors, so long as the handle's
 * manifest stays.  It may miss what is logged after its first use.
 */
typedef struct LsmProbe
{
	Lsm *db;
	LsmArena *arena;
	LsmCursorOptions options;
	int ninputs;
	LsmInput **inputs; /* by layer; NULL until it is needed */

	/* Set by the caller: a run is read if it meets any of the bounds. */
	LsmXid from_xid;
	int64_t dated_after;
	int64_t written_from; /* it has a cell this late, dated or not */

	/* The same, before the first key. */
	int first;	 /* layer */
	LsmXid xmin; /* as for LsmCovers, and likewise the writer */
	LsmXid writer;

	const LsmRecord *key;
	int next;		   /* layer */
	LsmInput *current; /* on a version of the key, or NULL after the last */
	LsmInput *stored;  /* on the first version from there on that is no cover, once it is found */

	bool has_covers; /* it has looked for layers with them */
	LsmCovers covers;
	int next_cover;
	LsmInput stand_in; /* is current for a cover */
	LsmCursor stand_in_cursor;
	LsmCell stand_in_cell;
} LsmProbe;

extern void lsm_probe_init(LsmProbe *probe, Lsm *db, LsmArena *arena,
						   const LsmProjection *projection, LsmScanStats *stats);

/* No cell of a run has a later time. */
extern int64_t lsm_run_latest(const Lsm *db, const LsmLayer *run);

/* Whether the probe's bounds let a layer be read. */
extern bool lsm_probe_concerns(const LsmProbe *probe, const LsmLayer *layer);

/* Only the key of the record is used.  It must stay while the probe is on it. */
extern LsmStatus lsm_probe_first(LsmProbe *probe, const LsmRecord *key);
extern LsmStatus lsm_probe_next(LsmProbe *probe);

/* The index'th of the covers that were found, if it holds the key; or NULL. */
extern const LsmRangeDelete *lsm_probe_cover(const LsmProbe *probe, int index);

#endif /* LSM_DB_PROBE_H */
