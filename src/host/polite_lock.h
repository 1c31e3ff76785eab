/*
 * polite_lock.h
 *	  Taking a strong lock on a table that is in use, without a long queue forming behind it.
 */
#ifndef WIDE_HOST_POLITE_LOCK_H
#define WIDE_HOST_POLITE_LOCK_H

#include "nodes/pg_list.h"
#include "storage/lockdefs.h"

/* How long a lock is waited for at first, in milliseconds. */
#define WIDE_FIRST_PATIENCE 200

/*
 * Waits for no longer than its patience.  If it fails, it has more the next time, and it
 * outwaits the transactions that were in the way, while others go on.
 */
extern bool wide_try_lock(Oid relid, LOCKMODE mode, int *patience);

/* Tries until it has them all, and holds none between tries. */
extern void wide_lock_all_politely(List *relids, LOCKMODE mode);
extern void wide_lock_politely(Oid relid, LOCKMODE mode);

#endif /* WIDE_HOST_POLITE_LOCK_H */
