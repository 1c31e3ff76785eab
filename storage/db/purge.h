/*
 * purge.h
 *	  Which versions of a key a rewrite keeps, and in what form.
 */
#ifndef LSM_DB_PURGE_H
#define LSM_DB_PURGE_H

#include "storage/db/builder.h"
#include "storage/db/merge.h"

typedef struct LsmOlderLayer LsmOlderLayer;

typedef struct LsmPurge
{
	Lsm *db;
	const LsmHorizon *horizon;
	bool keep_tombstones;
	LsmOlderLayer *older;
	int nolder;
	LsmXid fence;		   /* a reader that misses this would notice what was done so far */
	int64_t newest_expiry; /* of what was purged so far */
} LsmPurge;

/* The manifest's layers from first_older on lie under those being rewritten. */
extern void lsm_purge_init(LsmPurge *purge, Lsm *db, LsmArena *arena, const LsmHorizon *horizon,
						   int first_older, bool keep_tombstones);

/* Passes what must stay of the merge's present key to the builder. */
extern LsmStatus lsm_purge_key(LsmPurge *purge, LsmMerge *merge, LsmBuilder *builder);

#endif /* LSM_DB_PURGE_H */
