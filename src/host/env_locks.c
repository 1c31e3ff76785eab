/*
 * env_locks.c
 *	  The seam's locks and waits, in the lock manager.
 *
 * They are tuple locks on the store, which has no tuples, so an abort releases
 * them and the deadlock detector sees them.  The offset tells their purpose.
 */
#include "postgres.h"

#include <sched.h>

#include "miscadmin.h"
#include "storage/lmgr.h"

#include "src/host/env.h"

/* Of the tries for the write lock, the first few follow a yield and the rest a nap. */
#define WRITE_LOCK_TRIES 1000
#define YIELDS 8
#define NAP_USEC 20

typedef enum Purpose
{
	PURPOSE_LOCK = 1,
	PURPOSE_CLAIM,
	PURPOSE_QUEUE
} Purpose;

static LOCKTAG
tag_for(const LsmEnv *env, Purpose purpose, uint32 number)
{
	const LockRelId *store = &env->rel->rd_lockInfo.lockRelId;
	LOCKTAG tag;

	SET_LOCKTAG_TUPLE(tag, store->dbId, store->relId, number, purpose);
	return tag;
}

static LockAcquireResult
acquire(LOCKTAG tag, bool wait)
{
	ResourceOwner caller = wide_own_briefly();
	LockAcquireResult result = LockAcquire(&tag, ExclusiveLock, false, !wait);

	CurrentResourceOwner = caller;
	return result;
}

static void
release(LOCKTAG tag)
{
	ResourceOwner caller = wide_own_briefly();

	LockRelease(&tag, ExclusiveLock, false);
	CurrentResourceOwner = caller;
}

/*
 * The lock manager hands a lock to its next waiter, who then holds it asleep.
 * Once writers queue for a lock as brief as the write lock, each costs a context
 * switch and the queue never drains.  So they queue only behind a long hold.
 */
bool
lsm_env_lock(LsmEnv *env, LsmLock lock, bool wait)
{
	LOCKTAG tag = tag_for(env, PURPOSE_LOCK, lock);

	for (int tries = 0; wait && lock == LSM_LOCK_WRITE && tries < WRITE_LOCK_TRIES; tries++)
	{
		if (acquire(tag, false) != LOCKACQUIRE_NOT_AVAIL)
			return true;
		if (tries < YIELDS)
			sched_yield();
		else
			pg_usleep(NAP_USEC);
		CHECK_FOR_INTERRUPTS();
	}
	return acquire(tag, wait) != LOCKACQUIRE_NOT_AVAIL;
}

void
lsm_env_unlock(LsmEnv *env, LsmLock lock)
{
	release(tag_for(env, PURPOSE_LOCK, lock));
}

void
lsm_env_claim(LsmEnv *env, uint64_t id)
{
	acquire(tag_for(env, PURPOSE_CLAIM, (uint32) id), true);
}

void
lsm_env_unclaim(LsmEnv *env, uint64_t id)
{
	release(tag_for(env, PURPOSE_CLAIM, (uint32) id));
}

bool
lsm_env_is_claimed(LsmEnv *env, uint64_t id)
{
	LOCKTAG tag = tag_for(env, PURPOSE_CLAIM, (uint32) id);
	LockAcquireResult result = acquire(tag, false);

	if (result != LOCKACQUIRE_NOT_AVAIL)
		release(tag);
	return result != LOCKACQUIRE_OK;
}

/* As in the heap, the lock on the key keeps waiters in the order of their coming. */
void
lsm_env_wait(LsmEnv *env, LsmXid xid, uint32_t key_hash, bool queue)
{
	if (queue)
	{
		env->queue = tag_for(env, PURPOSE_QUEUE, key_hash);
		acquire(env->queue, true);
		env->queued = true;
	}
	XactLockTableWait((TransactionId) xid, NULL, NULL, XLTW_None);
}

void
lsm_env_wait_done(LsmEnv *env)
{
	if (env->queued)
		release(env->queue);
	env->queued = false;
}
