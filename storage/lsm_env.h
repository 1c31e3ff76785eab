/*
 * lsm_env.h
 *	  The seam: what the engine asks of its host, which defines these functions.
 *
 * Any of them may fail by not returning.  The host then releases every pin,
 * lock and latch, and in time the arenas and temporary files.  The engine keeps
 * the store, the pool and its handles valid at every such point.  Only unlock,
 * unlatch, unpin, free, crc and latch itself are sure to return.
 */
#ifndef LSM_ENV_H
#define LSM_ENV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct LsmEnv LsmEnv; /* one store's file */
typedef struct LsmArena LsmArena;
typedef struct LsmCache LsmCache;
typedef struct LsmPool LsmPool;
typedef struct LsmTemp LsmTemp;
typedef uint64_t LsmXid; /* never wraps around */

/* ---- Memory.  Destroying or resetting an arena destroys its children. ---- */

extern LsmArena *lsm_env_arena(LsmArena *parent);
extern void lsm_env_arena_reset(LsmArena *arena);
extern void lsm_env_arena_destroy(LsmArena *arena);
extern void *lsm_env_alloc(LsmArena *arena, size_t size);
extern void lsm_env_free(void *memory);

/* An arena for one call's work, which a failure of that call destroys. */
extern LsmArena *lsm_env_scratch(void);

/*
 * This process's cache for all stores, or NULL.  The host makes it with the
 * engine's two functions below, and tidies it whenever no scan is open.
 */
extern LsmCache *lsm_env_cache(void);
extern LsmCache *lsm_cache_create(LsmArena *arena, size_t limit);
extern void lsm_cache_tidy(LsmCache *cache, size_t limit);

/* ---- Pages.  A crash keeps some prefix of the writes, each one whole. ---- */

#define LSM_PAGE_SIZE 8168

extern uint32_t lsm_env_page_count(LsmEnv *env);

/* One page at a time, and no other call meanwhile.  NULL past the file's end. */
extern const uint8_t *lsm_env_pin(LsmEnv *env, uint32_t page);
extern void lsm_env_unpin(LsmEnv *env);

/* Replaces a page by len bytes and zeros, growing the file if need be. */
extern void lsm_env_write(LsmEnv *env, uint32_t page, const void *data, size_t len);

/* Replaces the start of a written page and len bytes at offset, as one write. */
extern void lsm_env_patch(LsmEnv *env, uint32_t page, const void *head, size_t head_len,
						  size_t offset, const void *data, size_t len);

/* Cuts the file to npages, unless somebody else has the store open. */
extern void lsm_env_truncate(LsmEnv *env, uint32_t npages);

/* ---- Exclusive locks on a store, taken in this order ---- */

typedef enum LsmLock
{
	LSM_LOCK_COMPACT, /* to replace or move runs */
	LSM_LOCK_FLUSH,	  /* to replace sealed logs */
	LSM_LOCK_WRITE	  /* to append to the log or change the manifest */
} LsmLock;

extern bool lsm_env_lock(LsmEnv *env, LsmLock lock, bool wait);
extern void lsm_env_unlock(LsmEnv *env, LsmLock lock);

/* A claim on an id shows that its run is still being built.  It never waits. */
extern void lsm_env_claim(LsmEnv *env, uint64_t id);
extern void lsm_env_unclaim(LsmEnv *env, uint64_t id);
extern bool lsm_env_is_claimed(LsmEnv *env, uint64_t id);

/* ---- Shared memory ---- */

#define LSM_LATCHES 257

/* What lsm_pool_init() returned, as mapped here; NULL if there is no pool. */
extern LsmPool *lsm_env_pool(void);
extern void lsm_env_latch(int latch, bool exclusive);
extern void lsm_env_unlatch(int latch);

/* ---- Transactions ---- */

typedef enum LsmXidStatus
{
	LSM_XID_MINE,
	LSM_XID_OPEN,
	LSM_XID_COMMITTED,
	LSM_XID_ABORTED
} LsmXidStatus;

extern LsmXidStatus lsm_env_xid_status(LsmEnv *env, LsmXid xid);

/* Whether the host has dropped its record of a transaction, which no manifest names by then. */
extern bool lsm_env_xid_is_forgotten(LsmXid xid);

/*
 * Waits for the transaction that holds a key to end.  Unless the caller has a
 * share in the key already, it first queues behind others that wait for it, and
 * keeps its place until lsm_env_wait_done().
 */
extern void lsm_env_wait(LsmEnv *env, LsmXid xid, uint32_t key_hash, bool queue);
extern void lsm_env_wait_done(LsmEnv *env);

/* Ends the readers of replicas that do not see xid, before its past is purged. */
extern void lsm_env_fence(LsmEnv *env, LsmXid xid);

/* ---- Temporary files, which last no longer than their arena ---- */

extern LsmTemp *lsm_env_temp(LsmArena *arena);
extern void lsm_env_temp_write(LsmTemp *temp, uint64_t offset, const void *data, size_t len);
extern void lsm_env_temp_read(LsmTemp *temp, uint64_t offset, void *data, size_t len);
extern void lsm_env_temp_close(LsmTemp *temp);

/* ---- Odds and ends ---- */

extern uint32_t lsm_env_crc(const void *data, size_t len); /* CRC-32C */
extern uint64_t lsm_env_random(void);

/* Called often in long loops, with no latch or pin held, to allow a cancel. */
extern void lsm_env_check(void);

/* Tells how many bytes of a flush or compaction are done. */
extern void lsm_env_progress(LsmEnv *env, uint64_t done, uint64_t total);

#endif /* LSM_ENV_H */
