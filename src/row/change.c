/*
 * change.c
 *	  The steps of a write that depends on the old row.
 *
 * It locks the key, reads the newest version, and appends the merged one.  A
 * partition's statics are locked before its rows.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "pgstat.h"
#include "utils/acl.h"

#include "src/compat.h"
#include "src/host/maintain.h"
#include "src/row/key_text.h"
#include "src/row/writer_state.h"

LsmRecord
wide_lock_record(const WideWriter *writer, WideKey key)
{
	return wide_lock_of(key, LSM_LOCK, writer->stamp.xid, writer->stamp.cid);
}

LsmVerdict
wide_append(WideWriter *writer, const LsmRecord *record, const LsmGuard *guard)
{
	WideStore *store = writer->access.store;
	LsmGuard none = {.view = &writer->access.snapshot.view};
	LsmVerdict verdict;
	int written;

	record = wide_pad_record(writer->table, record, &writer->padded);
	wide_store_check(store,
					 lsm_write(store->db, record, 1, guard ? guard : &none, &written, &verdict));
	return verdict;
}

void
wide_lock_statics_first(WideWriter *writer, WideKey key)
{
	LsmRecord lock = wide_lock_record(writer, wide_bare_key(key));

	if (writer->hooks.statics_first && !wide_is_statics(writer->table, key))
		wide_hold_key(&writer->access, &lock, false);
}

const LsmRecord *
wide_lock_and_read(WideWriter *writer, WideKey key)
{
	LsmRecord lock = wide_lock_record(writer, key);

	wide_lock_statics_first(writer, key);
	wide_hold_key(&writer->access, &lock, false);
	return wide_copy_newest_version(&writer->access, key);
}

/* A tombstone that was written unread is taken to have met a row. */
static void
count_row(Relation store, bool was_row, bool is_row)
{
	if (!is_row)
		pgstat_count_heap_delete(store);
	else if (was_row)
		pgstat_count_heap_update(store, false, false);
	else
		pgstat_count_heap_insert(store, 1);
}

void
wide_writer_wrote(WideWriter *writer, const LsmRecord *before, const LsmRecord *after)
{
	Relation store = writer->access.store->rel;

	if (!wide_is_statics(writer->table, wide_record_key(after)))
		count_row(store, wide_record_is_live(before, writer->stamp.now), after->kind == LSM_PUT);
	wide_check_predicate_locks(store, after);
	foreach_ptr(WideObserver, observer, writer->hooks.observers)
		observer->changed(observer, before, after);
}

void
wide_apply_change(WideWriter *writer, WideVersions change)
{
	if (change.after == NULL)
		return;

	LsmGuard guard = {.view = &writer->access.snapshot.view,
					  .updates = wide_record_is_live(change.before, writer->stamp.now)};

	wide_append(writer, change.after, &guard);
	writer->wrote_expiring |=
		change.after->expiry != LSM_NEVER || writer->stamp.expiry != LSM_NEVER;
	wide_writer_wrote(writer, change.before, change.after);
	wide_request_maintenance(writer->rel, writer->access.store);
}

static void
note_loss_to(WideWriter *writer, int64 later)
{
	if (!writer->stamp.dated && later > writer->stamp.time)
	{
		writer->nlost++;
		writer->lost_to = Max(writer->lost_to, later);
	}
}

void
wide_note_loss(WideWriter *writer, const LsmRecord *before)
{
	note_loss_to(writer, wide_latest_rival(writer->table, before, NULL, true));
}

WideVersions
wide_merge_change(WideWriter *writer, const LsmRecord *before, const LsmRecord *fresh,
				  bool overrides)
{
	const WideTable *table = writer->table;
	const WideMergeRules *rules = writer->options.rules;
	int64 now = writer->stamp.now;
	int64 lost_to = PG_INT64_MIN;
	LsmRecord *after = overrides ? wide_override_record(table, rules, before, fresh, now)
								 : wide_merge_by_rules(table, rules, before, fresh, now, &lost_to);

	note_loss_to(writer, lost_to);
	wide_finish_record(writer->rel, table, after);
	if (rules != NULL)
		wide_use_features_of(writer->access.store, writer->table, after);
	return (WideVersions){before, after};
}

WideVersions
wide_lock_and_merge(WideWriter *writer, const LsmRecord *fresh, bool overrides)
{
	if (fresh == NULL)
		return (WideVersions){NULL, NULL};

	const LsmRecord *before = wide_lock_and_read(writer, wide_record_key(fresh));

	if (wide_record_is_live(before, writer->stamp.now) &&
		wide_writer_wrote_version(writer, before) &&
		!wide_is_statics(writer->table, wide_record_key(before)))
		writer->nmerged++;
	if (writer->merges_attributes && wide_record_is_live(before, writer->stamp.now))
		fresh = wide_merge_attributes(writer->table, before, fresh);
	return wide_merge_change(writer, before, fresh, overrides);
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

		if (TupleDescAttr(descriptor, i)->attgenerated != ATTRIBUTE_GENERATED_STORED ||
			(old == NULL && slot->tts_isnull[i]))
			continue;

		/* A null may have no cell.  The new one lasts as long as the row, and no longer. */
		LsmCell cell = old != NULL ? *old
								   : (LsmCell){.column = i + 1,
											   .time = row->time,
											   .expiry = wide_record_lifetime(writer->table, row)};

		cell.kind = LSM_CELL_NULL;
		if (!slot->tts_isnull[i])
			wide_cell_set(&cell, &writer->table->columns[i].type, slot->tts_values[i]);
		wide_set_cell(row, cell);
	}
	*row = *wide_copy_record(row);
	wide_finish_record(writer->rel, writer->table, row);
}

void
wide_complete_row(WideWriter *writer, LsmRecord *row, const LsmRecord *statics,
				  TupleTableSlot *slot)
{
	wide_record_to_slot(writer->table, row, statics, slot);
	ExecMaterializeSlot(slot);
	if (writer->hooks.complete != NULL)
	{
		writer->hooks.complete(writer->hooks.arg, slot);
		slot_getallattrs(slot);
		store_generated(writer, slot, row);
	}
}

void
wide_complete_change(WideWriter *writer, WideVersions row, WideVersions statics,
					 TupleTableSlot *slot)
{
	const LsmRecord *beside = statics.after;

	if (row.after->kind != LSM_PUT)
		return;
	if (beside == NULL)
		beside = wide_statics_beside(writer, wide_record_key(row.after), row.before);
	wide_complete_row(writer, row.after,
					  wide_record_is_live(beside, writer->stamp.now) ? beside : NULL, slot);
}

void
wide_report_duplicate_key(Relation rel, WideKey key)
{
	bool may_read =
		pg_class_aclcheck(RelationGetRelid(rel), GetUserId(), ACL_SELECT) == ACLCHECK_OK;
	const char *shown = may_read ? wide_describe_key(rel, key.bytes, wide_table(rel)->nkeys) : NULL;

	ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
			errmsg("duplicate key value in wide table \"%s\"", RelationGetRelationName(rel)),
			shown != NULL ? errdetail("Key %s already exists.", shown) : 0, errtable(rel));
}

static const LsmRecord *
lock_regardless(WideWriter *writer, WideKey key)
{
	LsmRecord lock = wide_lock_record(writer, key);

	wide_append(writer, &lock, NULL);
	return wide_copy_newest_version(&writer->access, key);
}

const LsmRecord *
wide_lock_free_key(WideWriter *writer, WideKey key)
{
	const LsmRecord *newest = lock_regardless(writer, key);

	if (wide_record_is_live(newest, writer->stamp.now))
		wide_report_duplicate_key(writer->rel, key);
	return newest;
}

void
wide_writer_resolve(WideWriter *writer, WidePendingKind kind, const LsmRecord *record)
{
	WideKey key = wide_record_key(record);
	WideRecordRoom room = {.context = CurrentMemoryContext};
	WideVersions change;

	/* This only takes the padding off. */
	record = wide_supply_missing(writer->table, 0, record, &room);
	if (kind == WIDE_PENDING_RAW || kind == WIDE_PENDING_MOVED)
	{
		change = (WideVersions){kind == WIDE_PENDING_MOVED ? wide_lock_free_key(writer, key)
														   : lock_regardless(writer, key),
								wide_copy_record(record)};
		wide_apply_change(writer, change);
		return;
	}

	bool claims = kind == WIDE_PENDING_NEW && !wide_is_statics(writer->table, key);

	if (claims)
		wide_lock_free_key(writer, key);
	change = wide_lock_and_merge(writer, record, claims && !writer->stamp.dated);
	if (writer->hooks.complete != NULL && !wide_is_statics(writer->table, key))
		wide_complete_change(writer, change, (WideVersions){0}, wide_writer_slot(writer));
	wide_apply_change(writer, change);
}
