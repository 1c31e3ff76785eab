/*
 * memtable.h
 *	  Memtables: each a sorted cache of one log, which anybody may evict.
 *
 * Catching up from the log is the only way in which a memtable gains anything.
 * That serves writers, restarts, replicas and evictions alike.
 */
#ifndef LSM_LOG_MEMTABLE_H
#define LSM_LOG_MEMTABLE_H

#include "storage/file/page.h"
#include "storage/log/pool.h"

/* Where a log's memtable was when last seen.  It lasts as long as the handle. */
struct LsmMemtableRef
{
	LsmMemtableRef *next;
	uint64_t log; /* 0 if the entry is spare */
	uint64_t incarnation;
	LsmPool *pool;
	LsmMemtable *memtable;
	uint64_t generation;
	uint64_t serial;	 /* changes whenever the above do */
	size_t private_size; /* of pool, if it is the handle's own */
	LsmBuffer buffer;	 /* for reading the log */
};

/* Brings a log's memtable up to the log's end, and returns with its latch shared. */
extern LsmStatus lsm_memtable_acquire(LsmLayerSource *source, LsmMemtableRef **acquired);

extern LsmStatus lsm_memtable_info(Lsm *db, const LsmLayer *log, LsmMemtableInfo *info);

/*
 * Catches up the store's memtables, and prepares for searches of some keys.  It
 * only saves time later, so it needs no lock and leaves any fault for then.
 */
extern void lsm_memtable_warm(Lsm *db, const LsmRecord *records, int count);

typedef struct LsmLogTail
{
	uint64_t start;
	uint64_t end;
	LsmXid max_xid; /* in the whole log */
} LsmLogTail;

/* Finds an end of a log that has every record from a transaction on, and every cell after a time.
 */
extern LsmStatus lsm_memtable_tail(Lsm *db, const LsmLayer *log, LsmXid xid, int64_t time,
								   LsmLogTail *tail);

/* Frees the memtables of logs that have left the handle's manifest. */
extern void lsm_memtable_sweep(Lsm *db);

/* It sees at least what the log holds when it is first moved. */
extern LsmCursor *lsm_memtable_cursor(LsmArena *arena, LsmLayerSource *source,
									  const LsmCursorOptions *options, bool on_ranges);

/* Where in the log the cursor's version lies. */
extern uint64_t lsm_memtable_position(const LsmCursor *cursor);

/* On a range tombstone: its reach, and the latest time of it and the older ones with its end. */
extern LsmSlice lsm_memtable_reach(const LsmCursor *cursor);
extern int64_t lsm_memtable_latest_deletion(const LsmCursor *cursor);

/* Spares later cursors the version that this one is on: an ended lock, or an aborted write. */
extern void lsm_memtable_forget(LsmCursor *cursor);

#endif /* LSM_LOG_MEMTABLE_H */
