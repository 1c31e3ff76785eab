/*
 * borrow.h
 *	  Large values that a version in the log shares with an older one.
 *
 * A write that leaves a large value alone logs only where to find it: in an earlier
 * record of the same log, or in the key's newest version under that log.  Rewrites
 * keep that version until the log is flushed, and the flush fills the value in.
 */
#ifndef LSM_DB_BORROW_H
#define LSM_DB_BORROW_H

#include "storage/db/probe.h"

/*
 * Gives the version that a record is to replace, if that has a value worth borrowing.
 * The caller holds no lock.  The version lasts as long as the arena.
 */
extern LsmStatus lsm_find_lender(Lsm *db, LsmArena *arena, const LsmRecord *record,
								 const LsmRecord **lender);

/*
 * Makes the record that is to be appended, in the arena.  The input is on the version
 * that is replaced, or is NULL if that is in a run.
 */
extern LsmStatus lsm_borrow(Lsm *db, LsmArena *arena, LsmInput *input, const LsmRecord *replaced,
							LsmRecord *record);

#endif /* LSM_DB_BORROW_H */
