/*
 * revise.c
 *	  Checking and rewriting every row of a table.
 *
 * A row that changes gets a new version, as by an UPDATE that keeps its times.
 * So a rollback undoes the revision, and the table's views follow it.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "rewrite/rewriteHandler.h"
#include "utils/acl.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/ddl/revise.h"
#include "src/exec/observer.h"
#include "src/host/store.h"
#include "src/row/cells.h"
#include "src/row/reader.h"
#include "src/types/clock.h"

typedef struct Fill
{
	AttrNumber attnum;
	Expr *value;
	ExprState *state;
} Fill;

typedef struct Check
{
	Expr *condition;
	ExprState *state;
	int sqlstate;
	const char *message;
	const char *constraint;
} Check;

typedef struct Pass
{
	const WideRevision *revision;
	const WideTable *table;
	ExprContext *econtext;
	TupleTableSlot *slot;
	WideReader *reader;
	WideWriter *writer; /* NULL if nothing can change */
	uint64 expired;

	/* The partition in hand, and the values that its new static columns got. */
	MemoryContext partition_context;
	StringInfoData partition;
	Datum *statics;
	bool *static_nulls;
} Pass;

void
wide_revise_fill(WideRevision *revision, AttrNumber attnum, Expr *value)
{
	Fill *fill = palloc(sizeof(Fill));

	*fill = (Fill){.attnum = attnum, .value = value};
	revision->fills = lappend(revision->fills, fill);
}

void
wide_revise_check(WideRevision *revision, Expr *condition, int sqlstate, const char *message,
				  const char *constraint)
{
	Check *check = palloc(sizeof(Check));

	*check = (Check){.condition = (Expr *) expand_generated_columns_in_expr((Node *) condition,
																			revision->rel, 1),
					 .sqlstate = sqlstate,
					 .message = message,
					 .constraint = constraint};
	revision->checks = lappend(revision->checks, check);
}

bool
wide_holds_nothing(Relation rel)
{
	if (!OidIsValid(wide_table(rel)->store_relid))
		return true;

	WideStore *store = wide_store_open_unchecked(rel, AccessShareLock);
	uint64 records = wide_store_records(store);

	wide_store_close(store);
	return records == 0;
}

/* Whether the key is the first of its partition. */
static bool
enter_partition(Pass *pass, WideKey key)
{
	if (wide_is_noted(&pass->partition, key))
		return false;
	MemoryContextReset(pass->partition_context);
	wide_note_partition(&pass->partition, key, MemoryContextGetParent(pass->partition_context));
	return true;
}

/* A static column's default is computed once for each partition. */
static void
fill_slot(Pass *pass, bool new_partition, bool is_row)
{
	foreach_ptr(const Fill, fill, pass->revision->fills)
	{
		int index = fill->attnum - 1;
		Form_pg_attribute attribute = TupleDescAttr(pass->slot->tts_tupleDescriptor, index);
		Datum *value = &pass->slot->tts_values[index];
		bool *isnull = &pass->slot->tts_isnull[index];
		bool is_static = pass->table->columns[index].is_static;

		if (is_static ? new_partition : is_row)
			*value = ExecEvalExpr(fill->state, pass->econtext, isnull);
		if (!is_static)
			continue;
		if (new_partition)
		{
			MemoryContext caller = MemoryContextSwitchTo(pass->partition_context);

			pass->static_nulls[index] = *isnull;
			if (!*isnull)
				pass->statics[index] = datumCopy(*value, attribute->attbyval, attribute->attlen);
			MemoryContextSwitchTo(caller);
		}
		*value = pass->statics[index];
		*isnull = pass->static_nulls[index];
	}
}

static void
check_row(const Pass *pass)
{
	Relation rel = pass->revision->rel;

	foreach_ptr(const Check, check, pass->revision->checks)
	{
		bool isnull;
		Datum result = ExecEvalExpr(check->state, pass->econtext, &isnull);

		if (check->message != NULL && !isnull && !DatumGetBool(result))
			ereport(ERROR, errcode(check->sqlstate), errmsg_internal("%s", check->message),
					check->constraint ? errtableconstraint(rel, check->constraint) : errtable(rel));
	}
}

/* A filled cell was written with its record and lasts as long, so it prolongs nothing. */
static bool
fill_record(const Pass *pass, LsmRecord *record)
{
	const WideTable *table = pass->table;
	bool statics = wide_is_statics(table, wide_record_key(record));
	int64 expiry = record->ncells > 0 ? wide_record_lifetime(table, record) : LSM_NEVER;
	bool changed = false;
	ListCell *item;

	foreach(item, pass->revision->fills)
	{
		AttrNumber attnum = ((const Fill *) lfirst(item))->attnum;
		const WideColumn *column = &table->columns[attnum - 1];
		bool isnull = pass->slot->tts_isnull[attnum - 1];
		LsmCell cell = {
			.column = attnum, .kind = LSM_CELL_NULL, .time = record->time, .expiry = expiry};

		if (column->is_static != statics || (isnull && wide_record_cell(record, attnum) == NULL))
			continue;
		if (!isnull)
			wide_cell_set(&cell, &column->type, pass->slot->tts_values[attnum - 1]);
		wide_set_cell(record, cell);
		wide_set_cell(record, (LsmCell){.column = WIDE_CELL_HISTORY + attnum});
		changed = true;
	}
	return changed;
}

/* Of two records with the same cells. */
static bool
expire_alike(const LsmRecord *a, const LsmRecord *b)
{
	for (int i = 0; i < a->ncells; i++)
		if (a->cells[i].expiry != b->cells[i].expiry ||
			!wide_same_value(&a->cells[i], &b->cells[i]))
			return false;
	return a->expiry == b->expiry;
}

/* A row that lives as long without those columns is left as it is. */
static void
shorten_life(const Pass *pass, LsmRecord *record)
{
	int64 lifetime = wide_record_lifetime(pass->table, record);

	for (int i = 0; i < record->ncells; i++)
		if (bms_is_member(record->cells[i].column, pass->revision->leaving))
			record->cells[i].kind = LSM_CELL_NULL;
	if (wide_record_lifetime(pass->table, record) == lifetime)
		return;
	wide_finish_record(pass->revision->rel, pass->table, record);
	wide_writer_put(pass->writer, record);
}

static void
rewrite(Pass *pass, const LsmRecord *old)
{
	LsmRecord *record = wide_merge_records(pass->table, NULL, old, 0);

	if (pass->revision->leaving != NULL)
	{
		shorten_life(pass, record);
		return;
	}

	bool filled = fill_record(pass, record);

	if (record->ncells == 0)
		return;
	wide_finish_record(pass->revision->rel, pass->table, record);
	if (record->expiry <= wide_statement_time() && record->expiry != old->expiry &&
		!wide_is_statics(pass->table, wide_record_key(record)))
		pass->expired++;

	/* Writing statics has them prolonged to the end of their rows, where they must be. */
	if (filled || !expire_alike(old, record) ||
		(pass->revision->retime && pass->table->constrained_statics &&
		 wide_is_statics(pass->table, wide_record_key(record))))
		wide_writer_put(pass->writer, record);
}

static void
rewrite_statics(Pass *pass)
{
	const LsmRecord *statics = wide_reader_statics(pass->reader);
	LsmRecord none = {.key = {(const uint8 *) pass->partition.data, pass->partition.len},
					  .partition_len = pass->partition.len,
					  .time = wide_reader_record(pass->reader)->time};

	rewrite(pass, statics != NULL ? statics : &none);
}

static void
revise_row(Pass *pass)
{
	const LsmRecord *record = wide_reader_record(pass->reader);
	bool is_row = !wide_is_statics(pass->table, wide_record_key(record));
	bool new_partition = pass->table->has_statics && enter_partition(pass, wide_record_key(record));

	fill_slot(pass, new_partition, is_row);
	if (is_row)
		check_row(pass);
	if (pass->writer != NULL && new_partition)
		rewrite_statics(pass);
	if (pass->writer != NULL && is_row)
		rewrite(pass, record);
}

static void
revise_rows(Pass *pass, Snapshot snapshot)
{
	WideReadOptions options = {.complete = true, .lone_statics = true};

	pass->reader = wide_reader_begin(pass->revision->rel, snapshot, &options);
	wide_reader_seek(pass->reader, &(LsmRange){0});
	while (wide_reader_next(pass->reader, pass->slot))
	{
		MemoryContext caller = MemoryContextSwitchTo(pass->econtext->ecxt_per_tuple_memory);

		revise_row(pass);
		MemoryContextSwitchTo(caller);
		ResetExprContext(pass->econtext);
		CHECK_FOR_INTERRUPTS();
	}
	wide_reader_end(pass->reader);
}

static void
rewrite_rows(Pass *pass, Snapshot snapshot)
{
	pass->writer =
		wide_observed_writer(pass->revision->rel, snapshot, GetCurrentCommandId(true), NULL, NULL);
	revise_rows(pass, snapshot);
	wide_writer_end(pass->writer);
}

static Pass
begin_pass(const WideRevision *revision, EState *estate)
{
	TupleDesc descriptor = RelationGetDescr(revision->rel);
	Pass pass = {.revision = revision,
				 .table = wide_table(revision->rel),
				 .econtext = GetPerTupleExprContext(estate),
				 .slot = ExecInitExtraTupleSlot(estate, descriptor, &TTSOpsVirtual),
				 .partition_context = AllocSetContextCreate(CurrentMemoryContext, "wide statics",
															ALLOCSET_SMALL_SIZES),
				 .statics = palloc0(descriptor->natts * sizeof(Datum)),
				 .static_nulls = palloc0(descriptor->natts * sizeof(bool))};

	pass.econtext->ecxt_scantuple = pass.slot;
	pass.slot->tts_tableOid = RelationGetRelid(revision->rel);
	foreach_ptr(Fill, fill, revision->fills)
		fill->state = ExecPrepareExpr(fill->value, estate);
	foreach_ptr(Check, check, revision->checks)
		check->state = ExecPrepareExpr(check->condition, estate);
	return pass;
}

/* At any isolation level, it reads all that has committed. */
uint64
wide_revise(const WideRevision *revision)
{
	bool writes = revision->fills != NIL || revision->retime || revision->leaving != NULL;

	if ((!writes && revision->checks == NIL) || wide_holds_nothing(revision->rel))
		return 0;

	/* Rows that a shifted clock hides would escape. */
	wide_check_clock_for_write();
	CommandCounterIncrement();

	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	EState *estate = CreateExecutorState();
	MemoryContext caller = MemoryContextSwitchTo(estate->es_query_cxt);
	Pass pass = begin_pass(revision, estate);

	if (writes)
		rewrite_rows(&pass, snapshot);
	else
		revise_rows(&pass, snapshot);

	MemoryContextSwitchTo(caller);
	ExecResetTupleTable(estate->es_tupleTable, false);
	FreeExecutorState(estate);
	UnregisterSnapshot(snapshot);
	CommandCounterIncrement();
	return pass.expired;
}

void
wide_revise_before_drop(Oid relid, const Bitmapset *attnums)
{
	wide_require_owner(relid, OBJECT_FOREIGN_TABLE);

	Relation rel = table_open(relid, AccessExclusiveLock);

	wide_revise(&(WideRevision){.rel = rel, .leaving = attnums});
	table_close(rel, NoLock);
}
