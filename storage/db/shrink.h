/*
 * shrink.h
 *	  Giving free pages back to the file system.
 */
#ifndef LSM_DB_SHRINK_H
#define LSM_DB_SHRINK_H

#include "storage/file/handle.h"

/* Under LSM_LOCK_COMPACT.  Does nothing unless the horizon allows, and over slack pages are free.
 */
extern LsmStatus lsm_shrink(Lsm *db, const LsmHorizon *horizon, uint32_t slack);

#endif /* LSM_DB_SHRINK_H */
