/*
 * fake_env.c
 *	  The fake's processes: failures, latches and transactions.
 */
#include "fake_env.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_XID 1000
#define MAX_XIDS 100000

static FakeProcess first_process;

FakeProcess *fake_process = &first_process;
void (*fake_pause)(FakePause why);
bool fake_ignore_checksums;
uint64_t fake_commits;

/* ---- Failures ---- */

void
fake_fail(void)
{
	CHECK(fake_process->on_failure != NULL);
	longjmp(*fake_process->on_failure, 1);
}

void
fake_call(void)
{
	CHECK(fake_process->pinned == NULL);
	if (fake_pause != NULL)
		fake_pause(FAKE_PREEMPTED);
	if (fake_process->fail_in > 0 && --fake_process->fail_in == 0)
		fake_fail();
}

/* Says whether there was anything to release. */
static bool
release_everything(FakeProcess *process)
{
	bool held = fake_files_release() || process->nlatches > 0 || process->queued;

	for (int i = 0; process->nlatches > 0; i++)
		if (process->latches[i] != 0)
			lsm_env_unlatch(i);
	if (process->scratch != NULL)
	{
		held |= !fake_arena_is_empty(process->scratch);
		lsm_env_arena_destroy(process->scratch);
	}
	process->scratch = NULL;
	process->queued = false;
	process->on_failure = NULL;
	return held;
}

bool
fake_try(void (*work)(void *arg), void *arg)
{
	jmp_buf on_failure;

	CHECK(fake_process->on_failure == NULL);
	if (setjmp(on_failure) != 0)
	{
		release_everything(fake_process);
		return false;
	}
	fake_process->on_failure = &on_failure;
	work(arg);
	CHECK(!release_everything(fake_process));
	return true;
}

void
lsm_env_check(void)
{
	CHECK(fake_process->nlatches == 0);
	fake_call();
}

void
lsm_env_progress(LsmEnv *env, uint64_t done, uint64_t total)
{
	fake_call();
}

uint64_t
lsm_env_random(void)
{
	fake_call();
	return random_word();
}

/* ---- Checksums ---- */

#ifdef __x86_64__
__attribute__((target("sse4.2"), no_sanitize("address", "undefined"))) static uint32_t
crc32c(const uint8_t *data, size_t len)
{
	uint64_t crc = UINT32_MAX;

	for (uint64_t word; len >= 8; data += 8, len -= 8)
	{
		memcpy(&word, data, 8);
		crc = __builtin_ia32_crc32di(crc, word);
	}
	for (; len > 0; len--)
		crc = __builtin_ia32_crc32qi((uint32_t) crc, *data++);
	return ~(uint32_t) crc;
}
#else
static uint32_t
crc32c(const uint8_t *data, size_t len)
{
	static uint32_t table[256];
	uint32_t crc = UINT32_MAX;

	for (uint32_t i = table[255] == 0 ? 0 : 256; i < 256; i++)
	{
		table[i] = i;
		for (int bit = 0; bit < 8; bit++)
			table[i] = (table[i] >> 1) ^ (table[i] & 1 ? 0x82f63b78 : 0);
	}
	for (; len > 0; len--)
		crc = (crc >> 8) ^ table[(crc ^ *data++) & 0xff];
	return ~crc;
}
#endif

uint32_t
lsm_env_crc(const void *data, size_t len)
{
	/* The loops above are not instrumented, so the last byte is touched here. */
	if (len > 0)
		(void) ((const volatile uint8_t *) data)[len - 1];
	return fake_ignore_checksums ? 0 : crc32c(data, len);
}

/* ---- Shared memory ---- */

static void *pool_memory;
static LsmPool *pool;
static int latch_holders[LSM_LATCHES]; /* -1 if held exclusively */

/* Small enough to fill.  The processes share it, which is as if one ran them all. */
#define CACHE_SIZE ((size_t) 128 * 1024)

static LsmArena *cache_arena;
static LsmCache *cache;

LsmCache *
lsm_env_cache(void)
{
	return cache;
}

void
fake_pool_reset(size_t size)
{
	if (cache != NULL)
		lsm_env_arena_destroy(cache_arena);
	cache = size > 0 ? lsm_cache_create(cache_arena = fake_arena(), CACHE_SIZE) : NULL;
	free(pool_memory);
	pool_memory = NULL;
	pool = NULL;
	if (size > 0)
	{
		pool_memory = memset(malloc(size), 0xa5, size);
		pool = lsm_pool_init(pool_memory, size);
	}
}

LsmPool *
lsm_env_pool(void)
{
	fake_call();
	return pool;
}

void
lsm_env_latch(int latch, bool exclusive)
{
	CHECK(latch >= 0 && latch < LSM_LATCHES && fake_process->latches[latch] == 0);
	CHECK(fake_process->pinned == NULL);
	if (fake_pause != NULL)
		fake_pause(FAKE_PREEMPTED);
	while (exclusive ? latch_holders[latch] != 0 : latch_holders[latch] < 0)
	{
		CHECK(fake_pause != NULL);
		fake_pause(FAKE_AWAITS_LOCK);
	}
	latch_holders[latch] += exclusive ? -1 : 1;
	fake_process->latches[latch] = exclusive ? 2 : 1;
	fake_process->nlatches++;
}

void
lsm_env_unlatch(int latch)
{
	CHECK(fake_process->latches[latch] != 0);
	latch_holders[latch] += fake_process->latches[latch] == 2 ? 1 : -1;
	fake_process->latches[latch] = 0;
	fake_process->nlatches--;
}

/* ---- Transactions ---- */

static FakeXid xids[MAX_XIDS];
static LsmXid next_xid = FIRST_XID;
static LsmXid oldest_xid = FIRST_XID;

void
fake_xids_reset(void)
{
	next_xid = oldest_xid = FIRST_XID;
	fake_commits = 0;
	fake_process->xid = 0;
}

const FakeXid *
fake_xid(LsmXid xid)
{
	CHECK(xid >= FIRST_XID && xid < next_xid);
	return &xids[xid];
}

LsmXid
fake_xid_begin(void)
{
	CHECK(next_xid < MAX_XIDS);
	if (fake_process->xid == 0)
		fake_process->xid = next_xid;
	xids[next_xid] = (FakeXid){LSM_XID_OPEN, fake_process->xid, 0};
	return next_xid++;
}

static void
settle(LsmXid top, LsmXid from, LsmXidStatus status)
{
	for (LsmXid xid = from; xid < next_xid; xid++)
		if (xids[xid].top == top && xids[xid].status == LSM_XID_OPEN)
			xids[xid] = (FakeXid){status, top, fake_commits};
}

void
fake_xid_rollback(LsmXid xid)
{
	settle(fake_xid(xid)->top, xid, LSM_XID_ABORTED);
}

void
fake_xid_end(FakeProcess *process, bool commit)
{
	if (process->xid == 0)
		return;
	fake_commits += commit;
	settle(process->xid, process->xid, commit ? LSM_XID_COMMITTED : LSM_XID_ABORTED);
	process->xid = 0;
}

LsmXid
fake_xmin(void)
{
	while (oldest_xid < next_xid && xids[oldest_xid].status != LSM_XID_OPEN)
		oldest_xid++;
	return oldest_xid;
}

LsmXidStatus
lsm_env_xid_status(LsmEnv *env, LsmXid xid)
{
	fake_call();

	/* With no checksums, stored bytes may name any transaction. */
	if (fake_ignore_checksums && (xid < FIRST_XID || xid >= next_xid))
		return xid % 2 ? LSM_XID_ABORTED : LSM_XID_COMMITTED;

	const FakeXid *state = fake_xid(xid);

	return state->status == LSM_XID_OPEN && state->top == fake_process->xid ? LSM_XID_MINE
																			: state->status;
}

bool
lsm_env_xid_is_forgotten(LsmXid xid)
{
	return false;
}

void
lsm_env_wait(LsmEnv *env, LsmXid xid, uint32_t key_hash, bool queue)
{
	lsm_env_check();
	CHECK(env->locks[LSM_LOCK_WRITE] != fake_process);
	CHECK(fake_xid(xid)->top != fake_process->xid);
	fake_process->queued |= queue;
	while (fake_xid(xid)->status == LSM_XID_OPEN)
	{
		if (fake_pause == NULL)
			fake_fail();
		fake_pause(FAKE_AWAITS_XID);
	}
}

void
lsm_env_wait_done(LsmEnv *env)
{
	fake_call();
	fake_process->queued = false;
}

void
lsm_env_fence(LsmEnv *env, LsmXid xid)
{
	fake_call();
	if (xid > env->fence)
		env->fence = xid;
}
