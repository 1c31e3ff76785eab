/*
 * derive.c
 *	  The records that a view should hold, worked out from its source.
 */
#include "postgres.h"

#include "access/table.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/catalog/owner.h"
#include "src/host/progress.h"
#include "src/host/store.h"
#include "src/row/reader.h"
#include "src/types/clock.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/derive.h"
#include "src/view/keyed/project.h"

#define PROGRESS_INTERVAL 1024

Oid
wide_require_source(Oid relid)
{
	Oid source = wide_view_source(relid);

	if (!OidIsValid(source))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("wide view \"%s\" has no source", get_rel_name(relid)),
				errdetail("Its schema has no view \"%s\" of the same owner.",
						  wide_view_options(relid).source),
				errhint("Restore that view too, or drop this one and make it again."));
	return source;
}

Oid
wide_require_base(Oid relid)
{
	Oid source = wide_require_source(relid);
	Oid base = wide_view_base(relid);

	if (!OidIsValid(base))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("wide view \"%s\" has no base", get_rel_name(relid)),
				errdetail("Its source \"%s\" does not read one wide table of the same owner.",
						  get_rel_name(source)));
	return base;
}

Bitmapset *
wide_derive_from_base(Relation rel, Snapshot snapshot, WideRecordSink sink, void *arg)
{
	Relation base = table_open(wide_require_base(RelationGetRelid(rel)), NoLock);
	WideProjector *projector = wide_projector_begin(wide_view_define(rel, base), rel, base);
	Bitmapset *inputs = wide_projector_sole_inputs(projector);
	WideReader *reader = wide_reader_begin(
		base, snapshot, &(WideReadOptions){.columns = inputs, .complete = inputs == NULL});
	const LsmRecord *record;
	WideEstimate size;

	wide_store_estimate(base, &size);
	wide_reader_seek(reader, &(LsmRange){0});
	for (uint64 done = 0; (record = wide_reader_next_record(reader)) != NULL; done++)
	{
		if (done % PROGRESS_INTERVAL == 0)
			wide_progress_update(done, Max(done, (uint64) size.records));
		for (const WideViewRow *row = wide_project(projector, record, wide_reader_statics(reader));
			 row != NULL; row = row->later)
			sink(arg, &row->record);
		wide_projector_reset(projector);
		CHECK_FOR_INTERRUPTS();
	}

	Bitmapset *timed = bms_copy(wide_projector_timed_columns(projector));

	wide_reader_end(reader);
	wide_projector_end(projector);
	table_close(base, NoLock);
	return timed;
}

/* Takes the rows of a query, and hands them on as records. */
typedef struct RowReceiver
{
	DestReceiver methods;
	Relation rel;
	const WideTable *table;
	WideRecordSink sink;
	void *arg;
	MemoryContext row_context;
	StringInfoData key;
	LsmCell *cells;
} RowReceiver;

static void
check_columns(DestReceiver *self, int operation, TupleDesc given)
{
	Relation rel = ((RowReceiver *) self)->rel;
	TupleDesc wanted = RelationGetDescr(rel);
	bool fits = given->natts == wanted->natts && !wide_table(rel)->has_statics;

	for (int i = 0; fits && i < given->natts; i++)
		fits = TupleDescAttr(given, i)->atttypid == TupleDescAttr(wanted, i)->atttypid;
	if (!fits)
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("wide view \"%s\" does not fit its source", RelationGetRelationName(rel)),
				errdetail("The view must have the columns of its source, none of them static."));
}

static void
hand_on(RowReceiver *receiver, const Datum *values, const bool *nulls)
{
	const WideTable *table = receiver->table;
	WideKey key = wide_row_key(receiver->rel, table, values, nulls, &receiver->key);
	LsmCell blank = {.kind = LSM_CELL_NULL, .time = wide_now(), .expiry = LSM_NEVER};
	LsmRecord record = {.key = key.bytes,
						.partition_len = key.partition_len,
						.kind = LSM_PUT,
						.time = blank.time,
						.expiry = LSM_NEVER,
						.cells = receiver->cells};
	Size size = 0;

	blank.column = WIDE_CELL_MARKER;
	record.cells[record.ncells++] = blank;
	for (int i = 0; i < table->natts; i++)
	{
		int key_index = table->columns[i].key_index;

		if (nulls[i] || (key_index >= 0 && !wide_key_is_lossy(&table->keys[key_index], values[i])))
			continue;

		LsmCell *cell = &record.cells[record.ncells++];

		*cell = blank;
		cell->column = i + 1;
		wide_cell_set(cell, &table->columns[i].type, values[i]);
		size += cell->kind == LSM_CELL_BYTES ? cell->len : sizeof(cell->word);
	}
	if (size > WIDE_MAX_ROW_SIZE)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("row of wide view \"%s\" is too big: size %zu, maximum size %d",
					   RelationGetRelationName(receiver->rel), size, WIDE_MAX_ROW_SIZE));
	receiver->sink(receiver->arg, &record);
}

static bool
receive_row(TupleTableSlot *slot, DestReceiver *self)
{
	RowReceiver *receiver = (RowReceiver *) self;

	slot_getallattrs(slot);
	for (int i = 0; i < receiver->table->nkeys; i++)
		if (slot->tts_isnull[receiver->table->keys[i].attnum - 1])
			return true;

	MemoryContext caller = MemoryContextSwitchTo(receiver->row_context);

	hand_on(receiver, slot->tts_values, slot->tts_isnull);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(receiver->row_context);
	return true;
}

static void
do_nothing(DestReceiver *self)
{
}

static void
set_for_owner(const char *name, const char *value)
{
	set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

void
wide_derive_from_query(Relation rel, Snapshot snapshot, WideRecordSink sink, void *arg)
{
	Oid source = wide_require_source(RelationGetRelid(rel));
	char *query = psprintf("SELECT * FROM %s",
						   quote_qualified_identifier(get_namespace_name(RelationGetNamespace(rel)),
													  get_rel_name(source)));
	RowReceiver receiver = {
		.methods = {receive_row, check_columns, do_nothing, do_nothing, DestTuplestore},
		.rel = rel,
		.table = wide_table(rel),
		.sink = sink,
		.arg = arg,
		.row_context =
			AllocSetContextCreate(CurrentMemoryContext, "wide view row", ALLOCSET_DEFAULT_SIZES),
		.cells = palloc(sizeof(LsmCell) * (RelationGetNumberOfAttributes(rel) + 1))};

	initStringInfo(&receiver.key);

	WideSavedRole caller = wide_become_owner(rel->rd_rel->relowner);

	/* Reading everything is the point, so the guard has nothing to say. */
	set_for_owner("wide.allow_filtering", "on");
	set_for_owner("wide.joins", "any");

	PushActiveSnapshot(snapshot);
	SPI_connect();
	if (SPI_execute_extended(
			query, &(SPIExecuteOptions){.read_only = true, .dest = &receiver.methods}) < 0)
		elog(ERROR, "could not run \"%s\"", query);
	SPI_finish();
	PopActiveSnapshot();
	wide_leave_owner(caller);
	MemoryContextDelete(receiver.row_context);
}
