/*
 * read.c
 *	  Reading the rows of a wide table, for callers that have no SQL statement.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "rewrite/rewriteHandler.h"

#include "src/compat.h"
#include "src/exec/privilege.h"
#include "src/exec/read.h"
#include "src/settings.h"
#include "src/types/clock.h"

struct WideRows
{
	Relation rel;
	const WideTable *table;
	WideRead read;
	WideReader *reader;
	TupleTableSlot *slot;
	int64 now; /* the reader's */

	/* For keys alone; NULL until some are sought. */
	Snapshot snapshot;
	MemoryContext context;
	WideReader *finder;
	TupleTableSlot *found;
	StringInfoData key;

	/* Virtual generated columns are not stored.  NULL if none is wanted. */
	EState *estate;
	ExprState **generators; /* by attnum - 1 */
};

static void
check_may_read(const WideRows *rows)
{
	Bitmapset *selected = bms_union(rows->read.columns, rows->read.tested);

	for (int i = 0; rows->read.times && i < rows->table->natts; i++)
	{
		if (!rows->table->columns[i].dropped)
			selected = bms_add_member(selected, i + 1);
	}
	wide_check_privileges(rows->rel, &(WidePrivileges){.modes = ACL_SELECT, .selected = selected},
						  NULL);
}

static void
prepare_generators(WideRows *rows)
{
	TupleDesc desc = RelationGetDescr(rows->rel);

	for (int attnum = -1; (attnum = bms_next_member(rows->read.columns, attnum)) >= 0;)
	{
		if (TupleDescAttr(desc, attnum - 1)->attgenerated != ATTRIBUTE_GENERATED_VIRTUAL)
			continue;
		if (rows->estate == NULL)
		{
			rows->estate = CreateExecutorState();
			rows->generators = (ExprState **) palloc0(sizeof(ExprState *) * desc->natts);
		}
		rows->generators[attnum - 1] =
			ExecPrepareExpr((Expr *) build_column_default(rows->rel, attnum), rows->estate);
	}
}

WideRows *
wide_read_begin(Relation rel, Snapshot snapshot, const WideRead *read)
{
	WideRows *rows = palloc(sizeof(WideRows));

	*rows = (WideRows){.rel = rel,
					   .table = wide_table(rel),
					   .read = *read,
					   .now = wide_now(),
					   .snapshot = snapshot,
					   .context = CurrentMemoryContext};
	check_may_read(rows);
	prepare_generators(rows);
	rows->reader = wide_reader_begin(rel, snapshot,
									 &(WideReadOptions){.columns = read->columns,
														.all_columns = rows->estate != NULL,
														.complete = read->times,
														.reverse = read->reverse,
														.rows_only = !read->keys && !read->times,
														.lone_statics = read->lone_statics});
	rows->slot = MakeSingleTupleTableSlot(RelationGetDescr(rel), &TTSOpsVirtual);
	return rows;
}

void
wide_warn_of_tombstones(Relation rel, uint64 tombstones)
{
	if (wide_tombstone_warn_threshold >= 0 && tombstones > (uint64) wide_tombstone_warn_threshold)
		ereport(
			WARNING,
			errmsg("scan of wide table \"%s\" passed %llu tombstones", RelationGetRelationName(rel),
				   (unsigned long long) tombstones),
			errdetail("Deleted and expired rows slow reads until a compaction purges them."),
			errhint(
				"Bound the clustering key so that the scan starts after them, run wide.compact, or raise wide.tombstone_warn_threshold."));
}

/* Returns how many tombstones the reader has passed. */
static uint64
end_reader(WideReader *reader, TupleTableSlot *slot)
{
	uint64 tombstones = wide_reader_stats(reader)->tombstones;

	wide_reader_end(reader);
	ExecDropSingleTupleTableSlot(slot);
	return tombstones;
}

void
wide_read_end(WideRows *rows)
{
	uint64 tombstones = end_reader(rows->reader, rows->slot);

	if (rows->finder != NULL)
		tombstones += end_reader(rows->finder, rows->found);
	if (rows->estate != NULL)
		FreeExecutorState(rows->estate);
	wide_warn_of_tombstones(rows->rel, tombstones);
}

static TupleTableSlot *
completed_row(WideRows *rows)
{
	TupleTableSlot *slot = rows->slot;

	if (likely(rows->estate == NULL))
		return slot;

	ExprContext *context = GetPerTupleExprContext(rows->estate);

	ResetExprContext(context);
	context->ecxt_scantuple = slot;
	slot->tts_tableOid = RelationGetRelid(rows->rel);
	for (int i = 0; i < rows->table->natts; i++)
	{
		if (rows->generators[i] != NULL)
			slot->tts_values[i] =
				ExecEvalExprSwitchContext(rows->generators[i], context, &slot->tts_isnull[i]);
	}
	return slot;
}

void
wide_read_seek(WideRows *rows, const LsmRange *range)
{
	wide_reader_seek(rows->reader, range);
}

TupleTableSlot *
wide_read_next(WideRows *rows)
{
	return wide_reader_next(rows->reader, rows->slot) ? completed_row(rows) : NULL;
}

TupleTableSlot *
wide_read_get(WideRows *rows, WideKey key)
{
	if (!wide_is_statics(rows->table, key))
		return wide_reader_get(rows->reader, key, rows->slot) ? completed_row(rows) : NULL;

	/* Only lone statics have such a key, so they are their partition's first row. */
	wide_read_seek(rows, &(LsmRange){.partition = key.bytes});
	return wide_read_next(rows);
}

WideKey
wide_read_key(const WideRows *rows)
{
	return wide_record_key(wide_reader_record(rows->reader));
}

static const LsmRecord *
record_of(const WideRows *rows, AttrNumber attnum)
{
	return rows->table->columns[attnum - 1].is_static ? wide_reader_statics(rows->reader)
													  : wide_reader_record(rows->reader);
}

bool
wide_read_times(const WideRows *rows, AttrNumber attnum, WideTimes *times)
{
	const LsmRecord *record = record_of(rows, attnum);
	const LsmCell *cell =
		record && !rows->slot->tts_isnull[attnum - 1] ? wide_record_cell(record, attnum) : NULL;

	if (cell == NULL || cell->kind <= LSM_CELL_NULL)
		return false;
	*times = (WideTimes){cell->time, Min(cell->expiry, record->expiry)};
	return true;
}

WideTimes *
wide_read_element_times(const WideRows *rows, AttrNumber attnum, int *count)
{
	const LsmRecord *record = record_of(rows, attnum);
	WideCompound compound = wide_compound_get(wide_record_cell(record, attnum),
											  &rows->table->columns[attnum - 1].type, rows->now);
	WideTimes *times = palloc(compound.count * sizeof(WideTimes));

	for (int i = 0; i < compound.count; i++)
		times[i] =
			(WideTimes){compound.stamps[i].time, Min(compound.stamps[i].expiry, record->expiry)};
	*count = compound.count;
	return times;
}

static void
begin_finder(WideRows *rows)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	const WideRead *read = &rows->read;
	Relation rel = read->view ? read->view : rows->rel;
	Bitmapset *columns = NULL;

	for (int i = 0; read->view != NULL && i < rows->table->nkeys; i++)
		columns = bms_add_member(columns, read->column_of[rows->table->keys[i].attnum - 1]);
	rows->finder = wide_reader_begin(rel, rows->snapshot,
									 &(WideReadOptions){.columns = columns,
														.reverse = read->reverse,
														.lone_statics = read->lone_statics});
	rows->found = MakeSingleTupleTableSlot(RelationGetDescr(rel), &TTSOpsVirtual);
	initStringInfo(&rows->key);
	MemoryContextSwitchTo(caller);
}

void
wide_read_seek_keys(WideRows *rows, const LsmRange *range)
{
	if (rows->finder == NULL)
		begin_finder(rows);
	wide_reader_seek(rows->finder, range);
}

bool
wide_read_next_key(WideRows *rows, WideKey *key)
{
	const WideTable *table = rows->table;

	if (!wide_reader_next(rows->finder, rows->found))
		return false;
	if (rows->read.view == NULL)
	{
		*key = wide_record_key(wide_reader_record(rows->finder));
		return true;
	}

	Datum *values = palloc(sizeof(Datum) * table->natts);
	bool *nulls = palloc0(sizeof(bool) * table->natts);

	for (int i = 0; i < table->nkeys; i++)
	{
		int index = table->keys[i].attnum - 1;

		values[index] = rows->found->tts_values[rows->read.column_of[index] - 1];
	}
	*key = wide_row_key(rows->rel, table, values, nulls, &rows->key);
	pfree(values);
	pfree(nulls);
	return true;
}
