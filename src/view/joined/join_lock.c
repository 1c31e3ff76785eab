/*
 * join_lock.c
 *	  Locks on the values by which the tables of a copy's query are joined.
 *
 * They are row locks in the copy's own store, on keys that no row has, so a
 * statement may take any number without filling PostgreSQL's lock table.  A key
 * is the value's hash where a token would be, then the edge's number.  Every
 * writer takes its locks in the order of their keys, to avoid deadlocks.
 */
#include "postgres.h"

#include "access/xact.h"
#include "lib/qunique.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "src/host/maintain.h"
#include "src/host/visibility.h"
#include "src/view/joined/join_lock.h"

#define KEY_SIZE (sizeof(uint64) + sizeof(uint16))
#define BATCH_SIZE 128

typedef struct JoinLock
{
	uint8 key[KEY_SIZE];
	bool exclusive;
} JoinLock;

struct WideJoinLocks
{
	JoinLock *items;
	size_t count;
	size_t capacity;
};

WideJoinLocks *
wide_join_locks_create(void)
{
	WideJoinLocks *locks = palloc(sizeof(WideJoinLocks));

	*locks = (WideJoinLocks){.capacity = 16, .items = palloc(16 * sizeof(JoinLock))};
	return locks;
}

void
wide_join_locks_add(WideJoinLocks *locks, int edge, uint64 hash, WideJoinLockMode mode)
{
	if (locks->count == locks->capacity)
	{
		locks->capacity *= 2;
		locks->items = repalloc_huge(locks->items, locks->capacity * sizeof(JoinLock));
	}

	JoinLock *lock = &locks->items[locks->count++];
	uint16 number = (uint16) edge;

	memcpy(lock->key, &hash, sizeof(hash));
	memcpy(lock->key + sizeof(hash), &number, sizeof(number));
	lock->exclusive = mode == WIDE_JOIN_EXCLUSIVE;
}

static int
compare_keys(const void *a, const void *b)
{
	return memcmp(((const JoinLock *) a)->key, ((const JoinLock *) b)->key, KEY_SIZE);
}

static int
compare_strongest_first(const void *a, const void *b)
{
	int order = compare_keys(a, b);

	return order != 0 ? order
					  : ((const JoinLock *) b)->exclusive - ((const JoinLock *) a)->exclusive;
}

static bool
is_held(const JoinLock *lock, const WideJoinLocks *held)
{
	const JoinLock *found =
		held ? bsearch(lock, held->items, held->count, sizeof(JoinLock), compare_keys) : NULL;

	return found != NULL && (found->exclusive || !lock->exclusive);
}

static void
write_locks(Relation copy, const LsmRecord *records, int count)
{
	WideStore *store = wide_store_open(copy, RowExclusiveLock);
	WideVisibility latest;
	LsmGuard guard = {.view = &latest.view};
	int written;
	LsmVerdict verdict;

	CHECK_FOR_INTERRUPTS();
	wide_see_latest(&latest, GetActiveSnapshot());
	wide_store_check(store, lsm_write(store->db, records, count, &guard, &written, &verdict));
	Assert(written == count);
	wide_request_maintenance(copy, store);
	wide_store_close(store);
}

bool
wide_join_locks_take(WideJoinLocks *locks, const WideJoinLocks *held, Relation copy)
{
	LsmRecord batch[BATCH_SIZE];
	int count = 0;
	bool any = false;

	qsort(locks->items, locks->count, sizeof(JoinLock), compare_strongest_first);
	locks->count = qunique(locks->items, locks->count, sizeof(JoinLock), compare_keys);
	for (size_t i = 0; i < locks->count; i++)
	{
		const JoinLock *lock = &locks->items[i];

		if (is_held(lock, held))
			continue;
		any = true;
		batch[count++] = (LsmRecord){.key = {lock->key, KEY_SIZE},
									 .partition_len = KEY_SIZE,
									 .kind = lock->exclusive ? LSM_LOCK : LSM_SHARE,
									 .xid = wide_current_xid(),
									 .cid = GetCurrentCommandId(true),
									 .expiry = LSM_NEVER};
		if (count == BATCH_SIZE)
		{
			write_locks(copy, batch, count);
			count = 0;
		}
	}
	if (count > 0)
		write_locks(copy, batch, count);
	return any;
}
