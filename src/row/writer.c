/*
 * writer.c
 *	  Beginning and ending a writer, and its writes of records that are already formed.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/host/maintain.h"
#include "src/host/revisit.h"
#include "src/row/writer_state.h"
#include "src/types/clock.h"

WideWriter *
wide_writer_begin(Relation rel, Snapshot snapshot, CommandId cid, const WideWriteOptions *options,
				  const WideWriteHooks *hooks)
{
	wide_check_clock_for_write();
	wide_drain_before(cid);

	WideWriter *writer = palloc0(sizeof(WideWriter));
	const WideTable *table = wide_table(rel);
	TimestampTz now = wide_statement_time();

	writer->rel = rel;
	writer->table = table;
	if (options != NULL)
		writer->options = *options;
	if (hooks != NULL)
		writer->hooks = *hooks;
	options = &writer->options;
	writer->merges_attributes =
		options->merge_attributes && table->attributes_column != InvalidAttrNumber;
	writer->stamp = (WideStamp){
		.cid = cid,
		.time = options->has_time ? options->time : now,
		.dated = options->has_time,
		.expiry = wide_expiry(now, options->has_ttl ? options->ttl : table->default_ttl),
		.now = wide_now()};
	writer->lost_to = PG_INT64_MIN;
	writer->context = writer->padded.context = CurrentMemoryContext;
	writer->row_context =
		AllocSetContextCreate(CurrentMemoryContext, "wide written row", ALLOCSET_DEFAULT_SIZES);
	writer->owner = CurrentResourceOwner;
	writer->cells = palloc(2 * (table->natts + 1) * sizeof(LsmCell));
	initStringInfo(&writer->key);
	wide_access_begin(&writer->access, rel, snapshot);
	return writer;
}

static void
warn_of_losses(const WideWriter *writer)
{
	char *time = pstrdup(timestamptz_to_str(writer->lost_to));

	ereport(
		WARNING,
		errmsg("write to wide table \"%s\" lost to a later write time",
			   RelationGetRelationName(writer->rel)),
		errdetail_plural("%llu row keeps what was written with a time as late as %s.",
						 "%llu rows keep what was written with a time as late as %s.",
						 writer->nlost, (unsigned long long) writer->nlost, time),
		writer->options.in_cql
			? errhint("To override it, write USING TIMESTAMP with a later time.")
			: errhint("To override it, run the statement in wide.batch() with writetime => '%s'.",
					  time));
}

void
wide_writer_end(WideWriter *writer)
{
	wide_pending_drain(writer);
	foreach_ptr(WideObserver, observer, writer->hooks.observers)
	{
		if (observer->end != NULL)
			observer->end(observer, writer);
		wide_pending_drain(writer);
	}
	if (writer->nmerged > 0)
		ereport(NOTICE,
				errmsg_plural("%llu row was merged with another of the same key",
							  "%llu rows were merged with others of the same keys", writer->nmerged,
							  (unsigned long long) writer->nmerged),
				errdetail("An INSERT into wide table \"%s\" is an upsert, even among its own rows.",
						  RelationGetRelationName(writer->rel)));
	if (writer->nlost > 0)
		warn_of_losses(writer);
	if (writer->wrote_expiring)
		wide_announce_expiry(writer->access.store);
	wide_request_maintenance(writer->rel, writer->access.store);
	if (writer->slot != NULL)
		ExecDropSingleTupleTableSlot(writer->slot);
	wide_access_end(&writer->access);
}

MemoryContext
wide_writer_enter_row(WideWriter *writer)
{
	if (unlikely(writer->stamp.xid == 0))
		wide_pending_join_transaction(writer);
	if (!writer->row_context->isReset)
		MemoryContextReset(writer->row_context);
	return MemoryContextSwitchTo(writer->row_context);
}

void
wide_writer_use_columns(WideWriter *writer, const Bitmapset *attnums, bool marker)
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

	writer->whole = marker && !writer->merges_attributes;
	for (int i = 0; i < table->natts; i++)
	{
		const WideColumn *column = &table->columns[i];

		if (!column->dropped && column->key_index < 0 && !bms_is_member(i + 1, attnums) &&
			(!column->is_static || writer->static_list.ncolumns > 0))
			writer->whole = false;
	}
}

TupleTableSlot *
wide_writer_slot(WideWriter *writer)
{
	if (writer->slot == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(writer->context);

		writer->slot = MakeSingleTupleTableSlot(CreateTupleDescCopy(RelationGetDescr(writer->rel)),
												&TTSOpsVirtual);
		MemoryContextSwitchTo(caller);
	}
	return writer->slot;
}

LsmRecord *
wide_writer_form_statics(WideWriter *writer, WideKey key, const TupleTableSlot *slot,
						 const WideStamp *stamp, LsmRecord *record)
{
	if (writer->static_list.ncolumns == 0)
		return NULL;
	wide_form_record(writer->table, wide_bare_key(key), slot, &writer->static_list, stamp,
					 writer->cells + writer->table->natts + 1, record);
	return record;
}

const LsmRecord *
wide_writer_lock(WideWriter *writer, WideKey key)
{
	wide_pending_make_way(writer);

	MemoryContext caller = wide_writer_enter_row(writer);
	const LsmRecord *newest = wide_lock_and_read(writer, key);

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

	wide_use_features_of(writer->access.store, writer->table, record);

	/* Two parts of one statement may put the same key, and the later must stay so. */
	if (writer->pending.batch == NULL)
		wide_pending_make_way(writer);
	wide_pending_add(writer, WIDE_PENDING_RAW, &stamped);
}

const LsmRecord *
wide_writer_peek(WideWriter *writer, WideKey key)
{
	wide_pending_make_way(writer);

	MemoryContext caller = wide_writer_enter_row(writer);
	const LsmRecord *newest = wide_copy_newest_version(&writer->access, key);

	MemoryContextSwitchTo(caller);
	return newest;
}

LsmVerdict
wide_writer_try_replace(WideWriter *writer, const LsmRecord *newest, const LsmRecord *record)
{
	MemoryContext caller = MemoryContextSwitchTo(writer->row_context);
	LsmGuard guard = {.view = &writer->access.snapshot.view, .unchanged = true, .nowait = true};
	LsmRecord stamped = *record;

	stamped.xid = writer->stamp.xid;
	stamped.cid = writer->stamp.cid;
	wide_use_features_of(writer->access.store, writer->table, record);

	LsmVerdict verdict = wide_append(writer, &stamped, &guard);

	if (verdict == LSM_WRITTEN)
	{
		writer->wrote_expiring |= record->expiry != LSM_NEVER;
		wide_writer_wrote(writer, newest, &stamped);
		wide_request_maintenance(writer->rel, writer->access.store);
	}
	MemoryContextSwitchTo(caller);
	return verdict;
}

LsmVerdict
wide_writer_try_put(WideWriter *writer, const LsmRecord *record)
{
	wide_pending_make_way(writer);
	MemoryContextSwitchTo(wide_writer_enter_row(writer));
	return writer->hooks.observers != NIL ? LSM_IN_USE
										  : wide_writer_try_replace(writer, NULL, record);
}
