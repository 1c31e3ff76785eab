/*
 * horizon.c
 *	  The oldest transaction and the oldest "now" that any reader may have.
 *
 * A long statement's "now" is old, but only its xmin is published.  So the
 * server notes from time to time which transaction id is next.  Once the xmin
 * horizon has passed that id, every statement begun before that time has ended.
 */
#include "postgres.h"

#include "access/nbtxlog.h"
#include "access/transam.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "access/xloginsert.h"
#include "replication/walsender.h"
#include "replication/walsender_private.h"
#include "storage/lmgr.h"
#include "storage/proc.h"
#include "storage/procarray.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/host/env.h"
#include "src/host/horizon.h"
#include "src/types/compound.h"
#include "src/host/shared.h"
#include "src/host/standby.h"
#include "src/host/visibility.h"

#define MARK_INTERVAL USECS_PER_SEC

static TimestampTz
time_by_marks(LsmXid xmin)
{
	WideShared *shared = wide_shared();
	WideTimeMark *marks = shared->next_xid;
	TimestampTz now = GetCurrentTimestamp();
	LsmXid next = U64FromFullTransactionId(ReadNextFullTransactionId());
	TimestampTz passed = DT_NOBEGIN;

	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	for (int i = WIDE_MAX_MARKS - 1; i >= 0; i--)
		if (marks[i].xid != 0 && marks[i].xid < xmin)
			passed = marks[i].time;

	/* Were the oldest always pushed out, an xmin that lags behind them all would pass none. */
	bool has_room = marks[WIDE_MAX_MARKS - 2].xid < xmin;

	/* With no transaction since the last mark, a later time will serve as well. */
	if (marks[0].xid == next)
		marks[0].time = now;
	else if ((has_room && now - marks[0].time >= MARK_INTERVAL) || now < marks[0].time)
		wide_add_mark(marks, (WideTimeMark){now, next});
	LWLockRelease(&shared->lock);
	return passed;
}

/* Whether any other process, here or on a standby, may be reading this database. */
static bool
others_may_read(void)
{
	int count;

	for (int i = 0; i < max_wal_senders; i++)
		if (WalSndCtl->walsnds[i].pid != 0)
			return true;
	pfree(GetCurrentVirtualXIDs(InvalidTransactionId, true, false,
								PROC_IS_AUTOVACUUM | PROC_IN_VACUUM, &count));
	return count > 0;
}

/* Under this transaction's own exclusive lock, a drop may yet be rolled back. */
static void
list_dropped(Relation rel, LsmHorizon *horizon)
{
	const WideTable *table = wide_table(rel);
	uint16 *dropped = palloc(2 * sizeof(uint16) * table->natts);

	if (!CheckRelationLockedByMe(rel, AccessExclusiveLock, true))
		for (int i = 0; i < table->natts; i++)
			if (table->columns[i].dropped)
			{
				dropped[horizon->ndropped++] = i + 1;
				dropped[horizon->ndropped++] = WIDE_CELL_HISTORY + i + 1;
			}
	horizon->dropped = dropped;
}

/* A table's feeds must hear of an expiry before it is purged, so there time purges nothing. */
static TimestampTz
purge_time(Relation table, const WideStore *store, TimestampTz marked)
{
	Oid relid = table == NULL ? wide_store_table(RelationGetRelid(store->rel)) : InvalidOid;
	bool has_feeds = (table != NULL ? wide_table(table)->feeds : wide_feeds_of(relid)) != NIL;
	bool is_feed = table != NULL ? wide_table(table)->feed.name != NULL : wide_is_feed(relid);

	/* This transaction's own cursors are no older than it is. */
	TimestampTz started = GetCurrentTransactionStartTimestamp();

	if (has_feeds)
		return DT_NOBEGIN;

	/* Readers of a feed must find a prepared transaction's changes for as long as it is open. */
	return is_feed || others_may_read() ? Min(started, marked) : started;
}

LsmHorizon
wide_horizon(Relation table, const WideStore *store)
{
	LsmHorizon horizon = {.xmin = wide_full_xid(GetOldestNonRemovableTransactionId(store->rel))};

	horizon.time = purge_time(table, store, time_by_marks(horizon.xmin));
	if (XLogStandbyInfoActive() && RelationNeedsWAL(store->rel))
		horizon.freeze_age = wide_freeze_age(horizon.xmin);
	if (table != NULL)
		list_dropped(table, &horizon);
	return horizon;
}

/* A B-tree's record of page reuse touches no page, and carries just such a conflict. */
void
lsm_env_fence(LsmEnv *env, LsmXid xid)
{
	xl_btree_reuse_page record;

	if (!XLogStandbyInfoActive() || !RelationNeedsWAL(env->rel))
		return;
	memset(&record, 0, sizeof(record));
	WIDE_SET_REUSE_CONFLICT(record, env->rel, FullTransactionIdFromU64(xid));
	XLogBeginInsert();
	XLogRegisterData((char *) &record, SizeOfBtreeReusePage);
	XLogInsert(RM_BTREE_ID, XLOG_BTREE_REUSE_PAGE);
}
