/*
 * rewrite.h
 *	  Replacing adjacent layers by a tier of runs: a flush, or a compaction.
 */
#ifndef LSM_DB_REWRITE_H
#define LSM_DB_REWRITE_H

#include "storage/file/handle.h"

/*
 * The layers, by their places in the handle's manifest, are all sealed logs,
 * under LSM_LOCK_FLUSH, or all runs, under LSM_LOCK_COMPACT.
 */
extern LsmStatus lsm_rewrite(Lsm *db, const LsmHorizon *horizon, int first, int count);

#endif /* LSM_DB_REWRITE_H */
