/*
 * probe.h
 *	  The versions of one key, newest first, opening no layer before it is needed.
 */
#ifndef LSM_DB_PROBE_H
#define LSM_DB_PROBE_H

#include "storage/db/input.h"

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

	/* Set by the caller: a run is read if it meets either bound. */
	LsmXid from_xid;
	int64_t dated_after;

	const LsmRecord *key;
	int next;		   /* layer */
	LsmInput *current; /* on a version of the key, or NULL after the last */
} LsmProbe;

extern void lsm_probe_init(LsmProbe *probe, Lsm *db, LsmArena *arena,
						   const LsmProjection *projection, LsmScanStats *stats);

/* Whether the probe's bounds let a layer be read. */
extern bool lsm_probe_concerns(const LsmProbe *probe, const LsmLayer *layer);

/* Only the key of the record is used.  It must stay while the probe is on it. */
extern LsmStatus lsm_probe_first(LsmProbe *probe, const LsmRecord *key);
extern LsmStatus lsm_probe_next(LsmProbe *probe);

#endif /* LSM_DB_PROBE_H */
