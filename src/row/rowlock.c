/*
 * rowlock.c
 *	  Locking a row, and finding what has become of it since a snapshot.
 *
 * A row is not its key.  It may have been deleted and its key used again, or
 * have moved to another key.  So where the key has changed, its versions are
 * walked back to the one that was seen, and the first tombstone after that one
 * tells the row's fate.
 */
#include "postgres.h"

#include "access/xact.h"

#include "src/host/maintain.h"
#include "src/row/keylock.h"
#include "src/row/rowlock.h"
#include "src/row/writer.h"

struct WideLocker
{
	Relation rel;
	const WideTable *table;
	WideKeyAccess access;
	CommandId cid;
	bool with_statics;
	MemoryContext row_context;

	/* The last statics that were locked: by whom, and as what they were found. */
	StringInfoData statics_key;
	LsmXid statics_holder;
	WideHold statics_hold;
};

/* One call of wide_lock_row(). */
typedef struct Request
{
	WideLocker *locker;
	LsmKind kind;
	LockWaitPolicy policy;
	bool changed;
	const LsmRecord *move; /* the tombstone that led to the present key */
} Request;

/* The last row that was locked and found to have changed. */
static struct
{
	FullTransactionId xid;
	CommandId cid;
	Oid relid;
	StringInfoData key;
} refetched;

WideLocker *
wide_locker_begin(Relation rel, Snapshot snapshot, CommandId cid)
{
	WideLocker *locker = palloc0(sizeof(WideLocker));

	locker->rel = rel;
	locker->table = wide_table(rel);
	locker->cid = cid;
	locker->row_context =
		AllocSetContextCreate(CurrentMemoryContext, "wide locked row", ALLOCSET_DEFAULT_SIZES);
	wide_access_begin(&locker->access, rel, snapshot);
	return locker;
}

void
wide_locker_include_statics(WideLocker *locker)
{
	locker->with_statics = locker->table->has_statics;
}

void
wide_locker_end(WideLocker *locker)
{
	wide_access_end(&locker->access);
}

static WideHold
hold(const Request *request, WideKey key)
{
	WideLocker *locker = request->locker;
	LsmRecord lock = wide_lock_of(key, request->kind, wide_current_xid(), locker->cid);
	WideHold result = wide_hold_key(&locker->access, &lock, request->policy != LockWaitBlock);

	if (result == WIDE_HOLD_BUSY && request->policy == LockWaitError)
		ereport(ERROR, errcode(ERRCODE_LOCK_NOT_AVAILABLE),
				errmsg("could not obtain lock on row in relation \"%s\"",
					   RelationGetRelationName(locker->rel)));
	return result;
}

/* A statement locks all its rows in one mode, and its own writes are no change to it. */
static WideHold
hold_statics(const Request *request, WideKey key)
{
	WideLocker *locker = request->locker;

	if (locker->statics_holder == wide_current_xid() && wide_is_noted(&locker->statics_key, key))
		return locker->statics_hold;

	locker->statics_holder = LSM_FROZEN;
	locker->statics_hold = hold(request, wide_bare_key(key));
	wide_note_partition(&locker->statics_key, key, locker->access.context);
	if (locker->statics_hold != WIDE_HOLD_BUSY)
		locker->statics_holder = wide_current_xid();
	return locker->statics_hold;
}

/* Whether this is the version of the key by which the row is known so far. */
static bool
is_known(const Request *request, const LsmRecord *version)
{
	const WideVisibility *snapshot = &request->locker->access.snapshot;

	if (version->xid == LSM_FROZEN)
		return true;
	if (request->move != NULL)
		return version->xid == request->move->xid && version->cid == request->move->cid;
	if (wide_is_own_xid(version->xid))
		return version->cid < snapshot->snapshot->curcid;
	return snapshot->view.sees(&snapshot->view, version->xid, version->cid);
}

/* The tombstone that took the row from a key that is held, or else its newest version. */
static const LsmRecord *
find_fate(const Request *request, WideKey key)
{
	WideKeyAccess *access = &request->locker->access;
	const LsmRecord *fate = wide_copy_newest_version(access, key);

	for (const LsmRecord *version = fate; version != NULL && !is_known(request, version);
		 version = wide_older_version(access))
		if (version->kind == LSM_DELETE)
			fate = wide_copy_record(version);
	return fate;
}

/* Locks the row wherever it now is.  False if it is gone; else *row is set if it was read. */
static bool
chase(Request *request, WideKey key, bool fetch, const LsmRecord **row)
{
	WideLocker *locker = request->locker;

	for (;;)
	{
		WideHold statics = locker->with_statics ? hold_statics(request, key) : WIDE_HOLD_SAME;
		WideHold result = statics == WIDE_HOLD_BUSY ? statics : hold(request, key);

		if (result == WIDE_HOLD_BUSY)
			return false;
		request->changed |= statics == WIDE_HOLD_CHANGED || result == WIDE_HOLD_CHANGED;
		if (!request->changed && !fetch)
			return true;

		*row = find_fate(request, key);
		if (*row == NULL)
			return false;
		if (wide_is_own_xid((*row)->xid) && (*row)->cid >= locker->cid)
		{
			if ((*row)->cid > locker->cid && !fetch)
				wide_report_triggered_change();
			return false;
		}
		if ((*row)->kind == LSM_PUT)
			return wide_record_is_live(*row, locker->access.latest.view.now);

		const LsmCell *moved = wide_record_cell(*row, WIDE_CELL_MOVED);

		if (moved == NULL || !wide_moved_key(moved, &key))
			return false;
		request->move = *row;
	}
}

/* As the row's own columns do, the statics exclude this command's writes. */
static const LsmRecord *
fetch_statics(WideLocker *locker, WideKey key)
{
	WideKeyAccess *access = &locker->access;

	if (!locker->table->has_statics)
		return NULL;
	access->latest.own_before = locker->cid;

	const LsmRecord *statics = wide_copy_newest_version(access, wide_bare_key(key));

	access->latest.own_before = InvalidCommandId;
	return wide_record_is_live(statics, access->latest.view.now) ? statics : NULL;
}

static void
note_refetched(const WideLocker *locker, const LsmRecord *row)
{
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

	if (refetched.key.data == NULL)
		initStringInfo(&refetched.key);
	MemoryContextSwitchTo(caller);
	resetStringInfo(&refetched.key);
	appendBinaryStringInfo(&refetched.key, (const char *) row->key.data, (int) row->key.len);
	refetched.xid = GetTopFullTransactionId();
	refetched.cid = locker->cid;
	refetched.relid = RelationGetRelid(locker->rel);
}

/* No whole key is a prefix of another. */
bool
wide_was_refetched(Relation rel, WideKey key, CommandId cid)
{
	return refetched.relid == RelationGetRelid(rel) && refetched.cid == cid &&
		   FullTransactionIdEquals(refetched.xid, GetTopFullTransactionIdIfAny()) &&
		   key.bytes.len <= (Size) refetched.key.len &&
		   memcmp(key.bytes.data, refetched.key.data, key.bytes.len) == 0;
}

WideLockResult
wide_lock_row(WideLocker *locker, WideKey key, LockTupleMode mode, LockWaitPolicy policy,
			  bool fetch, TupleTableSlot *slot)
{
	Request request = {.locker = locker,
					   .kind = mode >= LockTupleNoKeyExclusive ? LSM_LOCK : LSM_SHARE,
					   .policy = policy};
	const LsmRecord *row = NULL;

	wide_drain_before(locker->cid);
	MemoryContextReset(locker->row_context);

	MemoryContext caller = MemoryContextSwitchTo(locker->row_context);
	bool found = chase(&request, key, fetch, &row);

	if (found && row != NULL)
		wide_record_to_slot(locker->table, row, fetch_statics(locker, wide_record_key(row)), slot);
	if (found && request.changed)
		note_refetched(locker, row);
	wide_request_maintenance(locker->rel, locker->access.store);
	MemoryContextSwitchTo(caller);

	if (!found)
		return WIDE_LOCK_GONE;
	return request.changed ? WIDE_LOCK_UPDATED : WIDE_LOCK_SAME;
}
