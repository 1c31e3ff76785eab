/*
 * update.c
 *	  Updating, moving and deleting a row.
 */
#include "postgres.h"

#include "src/row/writer_state.h"

/* Without a TTL of its own, an UPDATE gives the cells that it sets their record's. */
static WideStamp
stamp_for_update(const WideWriter *writer, const LsmRecord *old)
{
	WideStamp stamp = writer->stamp;

	if (!writer->options.has_ttl && !writer->options.as_insert &&
		wide_record_is_live(old, stamp.now))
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

/* A version of this command's holds its key, and so needs no lock. */
static const LsmRecord *
hold_statics(WideWriter *writer, WideKey key)
{
	const LsmRecord *newest = NULL;

	if (wide_is_noted(&writer->updated, key))
		newest = wide_copy_newest_version(&writer->access, key);
	else
		wide_note_partition(&writer->updated, key, writer->context);
	return newest != NULL && wide_writer_wrote_version(writer, newest)
			   ? newest
			   : wide_lock_and_read(writer, key);
}

/* An UPDATE sets a partition's statics through each of its rows, mostly to the same. */
static bool
is_repeated(const WideWriter *writer, WideVersions change)
{
	const LsmRecord *before = change.before;
	const LsmRecord *after = change.after;

	if (before == NULL || !wide_writer_wrote_version(writer, before) ||
		before->kind != after->kind || before->time != after->time ||
		before->expiry != after->expiry || before->ncells != after->ncells)
		return false;
	for (const LsmCell *a = before->cells, *b = after->cells; a < before->cells + before->ncells;
		 a++, b++)
		if (a->column != b->column || a->dated != b->dated || a->time != b->time ||
			a->expiry != b->expiry || !wide_same_value(a, b))
			return false;
	return true;
}

static WideVersions
update_statics(WideWriter *writer, WideKey key, const TupleTableSlot *slot)
{
	if (writer->static_list.ncolumns == 0)
		return (WideVersions){NULL, NULL};

	const LsmRecord *old = hold_statics(writer, wide_bare_key(key));
	WideStamp stamp = stamp_for_update(writer, old);
	LsmRecord fresh;

	return wide_merge_change(
		writer, old, wide_copy_record(wide_writer_form_statics(writer, key, slot, &stamp, &fresh)),
		writer->options.overrides);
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
move(WideWriter *writer, WideVersions change)
{
	LsmRecord *tombstone =
		wide_delete_cells(writer->table, wide_record_key(change.before), NULL, &writer->stamp);

	wide_set_cell(tombstone, wide_moved_cell(wide_record_key(change.after)));
	wide_finish_record(writer->rel, writer->table, tombstone);
	wide_apply_change(writer, (WideVersions){change.before, tombstone});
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

	wide_lock_statics_first(writer, target);

	WideVersions statics = update_statics(writer, target, slot);
	LsmRecord fresh;

	wide_form_record(writer->table, target, slot, &writer->row_list, &stamp, writer->cells, &fresh);

	const LsmRecord *assigned = wide_copy_record(&fresh);

	if (writer->merges_attributes)
		assigned = wide_merge_attributes(writer->table, old, assigned);

	WideVersions row = wide_merge_change(writer, old, assigned, writer->options.overrides);

	if (!writer->options.as_insert)
		keep_alive(writer, row.after, &stamp);
	wide_complete_change(writer, row, statics, slot);
	if (!is_repeated(writer, statics))
		wide_apply_change(writer, statics);
	if (target.bytes.len == old->key.len &&
		memcmp(target.bytes.data, old->key.data, old->key.len) == 0)
		wide_apply_change(writer, row);
	else
		move(writer, row);
	return true;
}

bool
wide_writer_update(WideWriter *writer, WideKey key, TupleTableSlot *slot, const Bitmapset *assigned)
{
	wide_pending_make_way(writer);

	MemoryContext caller = wide_writer_enter_row(writer);

	slot_getallattrs(slot);
	wide_writer_use_columns(writer, assigned,
							writer->options.as_insert && !writer->options.no_marker);

	bool updated = update(writer, key, slot);

	MemoryContextSwitchTo(caller);
	return updated;
}

bool
wide_writer_delete(WideWriter *writer, WideKey key)
{
	wide_pending_make_way(writer);

	MemoryContext caller = wide_writer_enter_row(writer);
	WideVersions change = {wide_lock_and_read(writer, key), NULL};
	int64 now = writer->stamp.now;

	if (wide_is_statics(writer->table, key) || is_untouched(writer, change.before))
	{
		WideStamp stamp = writer->stamp;

		if (writer->options.overrides)
			stamp.time =
				Max(stamp.time, wide_latest_rival(writer->table, change.before, NULL, false));
		else if (wide_record_is_live(change.before, now))
			wide_note_loss(writer, change.before);
		change.after = wide_delete_cells(writer->table, key, change.before, &stamp);
		wide_finish_record(writer->rel, writer->table, change.after);
		wide_apply_change(writer, change);
	}
	MemoryContextSwitchTo(caller);
	return change.after != NULL && wide_record_is_live(change.before, now) &&
		   !wide_record_is_live(change.after, now);
}
