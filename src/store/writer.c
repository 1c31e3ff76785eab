/*
 * writer.c
 *	  Inserting, updating and deleting one row at a time.
 *
 * A write that depends on the old row locks the key, reads the newest version,
 * and appends the merged one.  A partition's statics are locked before its rows.
 */
#include "postgres.h"

#include "access/xact.h"
#include "pgstat.h"
#include "storage/lmgr.h"

#include "src/store/clock.h"
#include "src/store/maintain.h"
#include "src/store/revisit.h"
#include "src/store/writer_state.h"

/* One key's part in a write.  Either record may be NULL. */
typedef struct Change
{
	const LsmRecord *before;
	LsmRecord *after;
} Change;

WideWriter *
wide_writer_begin(Relation rel, Snapshot snapshot, CommandId cid, const WideWriteOptions *options,
				  const WideWriteHooks *hooks)
{
	wide_check_clock_for_write();
	wide_drain_before(cid);

	WideWriter *writer = palloc0(sizeof(WideWriter));
	const WideTable *table = wide_table(rel);
	TimestampTz now = wide_now();

	writer->rel = rel;
	writer->table = table;
	if (options != NULL)
		writer->options = *options;
	if (hooks != NULL)
		writer->hooks = *hooks;
	options = &writer->options;
	writer->stamp = (WideStamp){
		.cid = cid,
		.time = options->has_time ? options->time : now,
		.dated = options->has_time,
		.expiry = wide_expiry(now, options->has_ttl ? options->ttl : table->default_ttl),
		.now = now};
	writer->context = CurrentMemoryContext;
	writer->row_context =
		AllocSetContextCreate(CurrentMemoryContext, "wide written row", ALLOCSET_DEFAULT_SIZES);
	writer->owner = CurrentResourceOwner;
	writer->cells = palloc(2 * (table->natts + 1) * sizeof(LsmCell));
	initStringInfo(&writer->key);
	wide_access_begin(&writer->access, rel, snapshot);
	return writer;
}

void
wide_writer_end(WideWriter *writer)
{
	wide_pending_drain(writer);
	if (writer->wrote_expiring)
		wide_announce_expiry(writer->access.store);
	wide_request_maintenance(writer->rel, writer->access.store);
	if (writer->slot != NULL)
		ExecDropSingleTupleTableSlot(writer->slot);
	wide_access_end(&writer->access);
}

/* Starts the work on one row, and returns the memory context to go back to. */
static MemoryContext
enter_row(WideWriter *writer)
{
	if (unlikely(writer->stamp.xid == 0))
		wide_pending_join_transaction(writer);
	if (!writer->row_context->isReset)
		MemoryContextReset(writer->row_context);
	return MemoryContextSwitchTo(writer->row_context);
}

static bool
merges_attributes(const WideWriter *writer)
{
	return writer->options.merge_attributes &&
		   writer->table->attributes_column != InvalidAttrNumber;
}

static void
use_columns(WideWriter *writer, const Bitmapset *attnums, bool marker)
{
	const WideTable *table = writer->table;

	writer->row_list.marker = marker;
	if (writer->has_lists && bms_equal(attnums, writer->listed))
		return;

	MemoryContext caller = MemoryContextSwitchTo(writer->context);

	if (writer->has_lists)
	{
		bms_free(writer->listed);
		pfree(writer->row_list.columns);
		pfree(writer->static_list.columns);
	}
	writer->listed = bms_copy(attnums);
	writer->row_list = wide_cell_list(table, attnums, false, marker);
	writer->static_list = wide_cell_list(table, attnums, true, false);
	writer->has_lists = true;
	MemoryContextSwitchTo(caller);

	writer->whole = marker && !writer->stamp.dated && !merges_attributes(writer);
	for (int i = 0; i < table->natts; i++)
	{
		const WideColumn *column = &table->columns[i];

		if (!column->dropped && column->key_index < 0 && !bms_is_member(i + 1, attnums) &&
			(!column->is_static || writer->static_list.ncolumns > 0))
			writer->whole = false;
	}
}

/* The statics that a slot sets, in *record; NULL if it sets none. */
static LsmRecord *
form_statics(WideWriter *writer, WideKey key, const TupleTableSlot *slot, const WideStamp *stamp,
			 LsmRecord *record)
{
	if (writer->static_list.ncolumns == 0)
		return NULL;
	wide_form_record(writer->table, wide_bare_key(key), slot, &writer->static_list, stamp,
					 writer->cells + writer->table->natts + 1, record);
	return record;
}

static LsmRecord
lock_record(const WideWriter *writer, WideKey key)
{
	return (LsmRecord){.key = key.bytes,
					   .partition_len = key.partition_len,
					   .kind = LSM_LOCK,
					   .xid = writer->stamp.xid,
					   .cid = writer->stamp.cid,
					   .expiry = LSM_NEVER};
}

static LsmVerdict
append(WideWriter *writer, const LsmRecord *record, const LsmGuard *guard)
{
	WideStore *store = writer->access.store;
	LsmGuard none = {.view = &writer->access.snapshot.view};
	LsmVerdict verdict;
	int written;

	wide_store_check(store,
					 lsm_write(store->db, record, 1, guard ? guard : &none, &written, &verdict));
	return verdict;
}

static const LsmRecord *
lock_and_read(WideWriter *writer, WideKey key)
{
	LsmRecord lock = lock_record(writer, key);

	wide_hold_key(&writer->access, &lock, false);
	return wide_copy_newest_version(&writer->access, key);
}

void
wide_writer_wrote(WideWriter *writer, const LsmRecord *before, const LsmRecord *after)
{
	Relation store = writer->access.store->rel;

	pgstat_count_heap_insert(store, 1);
	wide_check_predicate_locks(store, after);
	if (writer->hooks.changed != NULL)
		writer->hooks.changed(writer->hooks.arg, before, after);
}

/* The key is held. */
static void
apply(WideWriter *writer, Change change)
{
	if (change.after == NULL)
		return;
	append(writer, change.after, NULL);
	writer->wrote_expiring |=
		change.after->expiry != LSM_NEVER || writer->stamp.expiry != LSM_NEVER;
	wide_writer_wrote(writer, change.before, change.after);
	wide_request_maintenance(writer->rel, writer->access.store);
}

static Change
merge(WideWriter *writer, const LsmRecord *before, const LsmRecord *fresh)
{
	Change change = {before, wide_merge_records(writer->table, before, fresh, writer->stamp.now)};

	wide_finish_record(writer->rel, writer->table, change.after);
	return change;
}

static Change
lock_and_merge(WideWriter *writer, const LsmRecord *fresh)
{
	if (fresh == NULL)
		return (Change){NULL, NULL};

	const LsmRecord *before = lock_and_read(writer, wide_record_key(fresh));

	if (merges_attributes(writer) && wide_record_is_live(before, writer->stamp.now))
		fresh = wide_merge_attributes(writer->table, before, fresh);
	return merge(writer, before, fresh);
}

/* Takes the generated columns that the hook has computed into the row. */
static void
store_generated(WideWriter *writer, const TupleTableSlot *slot, LsmRecord *row)
{
	TupleDesc descriptor = RelationGetDescr(writer->rel);

	if (descriptor->constr == NULL || !descriptor->constr->has_generated_stored)
		return;
	for (int i = 0; i < descriptor->natts; i++)
	{
		const LsmCell *old = wide_record_cell(row, i + 1);

		if (old == NULL || TupleDescAttr(descriptor, i)->attgenerated != ATTRIBUTE_GENERATED_STORED)
			continue;

		LsmCell cell = *old;

		cell.kind = LSM_CELL_NULL;
		if (!slot->tts_isnull[i])
			wide_cell_set(&cell, &writer->table->columns[i].type, slot->tts_values[i]);
		wide_set_cell(row, cell);
	}
	*row = *lsm_record_copy(wide_arena(CurrentMemoryContext), row);
	wide_finish_record(writer->rel, writer->table, row);
}

/* Puts the merged row in the slot, which owns it from then on, and has it checked. */
static void
complete(WideWriter *writer, LsmRecord *row, const LsmRecord *statics, TupleTableSlot *slot)
{
	if (row->kind != LSM_PUT)
		return;
	if (statics == NULL && writer->table->has_statics)
		statics = wide_copy_newest_version(&writer->access, wide_bare_key(wide_record_key(row)));
	if (!wide_record_is_live(statics, writer->stamp.now))
		statics = NULL;

	wide_record_to_slot(writer->table, row, statics, slot);
	ExecMaterializeSlot(slot);
	if (writer->hooks.complete != NULL)
	{
		writer->hooks.complete(writer->hooks.arg, slot);
		slot_getallattrs(slot);
		store_generated(writer, slot, row);
	}
}

/* A copy that does not point into the slot, which is about to be overwritten. */
static LsmRecord *
detach(const LsmRecord *record)
{
	return record != NULL ? lsm_record_copy(wide_arena(CurrentMemoryContext), record) : NULL;
}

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
	LsmRecord lock = lock_record(writer, key);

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
		else if (append(writer, &lock, &guard) == LSM_WRITTEN)
			return true;
	}
}

static bool
insert_now(WideWriter *writer, const LsmRecord *row, const LsmRecord *statics, bool if_new,
		   TupleTableSlot *slot)
{
	wide_pending_make_way(writer);

	Change static_change = lock_and_merge(writer, detach(statics));

	if (if_new && !lock_if_free(writer, wide_record_key(row != NULL ? row : statics)))
		return false;

	Change row_change = lock_and_merge(writer, detach(row));

	if (row != NULL)
		complete(writer, row_change.after, static_change.after, slot);
	apply(writer, static_change);
	apply(writer, row_change);
	return true;
}

static void
defer(WideWriter *writer, LsmRecord *record)
{
	if (record == NULL)
		return;
	wide_finish_record(writer->rel, writer->table, record);
	wide_pending_add(writer, writer->whole ? WIDE_PENDING_WHOLE : WIDE_PENDING_PARTIAL, record);
}

bool
wide_writer_insert(WideWriter *writer, TupleTableSlot *slot, const Bitmapset *listed,
				   WideInsertMode mode)
{
	const WideTable *table = writer->table;
	bool statics_only = writer->options.statics_only;
	MemoryContext caller = enter_row(writer);
	LsmRecord row_space;
	LsmRecord static_space;
	bool inserted = true;

	slot_getallattrs(slot);
	use_columns(writer, listed, !writer->options.no_marker);

	WideKey key =
		wide_row_key_prefix(writer->rel, table, statics_only ? table->npartition : table->nkeys,
							slot->tts_values, slot->tts_isnull, &writer->key);
	LsmRecord *statics = form_statics(writer, key, slot, &writer->stamp, &static_space);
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

/* Without a TTL of its own, an UPDATE gives the cells that it sets their record's. */
static WideStamp
stamp_for_update(const WideWriter *writer, const LsmRecord *old)
{
	WideStamp stamp = writer->stamp;

	if (!writer->options.has_ttl && wide_record_is_live(old, stamp.now))
		stamp.expiry = wide_record_lifetime(writer->table, old);
	return stamp;
}

/* Nulling the cells that a row lived by must not end it: the marker takes over. */
static void
keep_alive(WideWriter *writer, LsmRecord *row, const WideStamp *stamp)
{
	int64 lifetime = wide_record_lifetime(writer->table, row);
	const LsmCell *old = wide_record_cell(row, WIDE_CELL_MARKER);
	LsmCell marker = {.kind = LSM_CELL_NULL, .dated = stamp->dated, .time = stamp->time};

	if (writer->options.has_ttl ? lifetime > stamp->now : lifetime >= stamp->expiry)
		return;
	if (old != NULL)
		marker = *old;
	marker.expiry = stamp->expiry;
	wide_set_cell(row, marker);
	wide_finish_record(writer->rel, writer->table, row);
}

static Change
update_statics(WideWriter *writer, WideKey key, const TupleTableSlot *slot)
{
	if (writer->static_list.ncolumns == 0)
		return (Change){NULL, NULL};

	const LsmRecord *old = lock_and_read(writer, wide_bare_key(key));
	WideStamp stamp = stamp_for_update(writer, old);
	LsmRecord fresh;

	return merge(writer, old, detach(form_statics(writer, key, slot, &stamp, &fresh)));
}

/* Whether this command may change a row that it holds: not if it already has. */
static bool
is_untouched(const WideWriter *writer, const LsmRecord *newest)
{
	if (newest == NULL || !wide_is_own_xid(newest->xid) || newest->cid < writer->stamp.cid)
		return true;
	if (newest->cid > writer->stamp.cid)
		wide_report_triggered_change();
	return false;
}

/* The row's tombstone is written at once, and the row when all that move have left. */
static void
move(WideWriter *writer, Change change)
{
	LsmRecord *tombstone =
		wide_delete_cells(writer->table, wide_record_key(change.before), NULL, &writer->stamp);

	wide_set_cell(tombstone, wide_moved_cell(wide_record_key(change.after)));
	wide_finish_record(writer->rel, writer->table, tombstone);
	apply(writer, (Change){change.before, tombstone});
	wide_pending_add(writer, WIDE_PENDING_MOVED, change.after);
}

static bool
update(WideWriter *writer, WideKey key, TupleTableSlot *slot)
{
	const LsmRecord *old = wide_copy_newest_version(&writer->access, key);

	if (!is_untouched(writer, old) || !wide_record_is_live(old, writer->stamp.now))
		return false;

	WideKey target =
		wide_row_key(writer->rel, writer->table, slot->tts_values, slot->tts_isnull, &writer->key);
	WideStamp stamp = stamp_for_update(writer, old);
	Change statics = update_statics(writer, target, slot);
	LsmRecord fresh;

	wide_form_record(writer->table, target, slot, &writer->row_list, &stamp, writer->cells, &fresh);

	Change row = merge(writer, old, detach(&fresh));

	keep_alive(writer, row.after, &stamp);
	complete(writer, row.after, statics.after, slot);
	apply(writer, statics);
	if (target.bytes.len == old->key.len &&
		memcmp(target.bytes.data, old->key.data, old->key.len) == 0)
		apply(writer, row);
	else
		move(writer, row);
	return true;
}

bool
wide_writer_update(WideWriter *writer, WideKey key, TupleTableSlot *slot, const Bitmapset *assigned)
{
	wide_pending_make_way(writer);

	MemoryContext caller = enter_row(writer);

	slot_getallattrs(slot);
	use_columns(writer, assigned, false);

	bool updated = update(writer, key, slot);

	MemoryContextSwitchTo(caller);
	return updated;
}

bool
wide_writer_delete(WideWriter *writer, WideKey key)
{
	wide_pending_make_way(writer);

	MemoryContext caller = enter_row(writer);
	Change change = {lock_and_read(writer, key), NULL};
	int64 now = writer->stamp.now;

	if (wide_is_statics(writer->table, key) || is_untouched(writer, change.before))
	{
		change.after = wide_delete_cells(writer->table, key, change.before, &writer->stamp);
		wide_finish_record(writer->rel, writer->table, change.after);
		apply(writer, change);
	}
	MemoryContextSwitchTo(caller);
	return change.after != NULL && wide_record_is_live(change.before, now) &&
		   !wide_record_is_live(change.after, now);
}

const LsmRecord *
wide_writer_lock(WideWriter *writer, WideKey key)
{
	wide_pending_make_way(writer);

	MemoryContext caller = enter_row(writer);
	const LsmRecord *newest = lock_and_read(writer, key);

	MemoryContextSwitchTo(caller);
	return newest;
}

void
wide_writer_put(WideWriter *writer, const LsmRecord *record)
{
	LsmRecord stamped = *record;

	if (unlikely(writer->stamp.xid == 0))
		wide_pending_join_transaction(writer);
	stamped.xid = writer->stamp.xid;
	stamped.cid = writer->stamp.cid;

	/* Two parts of one statement may put the same key, and the later must stay so. */
	if (writer->pending.batch == NULL)
		wide_pending_make_way(writer);
	wide_pending_add(writer, WIDE_PENDING_RAW, &stamped);
}

LsmVerdict
wide_writer_try_put(WideWriter *writer, const LsmRecord *record)
{
	wide_pending_make_way(writer);

	MemoryContext caller = enter_row(writer);
	LsmGuard guard = {.view = &writer->access.snapshot.view, .unchanged = true, .nowait = true};
	LsmRecord stamped = *record;

	stamped.xid = writer->stamp.xid;
	stamped.cid = writer->stamp.cid;

	LsmVerdict verdict = append(writer, &stamped, &guard);

	if (verdict == LSM_WRITTEN)
	{
		writer->wrote_expiring |= record->expiry != LSM_NEVER;
		wide_writer_wrote(writer, NULL, &stamped);
		wide_request_maintenance(writer->rel, writer->access.store);
	}
	MemoryContextSwitchTo(caller);
	return verdict;
}

void
wide_report_duplicate_key(Relation rel)
{
	ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
			errmsg("duplicate key value in wide table \"%s\"", RelationGetRelationName(rel)),
			errdetail("The UPDATE would move a row to the key of another."), errtable(rel));
}

void
wide_writer_resolve(WideWriter *writer, WidePendingKind kind, const LsmRecord *record)
{
	WideKey key = wide_record_key(record);
	Change change;

	if (kind == WIDE_PENDING_RAW || kind == WIDE_PENDING_MOVED)
	{
		LsmRecord lock = lock_record(writer, key);

		append(writer, &lock, NULL);
		change = (Change){wide_copy_newest_version(&writer->access, key), detach(record)};
		if (kind == WIDE_PENDING_MOVED && wide_record_is_live(change.before, writer->stamp.now))
			wide_report_duplicate_key(writer->rel);
		apply(writer, change);
		return;
	}

	change = lock_and_merge(writer, record);
	if (writer->hooks.complete != NULL && !wide_is_statics(writer->table, key))
	{
		if (writer->slot == NULL)
		{
			MemoryContext caller = MemoryContextSwitchTo(writer->context);

			writer->slot = MakeSingleTupleTableSlot(
				CreateTupleDescCopy(RelationGetDescr(writer->rel)), &TTSOpsVirtual);
			MemoryContextSwitchTo(caller);
		}
		complete(writer, change.after, NULL, writer->slot);
	}
	apply(writer, change);
}
