/*
 * shared.c
 *	  Finding or making the shared state, and the segment that holds the memtables.
 *
 * Without preloading, no shared memory is set aside for us.  The state takes a
 * few kilobytes of the main segment's slack or, if the lock table has eaten
 * those, a dynamic segment.  Failing that each process keeps its own, which is
 * safe because it holds only caches, hints and cautious bounds.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/shmem.h"
#include "utils/memutils.h"
#include "utils/resowner.h"
#include "utils/timestamp.h"

#include "src/host/shared.h"
#include "src/settings.h"

/* Says where the state is.  It is the least that the main segment hands out. */
typedef struct Anchor
{
	WideShared *in_main;
	dsm_handle elsewhere;
} Anchor;

typedef struct PoolSegment
{
	LWLockPadded latches[LSM_LATCHES];
	char pool[FLEXIBLE_ARRAY_MEMBER];
} PoolSegment;

/* A smaller setting would hold no memtable worth sharing. */
#define MIN_POOL_SIZE ((Size) 512 * 1024)

#define POOL_RETRY_MS 60000

static WideShared *shared = NULL;
static PoolSegment *segment = NULL;

/*
 * PostgreSQL reports a lack of shared memory only by an error, and the caller
 * may be where no subtransaction can start.  A step leaves behind no lock, and
 * at most the descriptor of a segment, which goes with its owner.
 */
static void
attempt(void (*step)(void), const char *consequence)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner caller = CurrentResourceOwner;
	ResourceOwner owner = ResourceOwnerCreate(NULL, "wide_fdw shared memory");
	uint32 holdoff = InterruptHoldoffCount;

	CurrentResourceOwner = owner;
	PG_TRY();
	{
		step();
	}
	PG_CATCH();
	{
		InterruptHoldoffCount = holdoff;
		MemoryContextSwitchTo(context);

		ErrorData *error = CopyErrorData();

		FlushErrorState();
		ereport(LOG, errcode(error->sqlerrcode), errmsg_internal("%s", error->message),
				errdetail_internal("%s", consequence));
		FreeErrorData(error);
	}
	PG_END_TRY();
	CurrentResourceOwner = caller;
	ResourceOwnerRelease(owner, RESOURCE_RELEASE_BEFORE_LOCKS, false, false);
	ResourceOwnerDelete(owner);
}

static void *
keep_mapped(dsm_segment *mapped)
{
	if (mapped == NULL)
		return NULL;
	dsm_pin_mapping(mapped);
	return dsm_segment_address(mapped);
}

static WideShared *
format_state(WideShared *state, int tranche)
{
	memset(state, 0, sizeof(*state));
	state->created = GetCurrentTimestamp();
	state->tranche = tranche;
	state->pool = DSM_HANDLE_INVALID;
	LWLockInitialize(&state->lock, tranche);
	for (int i = 0; i < WIDE_MAX_JOBS; i++)
	{
		pg_atomic_init_u64(&state->jobs[i].done, 0);
		pg_atomic_init_u64(&state->jobs[i].total, 0);
	}
	return state;
}

/* Under AddinShmemInitLock. */
static void
find_state(void)
{
	bool found;
	Anchor *anchor = ShmemInitStruct("wide_fdw anchor", sizeof(Anchor), &found);

	if (!found)
	{
		*anchor = (Anchor){ShmemAllocNoError(sizeof(WideShared)), DSM_HANDLE_INVALID};
		if (anchor->in_main != NULL)
			format_state(anchor->in_main, LWLockNewTrancheId());
	}

	if (anchor->in_main != NULL)
		shared = anchor->in_main;
	else if (anchor->elsewhere != DSM_HANDLE_INVALID)
		shared = keep_mapped(dsm_attach(anchor->elsewhere));
	else
	{
		dsm_segment *created = dsm_create(sizeof(WideShared), 0);

		dsm_pin_segment(created);
		shared = format_state(keep_mapped(created), LWLockNewTrancheId());
		anchor->elsewhere = dsm_segment_handle(created);
	}
}

WideShared *
wide_shared(void)
{
	if (likely(shared != NULL))
		return shared;

	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	attempt(find_state, "This process uses wide tables without shared memory or workers.");
	LWLockRelease(AddinShmemInitLock);

	if (shared != NULL)
		LWLockRegisterTranche(shared->tranche, "wide_fdw");
	else
	{
		/* Nobody ever waits for this lock, so its tranche is never shown. */
		shared = format_state(MemoryContextAlloc(TopMemoryContext, sizeof(WideShared)),
							  LWTRANCHE_FIRST_USER_DEFINED);
		shared->is_private = true;
	}
	return shared;
}

/* Under the state's lock.  A smaller segment might fit, but leave none for parallel queries. */
static void
map_pool(void)
{
	Size size = (Size) wide_shared_memory * 1024;
	TimestampTz now = GetCurrentTimestamp();

	if (shared->pool != DSM_HANDLE_INVALID)
	{
		segment = keep_mapped(dsm_attach(shared->pool));
		return;
	}
	if (size < MIN_POOL_SIZE || shared->is_private ||
		!TimestampDifferenceExceeds(shared->pool_refused, now, POOL_RETRY_MS))
		return;
	shared->pool_refused = now;

	dsm_segment *created = dsm_create(size, 0);
	PoolSegment *contents = dsm_segment_address(created);

	for (int i = 0; i < LSM_LATCHES; i++)
		LWLockInitialize(&contents->latches[i].lock, shared->tranche);
	lsm_pool_init(contents->pool, size - offsetof(PoolSegment, pool));
	dsm_pin_segment(created);
	segment = keep_mapped(created);
	shared->pool = dsm_segment_handle(created);
}

LsmPool *
lsm_env_pool(void)
{
	if (unlikely(segment == NULL))
	{
		LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);
		attempt(map_pool, "Without \"wide.shared_memory\", each process builds its own memtables.");
		LWLockRelease(&shared->lock);
	}
	return segment != NULL ? (LsmPool *) segment->pool : NULL;
}

LsmPool *
wide_existing_pool(void)
{
	return wide_shared()->pool != DSM_HANDLE_INVALID ? lsm_env_pool() : NULL;
}

void
lsm_env_latch(int latch, bool exclusive)
{
	LWLockAcquire(&segment->latches[latch].lock, exclusive ? LW_EXCLUSIVE : LW_SHARED);
}

void
lsm_env_unlatch(int latch)
{
	LWLockRelease(&segment->latches[latch].lock);
}
