/*
 * pool.h
 *	  A fixed region of memory, carved into chunks that memtables take and give up.
 *
 * A memtable's latch guards its contents.  The pool's latch guards the free
 * chunks and is taken second.  Changing which log a slot serves takes both.
 * A private pool has one slot and no latches.
 */
#ifndef LSM_LOG_POOL_H
#define LSM_LOG_POOL_H

#include "storage/codec/bytes.h"

#define LSM_CHUNK_SIZE ((size_t) 64 * 1024)
#define LSM_DIRECTORY_SIZE 64

/* A place in the pool, in units of 8 bytes from its start; 0 is none. */
typedef uint32_t LsmPtr;

typedef struct LsmLogName
{
	uint64_t store[2];
	uint64_t incarnation;
	uint64_t log; /* 0 in a free slot */
} LsmLogName;

/* Skip lists, which the first bits of a key choose among. */
typedef struct LsmLists
{
	LsmPtr directory[LSM_DIRECTORY_SIZE];
} LsmLists;

/* What is known of the records before some place in a log. */
typedef struct LsmMark
{
	uint64_t position;
	LsmXid max_xid;
	int64_t max_time; /* of a cell */
	LsmPtr earlier;
} LsmMark;

typedef struct LsmMemtableInfo
{
	uint64_t position; /* it holds every record of the log before this */
	uint64_t rows;	   /* keys that were ever put */
	uint64_t records;
	uint64_t tombstones;
	uint64_t partitions;
	LsmXid min_xid;
	int64_t first_expiry;
	int64_t end_of_life;
	uint64_t borrowed; /* bytes */
	bool crowding;	   /* it took more than its share of a full pool, so its log should be sealed */
} LsmMemtableInfo;

typedef struct LsmMemtable
{
	LsmLogName name;
	uint64_t generation; /* grows at each eviction */
	uint64_t last_used;	 /* a hint, which needs no latch */
	uint64_t log_began;	 /* the same; 0 if the memtable was built from an older log */
	uint32_t nchunks;	 /* changes under both latches */
	LsmPtr chunk;		 /* the newest, which starts with a pointer to the next */
	uint32_t chunk_used;
	LsmMemtableInfo info;
	LsmMark end; /* of all its records, but with the position of the mark before */
	LsmLists keys;
	LsmLists ranges;
} LsmMemtable;

struct LsmPool
{
	bool shared;
	size_t size;
	uint32_t nchunks;
	uint32_t used_chunks;
	uint32_t touched_chunks; /* those after these were never handed out */
	LsmPtr first_chunk;
	LsmPtr free_chunks;
	uint32_t used_slots;
	uint64_t clock; /* ticks whenever a chunk or a slot is taken */
	uint64_t evictions;
	int nslots;
	LsmMemtable slots[];
};

static inline void *
lsm_pool_at(LsmPool *pool, LsmPtr ptr)
{
	return (uint8_t *) pool + (size_t) ptr * 8;
}

static inline void
lsm_pool_latch(LsmPool *pool, const LsmMemtable *memtable, bool exclusive)
{
	if (pool->shared)
		lsm_env_latch(1 + (int) (memtable - pool->slots), exclusive);
}

static inline void
lsm_pool_unlatch(LsmPool *pool, const LsmMemtable *memtable)
{
	if (pool->shared)
		lsm_env_unlatch(1 + (int) (memtable - pool->slots));
}

extern LsmPool *lsm_pool_private(LsmArena *arena, size_t size);

/* With no latch held: the log's memtable, perhaps new, or NULL if no slot is free. */
extern LsmMemtable *lsm_pool_attach(LsmPool *pool, const LsmLogName *name, uint64_t *generation);

/* With no latch held: empties a slot, if it is still of that generation. */
extern void lsm_pool_release(LsmPool *pool, LsmMemtable *memtable, uint64_t generation);

/* With no latch held: evicts the memtable longest unused.  False if there is no other. */
extern bool lsm_pool_evict(LsmPool *pool, const LsmMemtable *except);

/* Under the memtable's exclusive latch: 8-aligned memory, or 0 if no chunk is free. */
extern LsmPtr lsm_pool_alloc(LsmPool *pool, LsmMemtable *memtable, size_t size);

/* Notes a use of the memtable. */
extern void lsm_pool_touch(LsmPool *pool, LsmMemtable *memtable);

/* Under the memtable's latch: notes that its log is still empty. */
extern void lsm_pool_note_new_log(LsmPool *pool, LsmMemtable *memtable);

#endif /* LSM_LOG_POOL_H */
