/*
 * visibility.c
 *	  The fate of transactions, who sees their writes, and serializable conflicts.
 */
#include "postgres.h"

#include "access/subtrans.h"
#include "access/transam.h"
#include "access/xact.h"
#include "storage/predicate.h"
#include "storage/procarray.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/host/visibility.h"
#include "src/types/clock.h"

/* Stands in for hint bits: transactions known to have committed, by their low bits. */
#define KNOWN_COMMITS 8192
static LsmXid known_commits[KNOWN_COMMITS];

/* The transaction must have ended, or belong to this one. */
static inline bool
did_commit(LsmXid xid)
{
	LsmXid *known = &known_commits[xid % KNOWN_COMMITS];

	if (*known != xid && TransactionIdDidCommit((TransactionId) xid))
		*known = xid;
	return *known == xid;
}

LsmXid
wide_full_xid(TransactionId xid)
{
	uint64 next = U64FromFullTransactionId(ReadNextFullTransactionId());

	return next + (int32) (xid - (TransactionId) next);
}

LsmXid
wide_current_xid(void)
{
	return U64FromFullTransactionId(GetCurrentFullTransactionId());
}

bool
wide_is_own_xid(LsmXid xid)
{
	return TransactionIdIsCurrentTransactionId((TransactionId) xid);
}

/* A commit counts only once it has left the process array, as in the heap. */
LsmXidStatus
lsm_env_xid_status(LsmEnv *env, LsmXid xid)
{
	if (known_commits[xid % KNOWN_COMMITS] == xid)
		return LSM_XID_COMMITTED;
	if (wide_is_own_xid(xid))
		return LSM_XID_MINE;
	if (TransactionIdIsInProgress((TransactionId) xid))
		return LSM_XID_OPEN;
	return did_commit(xid) ? LSM_XID_COMMITTED : LSM_XID_ABORTED;
}

bool
lsm_env_xid_is_forgotten(LsmXid xid)
{
	return TransactionIdPrecedes((TransactionId) xid, TransamVariables->oldestClogXid);
}

/* A serializable reader passes over a concurrent write. */
static void
report_unseen_write(const WideVisibility *visibility, LsmXid xid)
{
	if (!CheckForSerializableConflictOutNeeded(visibility->serializable, visibility->snapshot) ||
		lsm_env_xid_status(NULL, xid) == LSM_XID_ABORTED)
		return;

	TransactionId top = SubTransGetTopmostTransaction((TransactionId) xid);

	if (!TransactionIdPrecedes(top, TransactionXmin))
		CheckForSerializableConflictOut(visibility->serializable, top, visibility->snapshot);
}

static bool
snapshot_sees(const LsmView *view, LsmXid xid, uint32_t cid)
{
	const WideVisibility *visibility = (const WideVisibility *) view;

	if (xid < view->xmin)
		return did_commit(xid);
	if (wide_is_own_xid(xid))
		return cid < visibility->own_before;
	if (xid < visibility->xmax && !XidInMVCCSnapshot((TransactionId) xid, visibility->snapshot))
		return did_commit(xid);
	if (visibility->serializable != NULL)
		report_unseen_write(visibility, xid);
	return false;
}

static bool
latest_sees(const LsmView *view, LsmXid xid, uint32_t cid)
{
	LsmXidStatus status = lsm_env_xid_status(NULL, xid);
	WideVisibility *visibility = (WideVisibility *) unconstify(LsmView *, view);

	if (status == LSM_XID_MINE)
		return cid < visibility->own_before;
	if (status == LSM_XID_OPEN)
		visibility->passed_over = xid;
	return status == LSM_XID_COMMITTED;
}

void
wide_see_snapshot(WideVisibility *visibility, Snapshot snapshot, Relation store)
{
	if (!IsMVCCSnapshot(snapshot))
		elog(ERROR, "a wide table needs an MVCC snapshot");

	LsmXid xmin = wide_full_xid(snapshot->xmin);

	*visibility = (WideVisibility){.view = {snapshot_sees, xmin, wide_now()},
								   .snapshot = snapshot,
								   .xmax = xmin + (TransactionId) (snapshot->xmax - snapshot->xmin),
								   .own_before = snapshot->curcid,
								   .serializable = IsolationIsSerializable() ? store : NULL};
}

void
wide_see_snapshot_and_own(WideVisibility *visibility, Snapshot snapshot)
{
	wide_see_snapshot(visibility, snapshot, NULL);
	visibility->own_before = InvalidCommandId;
}

void
wide_see_latest(WideVisibility *visibility, Snapshot snapshot)
{
	wide_see_snapshot_and_own(visibility, snapshot);
	visibility->view.sees = latest_sees;
}

static BlockNumber
page_of(LsmSlice key)
{
	BlockNumber page;

	memcpy(&page, key.data, sizeof(page));
	return page >> 1;
}

static ItemPointerData
place_of(const LsmRecord *record)
{
	ItemPointerData place;

	ItemPointerSet(&place, page_of(record->key),
				   FirstOffsetNumber + lsm_env_crc(record->key.data, record->key.len) % 0x7fff);
	return place;
}

void
wide_predicate_lock_row(Relation store, const LsmRecord *key, Snapshot snapshot)
{
	if (IsolationIsSerializable())
	{
		ItemPointerData place = place_of(key);

		PredicateLockTID(store, &place, snapshot, InvalidTransactionId);
	}
}

void
wide_predicate_lock_range(Relation store, const LsmRange *range, Snapshot snapshot)
{
	if (range->partition.len > 0)
		PredicateLockPage(store, page_of(range->partition), snapshot);
	else
		PredicateLockRelation(store, snapshot);
}

void
wide_check_predicate_locks(Relation store, const LsmRecord *record)
{
	if (IsolationIsSerializable())
	{
		ItemPointerData place = place_of(record);

		CheckForSerializableConflictIn(store, &place, page_of(record->key));
	}
}
