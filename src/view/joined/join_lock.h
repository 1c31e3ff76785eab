/*
 * join_lock.h
 *	  Locks on the values by which the tables of a copy's query are joined.
 */
#ifndef WIDE_VIEW_JOINED_JOIN_LOCK_H
#define WIDE_VIEW_JOINED_JOIN_LOCK_H

#include "utils/rel.h"

typedef enum WideJoinLockMode
{
	WIDE_JOIN_NO_LOCK,
	WIDE_JOIN_SHARE,
	WIDE_JOIN_EXCLUSIVE
} WideJoinLockMode;

/* A set of locks to take.  It grows in the memory context that it was made in. */
typedef struct WideJoinLocks WideJoinLocks;

extern WideJoinLocks *wide_join_locks_create(void);
extern void wide_join_locks_add(WideJoinLocks *locks, int edge, uint64 hash, WideJoinLockMode mode);

/*
 * Takes, until the (sub)transaction ends, the locks that are not in held, which
 * is an earlier call's set or NULL.  False if there were none.
 */
extern bool wide_join_locks_take(WideJoinLocks *locks, const WideJoinLocks *held, Relation copy);

#endif /* WIDE_VIEW_JOINED_JOIN_LOCK_H */
