/*
 * restore.c
 *	  Inserting into a store, which takes back the records that a scan gave.
 *
 * Immediate views follow, and their own records are passed over.  So a view equals
 * its source whichever of the two a dump has, and in whatever order.  A record may
 * not replace a row, except in a manual view.
 *
 * A subscription comes in here too: its first copy is a dump with a heading, and its
 * changes are messages of records that replace whatever is there.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "replication/logicalworker.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#include "src/am/access.h"
#include "src/am/routines.h"
#include "src/exec/observer.h"
#include "src/line/record.h"
#include "src/line/rules.h"
#include "src/replicate/fit.h"
#include "src/replicate/message.h"
#include "src/replicate/receive.h"
#include "src/row/cells.h"
#include "src/row/writer.h"
#include "src/types/clock.h"
#include "src/view/joined/resume.h"
#include "src/view/keyed/view.h"

typedef struct Restore
{
	WideObserver observer;
	MemoryContext context;
	MemoryContext row_context;
	Relation rel; /* the wide table */
	const WideTable *table;
	WideRecordReader *reader;
	WideRules *rules;
	WideWriter *writer;
	TupleTableSlot *slot;
	bool changes; /* it applies those of a publisher */
	bool headed;  /* a publisher has told of its table */
	WideFit *fit; /* or NULL */

	/* Which COPY it serves, if it outlasts a call. */
	ResourceOwner owner;
	Oid store_relid;
	bool busy;
	MemoryContextCallback on_reset;
} Restore;

/*
 * COPY says when it has ended, so its rows can wait to be loaded in bulk.  An
 * INSERT does not, and writes each row at once; so does a COPY within a COPY.
 */
static Restore *copying = NULL;

static void
refuse_to_replace(WideObserver *observer, const LsmRecord *before, const LsmRecord *after)
{
	Relation rel = ((const Restore *) observer)->rel;

	if (wide_record_is_live(before, wide_now()))
		ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
				errmsg("duplicate key value in wide table \"%s\"", RelationGetRelationName(rel)),
				errdetail("A restored record cannot replace a row."),
				errhint("Truncate the table first."), errtable(rel));
}

/* An error leaves it to go with its (sub)transaction. */
static Restore *
begin_restore(Relation store, CommandId cid, bool changes)
{
	MemoryContext context =
		AllocSetContextCreate(CurTransactionContext, "wide restore", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Restore *restore = palloc0(sizeof(Restore));
	Relation rel = table_open(wide_check_store_writable(store), RowExclusiveLock);
	WideWriteHooks hooks = {
		.observers = changes || wide_table(rel)->is_view ? NIL : list_make1(&restore->observer)};

	restore->observer.changed = refuse_to_replace;
	restore->context = context;
	restore->row_context =
		AllocSetContextCreate(context, "wide restored row", ALLOCSET_DEFAULT_SIZES);
	restore->rel = rel;
	restore->table = wide_table(rel);
	restore->reader = wide_record_reader(rel, changes);
	restore->changes = changes;
	restore->rules = wide_rules_begin(rel);
	restore->writer = wide_observed_writer(rel, GetActiveSnapshot(), cid, NULL, &hooks);
	restore->slot = MakeSingleTupleTableSlot(RelationGetDescr(rel), &TTSOpsVirtual);
	restore->owner = CurrentResourceOwner;
	restore->store_relid = RelationGetRelid(store);
	MemoryContextSwitchTo(caller);
	return restore;
}

static void
end_restore(Restore *restore)
{
	restore->busy = true;
	wide_writer_end(restore->writer);
	wide_rules_end(restore->rules);
	if (restore->fit != NULL)
		wide_fit_end(restore->fit);
	ExecDropSingleTupleTableSlot(restore->slot);
	table_close(restore->rel, NoLock);
	MemoryContextDelete(restore->context);
}

static void
take_heading(Restore *restore, const char *heading)
{
	MemoryContext caller = MemoryContextSwitchTo(restore->context);

	restore->fit = wide_fit_begin(restore->rel, heading, !restore->changes);
	restore->headed = true;
	MemoryContextSwitchTo(caller);
}

static void
restore_line(Restore *restore, const char *line)
{
	LsmRecord *record = wide_record_read(restore->reader, line, restore->slot);

	/* A change may be a tombstone, or a row that lacks values because it was written expired. */
	if (!restore->changes || wide_record_expiry(restore->table, record) > wide_now())
	{
		if (restore->fit != NULL)
			record = wide_fit_record(restore->fit, restore->writer, record, restore->slot);
		record = wide_rules_apply(restore->rules, record, restore->slot);
	}
	wide_finish_record(restore->rel, restore->table, record);
	wide_writer_put(restore->writer, record);
}

static void
restore_record(Restore *restore, TupleTableSlot *given)
{
	const char *name = RelationGetRelationName(restore->rel);
	bool isnull;
	Datum value = slot_getattr(given, 1, &isnull);

	if (isnull)
		ereport(ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION),
				errmsg("record for wide table \"%s\" must not be null", name));

	const char *row = TextDatumGetCString(value);
	const char *body;
	WideMessageKind kind = wide_message_kind(row, &body);

	if (kind == WIDE_MESSAGE_VIEW)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("the publisher does not send the rows of \"%s\"", name),
				errdetail("It is an immediate view or a feed there, but not here."),
				errhint("Define it here as it is there, and subscribe to its tables."));
	if (kind == WIDE_MESSAGE_COPY && !restore->headed)
		take_heading(restore, body);
	else
		restore_line(restore, row);
}

static void
restore_records(Restore *restore, TupleTableSlot **slots, int nslots)
{
	MemoryContext caller = MemoryContextSwitchTo(restore->row_context);
	int level = wide_use_input_settings();

	restore->busy = true;
	for (int i = 0; i < nslots; i++)
	{
		restore_record(restore, slots[i]);
		MemoryContextReset(restore->row_context);
	}
	restore->busy = false;
	AtEOXact_GUC(true, level);
	MemoryContextSwitchTo(caller);
}

static void
forget_copy(void *arg)
{
	copying = NULL;
}

static bool
is_copying_to(Relation store)
{
	return copying != NULL && !copying->busy && copying->owner == CurrentResourceOwner &&
		   copying->store_relid == RelationGetRelid(store);
}

static void
restore_now(Relation store, TupleTableSlot **slots, int nslots, CommandId cid)
{
	Restore *restore = begin_restore(store, cid, false);

	restore_records(restore, slots, nslots);
	end_restore(restore);
}

static void
apply_changes(Relation store, const char *rest, CommandId cid)
{
	Restore *restore = begin_restore(store, cid, true);
	MemoryContext caller = MemoryContextSwitchTo(restore->context);
	WideChanges *changes = wide_receive_changes(store, rest);
	int level = wide_use_input_settings();
	const char *line;

	take_heading(restore, wide_next_change(changes));
	MemoryContextSwitchTo(restore->row_context);
	while ((line = wide_next_change(changes)) != NULL)
	{
		CHECK_FOR_INTERRUPTS();
		restore_line(restore, line);
		MemoryContextReset(restore->row_context);
	}
	AtEOXact_GUC(true, level);
	MemoryContextSwitchTo(caller);
	end_restore(restore);
}

/* False if the row is no message of changes. */
static bool
take_message(Relation store, TupleTableSlot *slot, CommandId cid)
{
	if (slot_attisnull(slot, 1))
		return false;

	char *row = TextDatumGetCString(slot_getattr(slot, 1, &(bool){false}));
	const char *body;
	WideMessageKind kind = wide_message_kind(row, &body);

	if (kind == WIDE_MESSAGE_PART)
		wide_receive_part(store, body);
	else if (kind == WIDE_MESSAGE_CHANGES)
		apply_changes(store, body, cid);
	pfree(row);
	return kind == WIDE_MESSAGE_PART || kind == WIDE_MESSAGE_CHANGES;
}

/*
 * False if the records are to be passed over.  The view is then not locked, since
 * another job of the restore may be filling it, and be waiting for this store.
 */
static bool
accept_records(Relation store, TupleTableSlot **slots, int nslots)
{
	Oid relid = wide_check_store_writable(store);

	/* An AFTER trigger fetches its row by this, and is refused then. */
	for (int i = 0; i < nslots; i++)
		ItemPointerSet(&slots[i]->tts_tid, 0, FirstOffsetNumber);
	return !OidIsValid(wide_feed_options(relid).base) && !OidIsValid(wide_refilling_base(relid)) &&
		   !wide_is_followed_copy(relid);
}

static void
insert_one(Relation store, TupleTableSlot *slot, CommandId cid, int options,
		   struct BulkInsertStateData *state)
{
	if (accept_records(store, &slot, 1) && !take_message(store, slot, cid))
		restore_now(store, &slot, 1, cid);
}

static void
insert_many(Relation store, TupleTableSlot **slots, int nslots, CommandId cid, int options,
			struct BulkInsertStateData *state)
{
	if (!accept_records(store, slots, nslots))
		return;
	if (copying == NULL)
	{
		copying = begin_restore(store, cid, false);
		copying->on_reset.func = forget_copy;
		MemoryContextRegisterResetCallback(copying->context, &copying->on_reset);
	}
	if (is_copying_to(store))
		restore_records(copying, slots, nslots);
	else
		restore_now(store, slots, nslots, cid);
}

/* A first copy with no heading must not pass for that of an empty table. */
static void
finish_copy(Relation store, int options)
{
	if (IsLogicalWorker() && accept_records(store, NULL, 0) &&
		!(is_copying_to(store) && copying->headed))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the publisher does not send the wide table of store \"%s\"",
					   RelationGetRelationName(store)),
				errhint("Install wide_fdw 1.1.0 or later on the publisher."));
	if (is_copying_to(store))
		end_restore(copying);
}

void
wide_add_restore_routines(TableAmRoutine *routine)
{
	routine->tuple_insert = insert_one;
	routine->multi_insert = insert_many;
	routine->finish_bulk_insert = finish_copy;
}
