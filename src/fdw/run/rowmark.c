/*
 * rowmark.c
 *	  SELECT ... FOR UPDATE and FOR SHARE.
 *
 * Rows are locked late, after joins and sorts, so that LIMIT 1 locks one.  The
 * executor then names a row by a ctid, which has no room for a key.  So the scan
 * appends each key to a spool, and the ctid is its offset there.  The spool's
 * tail is in memory, and whatever outgrows work_mem is in a temporary file.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "storage/buffile.h"

#include "src/compat.h"
#include "src/fdw/run/rowmark.h"
#include "src/row/rowlock.h"

/* An offset number is from 1 to this, and a block number takes the rest. */
#define IDS_PER_BLOCK 2048

typedef struct KeyHeader
{
	uint32 len;
	uint32 partition_len;
} KeyHeader;

struct WideRowIds
{
	MemoryContext context;
	WideLocker *locker;
	BufFile *file;
	uint64 spilled; /* bytes in the file */
	StringInfoData tail;
	StringInfoData key; /* read back from the file */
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
wide_row_ids_begin(EState *estate, Index rti)
{
	ExecRowMark *mark = ExecFindRowMark(estate, rti, false);
	WideRowIds *ids = palloc0(sizeof(WideRowIds));

	ids->context = CurrentMemoryContext;
	ids->locker = wide_locker_begin(mark->relation, estate->es_snapshot, estate->es_output_cid);
	initStringInfo(&ids->tail);
	initStringInfo(&ids->key);
	mark->ermExtra = ids;
	return ids;
}

void
wide_row_ids_end(WideRowIds *ids)
{
	wide_locker_end(ids->locker);
	if (ids->file != NULL)
		BufFileClose(ids->file);
}

static void
seek_file(WideRowIds *ids, uint64 offset)
{
	if (BufFileSeek(ids->file, 0, (off_t) offset, SEEK_SET) != 0)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not seek in the temporary file of row keys: %m"));
}

static void
spill(WideRowIds *ids)
{
	MemoryContext caller = MemoryContextSwitchTo(ids->context);

	if (ids->file == NULL)
		ids->file = BufFileCreateTemp(false);
	seek_file(ids, ids->spilled);
	BufFileWrite(ids->file, ids->tail.data, ids->tail.len);
	ids->spilled += ids->tail.len;
	resetStringInfo(&ids->tail);
	MemoryContextSwitchTo(caller);
}

void
wide_row_id(WideRowIds *ids, WideKey key, ItemPointer id)
{
	KeyHeader header = {key.bytes.len, key.partition_len};
	uint64 offset = ids->spilled + ids->tail.len;

	if ((Size) ids->tail.len >= Min((Size) work_mem * 1024, MaxAllocSize / 2))
		spill(ids);
	appendBinaryStringInfo(&ids->tail, (const char *) &header, sizeof(header));
	appendBinaryStringInfo(&ids->tail, (const char *) key.bytes.data, (int) key.bytes.len);
	ItemPointerSet(id, offset / IDS_PER_BLOCK, offset % IDS_PER_BLOCK + 1);
}

static WideKey
find_key(WideRowIds *ids, ItemPointer id)
{
	uint64 offset =
		(uint64) ItemPointerGetBlockNumber(id) * IDS_PER_BLOCK + ItemPointerGetOffsetNumber(id) - 1;
	KeyHeader header;
	const char *bytes;

	if (offset >= ids->spilled)
	{
		const char *entry = ids->tail.data + (offset - ids->spilled);

		memcpy(&header, entry, sizeof(header));
		bytes = entry + sizeof(header);
	}
	else
	{
		seek_file(ids, offset);
		BufFileReadExact(ids->file, &header, sizeof(header));
		enlargeStringInfo(&ids->key, (int) header.len);
		BufFileReadExact(ids->file, ids->key.data, header.len);
		bytes = ids->key.data;
	}
	return (WideKey){{(const uint8 *) bytes, header.len}, header.partition_len};
}

/* The row is always fetched: a change to any other row of a join rechecks this one too. */
void
wide_refetch_row(EState *estate, ExecRowMark *mark, Datum id, TupleTableSlot *slot, bool *updated)
{
	WideRowIds *ids = mark->ermExtra;
	ItemPointer pointer = (ItemPointer) DatumGetPointer(id);
	WideLockResult result = wide_lock_row(ids->locker, find_key(ids, pointer),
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
