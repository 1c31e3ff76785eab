/*
 * rowmark.c
 *	  SELECT ... FOR UPDATE and FOR SHARE.
 *
 * Rows are locked late, after joins and sorts, so that LIMIT 1 locks one.  The
 * executor then names a row by a ctid, which has no room for a key.  So the scan
 * appends each key to a spool, and the ctid is its offset there.  A query that
 * reads the ctid itself gets the dearer kind of ctid.c, which serves for both.
 */
#include "postgres.h"

#include "executor/executor.h"

#include "src/compat.h"
#include "src/exec/observer.h"
#include "src/fdw/run/ctid.h"
#include "src/fdw/run/rowmark.h"
#include "src/fdw/run/spool.h"

struct WideRowIds
{
	WideLocker *locker;
	WideSpool *spool; /* NULL if the ctids last */
};

RowMarkType
wide_row_mark_type(RangeTblEntry *rte, LockClauseStrength strength)
{
	switch (strength)
	{
		case LCS_FORKEYSHARE:
			return ROW_MARK_KEYSHARE;
		case LCS_FORSHARE:
			return ROW_MARK_SHARE;
		case LCS_FORNOKEYUPDATE:
			return ROW_MARK_NOKEYEXCLUSIVE;
		case LCS_FORUPDATE:
			return ROW_MARK_EXCLUSIVE;
		case LCS_NONE:
			break;
	}
	return ROW_MARK_COPY;
}

static LockTupleMode
lock_mode(RowMarkType type)
{
	switch (type)
	{
		case ROW_MARK_KEYSHARE:
			return LockTupleKeyShare;
		case ROW_MARK_SHARE:
			return LockTupleShare;
		case ROW_MARK_NOKEYEXCLUSIVE:
			return LockTupleNoKeyExclusive;
		default:
			return LockTupleExclusive;
	}
}

WideRowIds *
wide_row_ids_begin(EState *estate, Index rti, bool lasting)
{
	ExecRowMark *mark = ExecFindRowMark(estate, rti, false);
	WideRowIds *ids = palloc0(sizeof(WideRowIds));

	ids->locker = wide_observed_locker(mark->relation, estate->es_snapshot, estate->es_output_cid);
	ids->spool = lasting ? NULL : wide_spool_begin(CurrentResourceOwner);
	mark->ermExtra = ids;
	return ids;
}

void
wide_row_ids_cover(WideRowIds *ids, const WideTable *table, List *attnums)
{
	foreach_int(attnum, attnums)
		if (table->columns[attnum - 1].is_static)
			wide_locker_include_statics(ids->locker);
}

void
wide_row_ids_end(WideRowIds *ids)
{
	wide_locker_end(ids->locker);
	if (ids->spool != NULL)
		wide_spool_end(ids->spool);
}

void
wide_row_id(WideRowIds *ids, WideKey key, ItemPointer id)
{
	if (ids->spool != NULL)
		wide_number_to_ctid(wide_spool_add(ids->spool, key), id);
}

static WideKey
find_key(const ExecRowMark *mark, ItemPointer id)
{
	const WideRowIds *ids = mark->ermExtra;
	WideKey key;

	if (ids->spool != NULL ? !wide_spool_get(ids->spool, wide_ctid_to_number(id), &key)
						   : !wide_ctid_key(mark->relation, id, &key))
		elog(ERROR, "could not find the key of a row to lock");
	return key;
}

/* The row is always fetched: a change to any other row of a join rechecks this one too. */
void
wide_refetch_row(EState *estate, ExecRowMark *mark, Datum id, TupleTableSlot *slot, bool *updated)
{
	WideRowIds *ids = mark->ermExtra;
	ItemPointer pointer = (ItemPointer) DatumGetPointer(id);
	WideLockResult result = wide_lock_row(ids->locker, find_key(mark, pointer),
										  lock_mode(mark->markType), mark->waitPolicy, true, slot);

	*updated = result == WIDE_LOCK_UPDATED;
	if (result == WIDE_LOCK_GONE)
		ExecClearTuple(slot);
	else
	{
		slot->tts_tid = *pointer;
		slot->tts_tableOid = mark->relid;
	}
}
