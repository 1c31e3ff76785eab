/*
 * purge_ranges.h
 *	  What a rewrite makes of the range tombstones of its layers.
 */
#ifndef LSM_DB_PURGE_RANGES_H
#define LSM_DB_PURGE_RANGES_H

#include "storage/db/purge.h"

/*
 * Once the rows are rewritten: builds the run of the ranges that must go on covering
 * older layers.  Its id is 0 if there are none.
 */
extern LsmStatus lsm_purge_ranges(LsmPurge *purge, LsmArena *arena, LsmBuilt *built);

#endif /* LSM_DB_PURGE_RANGES_H */
