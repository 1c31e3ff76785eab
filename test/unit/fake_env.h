/*
 * fake_env.h
 *	  All of lsm_env.h in memory, with failures and crashes on demand.
 *
 * The fake also holds the engine to its side of the contract: the order of
 * locks, no call with a page pinned, nothing left held when a call returns.
 */
#ifndef FAKE_ENV_H
#define FAKE_ENV_H

#include <setjmp.h>

#include "check.h"
#include "lsm.h"

/* ---- Processes ---- */

typedef struct FakeProcess
{
	LsmXid xid;	  /* of its transaction, or 0 */
	long fail_in; /* if positive, the call through the seam this far ahead fails */

	jmp_buf *on_failure;
	LsmArena *scratch;
	uint8_t *pinned;
	uint8_t latches[LSM_LATCHES]; /* 1 if shared, 2 if exclusive */
	int nlatches;
	bool queued;
} FakeProcess;

/* The one that runs now.  At first it is one that nobody has to set up. */
extern FakeProcess *fake_process;

/*
 * Runs some calls on the engine.  Returns false if the seam failed under them,
 * having released what the process held.
 */
extern bool fake_try(void (*work)(void *arg), void *arg);

/* Fails as a call through the seam does. */
extern _Noreturn void fake_fail(void);

/* Every call that may fail starts with this. */
extern void fake_call(void);

/* Why a process gives way to others. */
typedef enum FakePause
{
	FAKE_PREEMPTED,
	FAKE_AWAITS_LOCK,
	FAKE_AWAITS_XID
} FakePause;

/* If set, lets other processes run.  If not, a wait for an xid fails. */
extern void (*fake_pause)(FakePause why);

/* ---- Memory ---- */

extern LsmArena *fake_arena(void);
extern bool fake_arena_is_empty(const LsmArena *arena);
extern size_t fake_memory_used;
extern size_t fake_memory_peak;

/* Replaces the pool and the cache by empty ones, or with size 0 by none. */
extern void fake_pool_reset(size_t size);

/* Makes every checksum zero, so that damage reaches the decoders. */
extern bool fake_ignore_checksums;

/* ---- Files ---- */

typedef struct FakeUndo FakeUndo;

typedef struct FakeClaim
{
	uint64_t id;
	FakeProcess *owner;
} FakeClaim;

#define FAKE_MAX_CLAIMS 64

struct LsmEnv
{
	uint8_t **pages;
	uint32_t npages;
	uint32_t capacity;
	FakeUndo *undo; /* of the writes since the last sync, latest first */
	int nundo;
	bool refuses_truncation;
	LsmXid fence; /* the greatest xid passed to lsm_env_fence() */

	FakeProcess *locks[LSM_LOCK_WRITE + 1];
	FakeClaim claims[FAKE_MAX_CLAIMS];
	int nclaims;
	LsmEnv *next;
};

extern LsmEnv *fake_file_create(void);
extern LsmEnv *fake_file_copy(const LsmEnv *env);
extern void fake_file_destroy(LsmEnv *env);
extern void fake_file_sync(LsmEnv *env);
extern void fake_file_flip(LsmEnv *env, uint32_t page, size_t offset, uint8_t bits);

/* Loses this many of the latest writes, which is at most nundo. */
extern void fake_file_crash(LsmEnv *env, int lost);

/* Frees the current process's pin, locks and claims, and says whether it had any. */
extern bool fake_files_release(void);

/* ---- Transactions ---- */

/* Starts the current process's transaction, or if it has one a subtransaction. */
extern LsmXid fake_xid_begin(void);

/* Aborts a subtransaction and all later ones of its transaction. */
extern void fake_xid_rollback(LsmXid xid);

extern void fake_xid_end(FakeProcess *process, bool commit);
extern void fake_xids_reset(void);

/* The oldest xid that is still open, or else the next to be given out. */
extern LsmXid fake_xmin(void);

/* Commits are numbered from 1, in order. */
extern uint64_t fake_commits;

typedef struct FakeXid
{
	LsmXidStatus status; /* never LSM_XID_MINE */
	LsmXid top;
	uint64_t commit;
} FakeXid;

extern const FakeXid *fake_xid(LsmXid xid);

#endif /* FAKE_ENV_H */
