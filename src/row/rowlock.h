/*
 * rowlock.h
 *	  Locking a row that a snapshot has shown, as table_tuple_lock does.
 */
#ifndef WIDE_ROW_ROWLOCK_H
#define WIDE_ROW_ROWLOCK_H

#include "nodes/lockoptions.h"
#include "utils/snapshot.h"

#include "src/row/row.h"

typedef enum WideLockResult
{
	WIDE_LOCK_SAME,	   /* locked, and as the snapshot saw it */
	WIDE_LOCK_UPDATED, /* locked, but changed or moved since: check it again */
	WIDE_LOCK_GONE	   /* deleted, skipped as locked, or changed by this very command */
} WideLockResult;

typedef struct WideLocker WideLocker;

/* The locker lives in the current memory context.  cid is the locking command. */
extern WideLocker *wide_locker_begin(Relation rel, Snapshot snapshot, CommandId cid);
extern void wide_locker_end(WideLocker *locker);

/* Makes it lock and refetch the statics of each row's partition too. */
extern void wide_locker_include_statics(WideLocker *locker);

/*
 * Locks a row until the (sub)transaction ends, following it if it has moved.
 * Above READ COMMITTED, a row that has changed is 40001.
 *
 * With WIDE_LOCK_UPDATED, or with fetch and WIDE_LOCK_SAME, the slot gets the
 * whole of the locked row, good until the next call on the locker.
 */
extern WideLockResult wide_lock_row(WideLocker *locker, WideKey key, LockTupleMode mode,
									LockWaitPolicy policy, bool fetch, TupleTableSlot *slot);

/*
 * Whether the last WIDE_LOCK_UPDATED was given to this command, for this row or
 * for one in the partition of this bare key.
 */
extern bool wide_was_refetched(Relation rel, WideKey key, CommandId cid);

#endif /* WIDE_ROW_ROWLOCK_H */
