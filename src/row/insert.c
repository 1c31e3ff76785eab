/*
 * insert.c
 *	  Inserting a row: at once, only if its key is free, or later with others.
 */
#include "postgres.h"

#include "access/xact.h"
#include "storage/lmgr.h"

#include "src/row/writer_state.h"

/* The view of a guard that accepts one committed transaction beyond a snapshot. */
typedef struct SeenView
{
	LsmView view;
	const LsmView *snapshot;
	LsmXid seen;
} SeenView;

static bool
seen_view_sees(const LsmView *view, LsmXid xid, uint32_t cid)
{
	const SeenView *self = (const SeenView *) view;

	return xid == self->seen || self->snapshot->sees(self->snapshot, xid, cid);
}

/* Locks a key only if it has no row, as of when any writer of it has ended. */
static bool
lock_if_free(WideWriter *writer, WideKey key)
{
	WideKeyAccess *access = &writer->access;
	const LsmView *snapshot = &access->snapshot.view;
	LsmRecord lock = wide_lock_record(writer, key);

	for (;;)
	{
		access->latest.passed_over = LSM_FROZEN;

		const LsmRecord *newest = wide_newest_version(access, key);
		SeenView seen = {*snapshot, snapshot, newest != NULL ? newest->xid : LSM_FROZEN};
		LsmGuard guard = {.view = &seen.view, .unchanged = true};

		seen.view.sees = seen_view_sees;
		if (access->latest.passed_over != LSM_FROZEN)
			XactLockTableWait((TransactionId) access->latest.passed_over, NULL, NULL, XLTW_None);
		else if (wide_record_is_live(newest, writer->stamp.now))
		{
			if (IsolationUsesXactSnapshot() && newest->xid != LSM_FROZEN &&
				!snapshot->sees(snapshot, newest->xid, newest->cid))
				wide_report_concurrent_update();
			wide_predicate_lock_row(access->store->rel, &lock, access->snapshot.snapshot);
			return false;
		}
		else if (wide_append(writer, &lock, &guard) == LSM_WRITTEN)
			return true;
	}
}

/* A claim that succeeds is stored.  So the clock's overrides, and a dated one that loses fails. */
static bool
insert_now(WideWriter *writer, const LsmRecord *row, const LsmRecord *statics, bool if_new,
		   TupleTableSlot *slot)
{
	bool unique = writer->table->strict && !if_new && row != NULL;
	bool overrides = writer->options.overrides || ((if_new || unique) && !writer->stamp.dated);

	wide_pending_make_way(writer);

	WideVersions static_change = wide_lock_and_merge(writer, wide_copy_record(statics), overrides);

	if (row != NULL)
		wide_lock_statics_first(writer, wide_record_key(row));
	if (unique)
		wide_lock_free_key(writer, wide_record_key(row));
	if (if_new && !lock_if_free(writer, wide_record_key(row != NULL ? row : statics)))
		return false;

	WideVersions row_change = wide_lock_and_merge(writer, wide_copy_record(row), overrides);

	if (row != NULL && if_new && row_change.after->kind != LSM_PUT)
		return false;
	if (row != NULL)
		wide_complete_change(writer, row_change, static_change, slot);
	wide_apply_change(writer, static_change);
	wide_apply_change(writer, row_change);
	return true;
}

static void
defer(WideWriter *writer, LsmRecord *record)
{
	if (record == NULL)
		return;
	wide_finish_record(writer->rel, writer->table, record);
	wide_pending_add(writer,
					 writer->table->strict ? WIDE_PENDING_NEW
					 : writer->whole	   ? WIDE_PENDING_WHOLE
										   : WIDE_PENDING_PARTIAL,
					 record);
}

bool
wide_writer_insert(WideWriter *writer, TupleTableSlot *slot, const Bitmapset *listed,
				   WideInsertMode mode)
{
	const WideTable *table = writer->table;
	bool statics_only = writer->options.statics_only;
	MemoryContext caller = wide_writer_enter_row(writer);
	LsmRecord row_space;
	LsmRecord static_space;
	bool inserted = true;

	slot_getallattrs(slot);
	wide_writer_use_columns(writer, listed, !writer->options.no_marker);

	WideKey key =
		wide_row_key_prefix(writer->rel, table, statics_only ? table->npartition : table->nkeys,
							slot->tts_values, slot->tts_isnull, &writer->key);
	LsmRecord *statics = wide_writer_form_statics(writer, key, slot, &writer->stamp, &static_space);
	LsmRecord *row = statics_only ? NULL : &row_space;

	if (row != NULL)
		wide_form_record(table, key, slot, &writer->row_list, &writer->stamp, writer->cells, row);

	if (mode == WIDE_INSERT_DEFERRED)
	{
		defer(writer, statics);
		defer(writer, row);
	}
	else if (row != NULL || statics != NULL)
		inserted = insert_now(writer, row, statics, mode == WIDE_INSERT_IF_NEW, slot);
	MemoryContextSwitchTo(caller);
	return inserted;
}
