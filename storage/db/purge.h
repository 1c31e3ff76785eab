/*
 * purge.h
 *	  Which versions of a key a rewrite keeps, and in what form.
 */
#ifndef LSM_DB_PURGE_H
#define LSM_DB_PURGE_H

#include "storage/db/builder.h"
#include "storage/db/covers.h"
#include "storage/db/merge.h"

typedef struct LsmOlderLayer LsmOlderLayer;

typedef struct LsmPurge
{
	Lsm *db;
	const LsmHorizon *horizon;
	bool keep_tombstones;
	LsmOlderLayer *older;
	int nolder;
	LsmCovers covers; /* of the layers being rewritten, for their rows */
	LsmMerge ranges;  /* the same, to be rewritten themselves */
	LsmScanStats stats;
	LsmXid fence;		   /* a reader that misses this would notice what was done so far */
	int64_t newest_expiry; /* of what was purged so far */
} LsmPurge;

/* For a rewrite of count layers of the manifest. */
extern void lsm_purge_init(LsmPurge *purge, Lsm *db, LsmArena *arena, const LsmHorizon *horizon,
						   int first, int count, bool keep_tombstones);

/* Passes what must stay of the merge's present key to the builder. */
extern LsmStatus lsm_purge_key(LsmPurge *purge, LsmMerge *merge, LsmBuilder *builder);

/* Whether a tombstone must stay.  It is for one key of the partition, or with NULL for any. */
extern LsmStatus lsm_purge_may_cover(LsmPurge *purge, LsmSlice partition, const LsmRecord *key,
									 bool *covers);

/* Adds to *rows about how many of the older runs' lie in a range. */
extern LsmStatus lsm_purge_estimate(LsmPurge *purge, LsmArena *parent, const LsmRange *range,
									uint64_t *rows);

#endif /* LSM_DB_PURGE_H */
