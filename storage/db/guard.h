/*
 * guard.h
 *	  Deciding whether a key may be written.
 *
 * Whoever wrote or locked a key holds it until its transaction ends.  So the
 * versions of a key lie in the order of their commits, and nothing under the
 * newest one that did not abort can still be held by another transaction.
 */
#ifndef LSM_DB_GUARD_H
#define LSM_DB_GUARD_H

#include "storage/db/probe.h"

typedef struct LsmRuling
{
	LsmVerdict verdict;
	LsmXid holder;	   /* with LSM_BUSY */
	uint32_t key_hash; /* with LSM_BUSY */
	bool sharing;	   /* this transaction has a shared lock on the key */
	bool exclusive;	   /* this transaction has the key to itself already */
} LsmRuling;

/* Prepares a probe for the guard of a writer; time is that of the earliest write to come. */
extern void lsm_guard_probe(LsmProbe *probe, Lsm *db, LsmArena *arena, const LsmGuard *guard,
							LsmXid writer, int64_t time);

/* Uses the key, kind and time of the record. */
extern LsmStatus lsm_guard_check(LsmProbe *probe, const LsmGuard *guard, const LsmRecord *record,
								 LsmRuling *ruling);

#endif /* LSM_DB_GUARD_H */
