/*
 * derive.c
 *	  The records that a view should hold, worked out from its source.
 */
#include "postgres.h"

#include "access/table.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/catalog/lookup.h"
#include "src/catalog/owner.h"
#include "src/host/progress.h"
#include "src/host/store.h"
#include "src/query/query.h"
#include "src/row/cells.h"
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
			 row != NULL; row = row->next)
			sink(arg, &row->record);
		wide_projector_reset(projector);
		CHECK_FOR_INTERRUPTS();
	}

	Bitmapset *timed = bms_copy(wide_projector_timed_columns(projector));

	/* A missing value takes its record's time, and a view's record may be older than its base's. */
	for (int i = 0; i < wide_table(rel)->natts; i++)
		if (wide_column_may_be_missing(&wide_table(rel)->columns[i]))
			timed = bms_del_member(timed, i + 1);

	wide_reader_end(reader);
	wide_projector_end(projector);
	table_close(base, NoLock);
	return timed;
}

/* Datums move from the one to the other, so a misfit would be fatal. */
WideRowSink
wide_row_sink(Relation rel, WideRecordSink sink, void *arg)
{
	Relation source = table_open(wide_require_source(RelationGetRelid(rel)), AccessShareLock);
	TupleDesc given = RelationGetDescr(source);
	TupleDesc wanted = RelationGetDescr(rel);
	bool fits = given->natts == wanted->natts && !wide_table(rel)->has_statics;

	for (int i = 0; fits && i < given->natts; i++)
		fits = TupleDescAttr(given, i)->atttypid == TupleDescAttr(wanted, i)->atttypid;
	if (!fits)
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("wide view \"%s\" does not fit its source", RelationGetRelationName(rel)),
				errdetail("The view must have the columns of its source, none of them static."));
	table_close(source, NoLock);
	return (WideRowSink){rel, wide_table(rel), sink, arg};
}

void
wide_derive_from_row(void *row_sink, TupleTableSlot *slot)
{
	const WideRowSink *to = row_sink;
	const WideTable *table = to->table;
	const Datum *values = slot->tts_values;
	const bool *nulls = slot->tts_isnull;

	for (int i = 0; i < table->nkeys; i++)
		if (nulls[table->keys[i].attnum - 1])
			return;

	WideKey key = wide_row_key(to->rel, table, values, nulls, makeStringInfo());
	LsmCell blank = {.kind = LSM_CELL_NULL, .time = wide_now(), .expiry = LSM_NEVER};
	LsmRecord record = {.key = key.bytes,
						.partition_len = key.partition_len,
						.time = blank.time,
						.cells = palloc(sizeof(LsmCell) * (table->natts + 1))};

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
	}
	wide_finish_record(to->rel, table, &record);
	to->sink(to->arg, &record);
}

void
wide_derive_from_query(Relation rel, Snapshot snapshot, WideRecordSink sink, void *arg)
{
	Oid source = wide_require_source(RelationGetRelid(rel));
	char *query = psprintf("SELECT * FROM %s", wide_qualified_name(source));
	WideRowSink rows = wide_row_sink(rel, sink, arg);
	WideSavedRole caller = wide_become_owner(rel->rd_rel->relowner);

	/* Reading everything is the point, so the guard has nothing to say. */
	wide_set_for_owner("wide.allow_filtering", "on");
	wide_set_for_owner("wide.joins", "any");

	SPI_connect();
	wide_run_plan(wide_prepare(query, 0, NULL), NULL, snapshot, wide_derive_from_row, &rows);
	SPI_finish();
	wide_leave_owner(caller);
}
