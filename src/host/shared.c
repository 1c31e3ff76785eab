/*
 * shared.c
 *	  Finding or making the shared state, and the segment that holds the memtables.
 */
#include "postgres.h"

#include "storage/shmem.h"

#include "src/host/shared.h"
#include "src/settings.h"

typedef struct PoolSegment
{
	LWLockPadded latches[LSM_LATCHES];
	char pool[FLEXIBLE_ARRAY_MEMBER];
} PoolSegment;

/* A smaller setting would hold no memtable worth sharing. */
#define MIN_POOL_SIZE ((Size) 512 * 1024)

static WideShared *shared = NULL;
static PoolSegment *segment = NULL;

WideShared *
wide_shared(void)
{
	bool found;

	if (likely(shared != NULL))
		return shared;

	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);

	WideShared *state = ShmemInitStruct("wide_fdw", sizeof(WideShared), &found);

	if (!found)
	{
		memset(state, 0, sizeof(*state));
		state->tranche = LWLockNewTrancheId();
		state->pool = DSM_HANDLE_INVALID;
		LWLockInitialize(&state->lock, state->tranche);
		for (int i = 0; i < WIDE_MAX_JOBS; i++)
		{
			pg_atomic_init_u64(&state->jobs[i].done, 0);
			pg_atomic_init_u64(&state->jobs[i].total, 0);
		}
	}
	LWLockRelease(AddinShmemInitLock);

	LWLockRegisterTranche(state->tranche, "wide_fdw");
	shared = state;
	return shared;
}

static void
explain_segment(void *arg)
{
	errcontext("while allocating the %d kB of \"wide.shared_memory\"", wide_shared_memory);
}

/* NULL if the setting asks for none, or the server has no segment to spare. */
static dsm_segment *
create_segment(void)
{
	Size size = (Size) wide_shared_memory * 1024;
	ErrorContextCallback context = {error_context_stack, explain_segment, NULL};

	if (size < MIN_POOL_SIZE)
		return NULL;

	error_context_stack = &context;

	dsm_segment *created = dsm_create(size, DSM_CREATE_NULL_IF_MAXSEGMENTS);

	error_context_stack = context.previous;
	if (created == NULL)
		return NULL;

	PoolSegment *contents = dsm_segment_address(created);

	for (int i = 0; i < LSM_LATCHES; i++)
		LWLockInitialize(&contents->latches[i].lock, shared->tranche);
	lsm_pool_init(contents->pool, size - offsetof(PoolSegment, pool));
	dsm_pin_segment(created);
	shared->pool = dsm_segment_handle(created);
	return created;
}

LsmPool *
lsm_env_pool(void)
{
	if (unlikely(segment == NULL))
	{
		LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);

		dsm_segment *mapped =
			shared->pool == DSM_HANDLE_INVALID ? create_segment() : dsm_attach(shared->pool);

		LWLockRelease(&shared->lock);
		if (mapped == NULL)
			return NULL;
		dsm_pin_mapping(mapped);
		segment = dsm_segment_address(mapped);
	}
	return (LsmPool *) segment->pool;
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
