/*
 * apply_ttl.c
 *	  wide.apply_ttl: giving an expiry to rows that are already stored.
 *
 * A cursor finds the rows that match, so a filter on the key reads no more than
 * it must.  Each that needs an expiry is locked and written again as it is, but
 * for its expiries.  One that changed meanwhile is judged again, as in an UPDATE.
 * No value changes, so no trigger fires.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "parser/parser.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "src/api/call.h"
#include "src/exec/observer.h"
#include "src/exec/privilege.h"
#include "src/host/store.h"
#include "src/row/cells.h"
#include "src/row/reader.h"
#include "src/types/clock.h"

#define FETCH_ROWS 1000

typedef struct Job
{
	Relation rel;
	const WideTable *table;
	int64 ttl;
	const char *filter; /* checked and in parentheses, or NULL */
	const char *since;	/* the same */
	bool overwrite;
	bool dry_run;

	WideReader *reader;
	WideLocker *locker;
	WideWriter *writer;
	TupleTableSlot *read_slot;
	TupleTableSlot *lock_slot;
} Job;

/* A row that matches.  Only the values of its key are set. */
typedef struct Match
{
	Datum *values;
	bool *nulls;
	NullableDatum since;
} Match;

/* ---- Finding rows ---- */

static void
name_argument(void *name)
{
	errposition(0);
	errcontext("argument \"%s\" of wide.apply_ttl", (const char *) name);
}

/* What parses alone cannot close the parentheses that it is put in. */
static const char *
expression_arg(FunctionCallInfo fcinfo, int argno, const char *name)
{
	if (PG_ARGISNULL(argno))
		return NULL;

	char *sql = text_to_cstring(PG_GETARG_TEXT_PP(argno));
	ErrorContextCallback callback = {error_context_stack, name_argument, (void *) name};

	error_context_stack = &callback;

	List *parsed = raw_parser(sql, RAW_PARSE_PLPGSQL_EXPR);

	error_context_stack = callback.previous;
	if (list_length(castNode(SelectStmt, linitial_node(RawStmt, parsed)->stmt)->targetList) != 1)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("argument \"%s\" must be one expression", name));
	return psprintf("(%s\n)", sql);
}

static const char *
key_name(const Job *job, int index)
{
	return quote_identifier(get_attname(job->table->relid, job->table->keys[index].attnum, false));
}

/* SELECT since, key... FROM table WHERE filter */
static StringInfo
matching_rows(const Job *job)
{
	StringInfo select = makeStringInfo();

	/* JSON is the form in which times, dates, text and numbers all become an instant. */
	if (job->since != NULL)
		appendStringInfo(select, "SELECT wide.instant(pg_catalog.to_jsonb(COALESCE(%s)))",
						 job->since);
	else
		appendStringInfoString(select, "SELECT NULL::pg_catalog.timestamptz");
	for (int i = 0; i < job->table->nkeys; i++)
		appendStringInfo(select, ", %s", key_name(job, i));
	appendStringInfo(select, " FROM ONLY %s WHERE %s",
					 quote_qualified_identifier(get_namespace_name(RelationGetNamespace(job->rel)),
												RelationGetRelationName(job->rel)),
					 job->filter != NULL ? job->filter : "true");
	return select;
}

static Match
match_from(const Job *job, const SPITupleTable *rows, uint64 row)
{
	Match match = {
		.values = palloc0(job->table->natts * sizeof(Datum)),
		.nulls = palloc0(job->table->natts * sizeof(bool)),
	};

	match.since.value = SPI_getbinval(rows->vals[row], rows->tupdesc, 1, &match.since.isnull);
	for (int i = 0; i < job->table->nkeys; i++)
	{
		int at = job->table->keys[i].attnum - 1;

		match.values[at] = SPI_getbinval(rows->vals[row], rows->tupdesc, i + 2, &match.nulls[at]);
	}
	return match;
}

/* Judges the newest version of the row that is locked in lock_slot. */
static bool
still_matches(const Job *job, Match *match)
{
	MemoryContext context = CurrentMemoryContext;
	StringInfo query = matching_rows(job);
	int nkeys = job->table->nkeys;
	Oid *types = palloc(nkeys * sizeof(Oid));
	Datum *key = palloc(nkeys * sizeof(Datum));

	slot_getallattrs(job->lock_slot);
	match->values = job->lock_slot->tts_values;
	for (int i = 0; i < nkeys; i++)
	{
		appendStringInfo(query, " AND %s OPERATOR(pg_catalog.=) $%d", key_name(job, i), i + 1);
		types[i] = job->table->keys[i].base_type;
		key[i] = match->values[job->table->keys[i].attnum - 1];
	}

	PushActiveSnapshot(GetLatestSnapshot());
	SPI_execute_with_args(query->data, nkeys, types, key, NULL, true, 1);
	PopActiveSnapshot();
	MemoryContextSwitchTo(context);

	bool matches = SPI_processed > 0;

	if (matches)
		match->since = match_from(job, SPI_tuptable, 0).since;
	SPI_freetuptable(SPI_tuptable);
	return matches;
}

/* ---- Changing them ---- */

/* False if the row is to be left alone. */
static bool
choose_expiry(const Job *job, const Match *match, const LsmRecord *record, int64 *expiry)
{
	if (!wide_record_is_live(record, wide_now()) || (job->since != NULL && match->since.isnull))
		return false;

	TimestampTz start = job->since != NULL ? DatumGetTimestampTz(match->since.value)
										   : wide_record_writetime(job->table, record, wide_now());

	*expiry = wide_expiry(start, job->ttl);
	return job->overwrite || (record->expiry == LSM_NEVER && *expiry != LSM_NEVER);
}

static void
set_expiry(const Job *job, const LsmRecord *record, int64 expiry)
{
	LsmRecord *changed = wide_copy_record(record);

	for (int i = 0; i < changed->ncells; i++)
	{
		LsmCell *cell = &changed->cells[i];

		/* What has expired stays so, even under a longer TTL. */
		if (cell->expiry <= wide_now() || !wide_cell_gives_life(job->table, cell))
			continue;
		cell->expiry = job->overwrite ? expiry : Min(cell->expiry, expiry);
		if (job->overwrite && cell->column != WIDE_CELL_MARKER && expiry > wide_now())
			wide_cell_level_expiries(cell, &job->table->columns[cell->column - 1].type, wide_now());
	}
	wide_finish_record(job->rel, job->table, changed);
	wide_writer_put(job->writer, changed);
}

static WideKey
key_of(const Job *job, const Match *match)
{
	return wide_row_key(job->rel, job->table, match->values, match->nulls, makeStringInfo());
}

/* True if the row counts as changed. */
static bool
apply_to_row(const Job *job, Match *match)
{
	WideKey key = key_of(job, match);
	int64 expiry;

	if (!wide_reader_get(job->reader, key, job->read_slot) ||
		!choose_expiry(job, match, wide_reader_record(job->reader), &expiry))
		return false;
	if (job->dry_run)
		return true;

	const LsmRecord *record = wide_reader_record(job->reader);

	switch (wide_lock_row(job->locker, key, LockTupleNoKeyExclusive, LockWaitBlock, false,
						  job->lock_slot))
	{
		case WIDE_LOCK_SAME:
			break;
		case WIDE_LOCK_GONE:
			return false;
		case WIDE_LOCK_UPDATED:
			if (!still_matches(job, match))
				return false;
			record = wide_writer_lock(job->writer, key_of(job, match));
			if (!choose_expiry(job, match, record, &expiry))
				return false;
			break;
	}
	set_expiry(job, record, expiry);
	return true;
}

static int64
apply_to_rows(const Job *job)
{
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext per_row = AllocSetContextCreate(caller, "wide.apply_ttl", ALLOCSET_DEFAULT_SIZES);
	Portal cursor = SPI_cursor_open_with_args(NULL, matching_rows(job)->data, 0, NULL, NULL, NULL,
											  true, CURSOR_OPT_NO_SCROLL);
	int64 count = 0;
	uint64 fetched;

	do
	{
		SPI_cursor_fetch(cursor, true, FETCH_ROWS);

		SPITupleTable *rows = SPI_tuptable;

		fetched = SPI_processed;
		for (uint64 i = 0; i < fetched; i++)
		{
			CHECK_FOR_INTERRUPTS();
			MemoryContextSwitchTo(per_row);

			Match match = match_from(job, rows, i);

			count += apply_to_row(job, &match);
			MemoryContextSwitchTo(caller);
			MemoryContextReset(per_row);
		}
		SPI_freetuptable(rows);
	} while (fetched == FETCH_ROWS);
	SPI_cursor_close(cursor);
	return count;
}

static int64
run(Job *job)
{
	Snapshot snapshot = GetActiveSnapshot();
	WideReadOptions read_options = {.complete = true};

	job->reader = wide_reader_begin(job->rel, snapshot, &read_options);
	job->read_slot = MakeSingleTupleTableSlot(RelationGetDescr(job->rel), &TTSOpsVirtual);
	job->lock_slot = MakeSingleTupleTableSlot(RelationGetDescr(job->rel), &TTSOpsVirtual);
	if (!job->dry_run)
	{
		CommandId cid = GetCurrentCommandId(true);

		job->locker = wide_observed_locker(job->rel, snapshot, cid);
		job->writer = wide_observed_writer(job->rel, snapshot, cid, NULL, NULL);
	}

	int64 count = apply_to_rows(job);

	if (!job->dry_run)
	{
		wide_writer_end(job->writer);
		wide_locker_end(job->locker);
	}
	ExecDropSingleTupleTableSlot(job->lock_slot);
	ExecDropSingleTupleTableSlot(job->read_slot);
	wide_reader_end(job->reader);
	return count;
}

PG_FUNCTION_INFO_V1(wide_apply_ttl);
Datum
wide_apply_ttl(PG_FUNCTION_ARGS)
{
	Oid relid = DatumGetObjectId(wide_required_arg(fcinfo, 0, "tbl"));
	Job job = {
		.ttl = wide_ttl_from_interval(DatumGetIntervalP(wide_required_arg(fcinfo, 1, "ttl"))),
		.filter = expression_arg(fcinfo, 2, "filter"),
		.since = expression_arg(fcinfo, 3, "since"),
		.overwrite = DatumGetBool(wide_required_arg(fcinfo, 4, "overwrite")),
		.dry_run = DatumGetBool(wide_required_arg(fcinfo, 5, "dry_run")),
	};

	job.rel = wide_open_table(relid, job.dry_run ? AccessShareLock : RowExclusiveLock);
	job.table = wide_table(job.rel);
	if (!job.dry_run)
	{
		wide_require_privilege(job.rel, InvalidAttrNumber, ACL_UPDATE);
		wide_check_may_write(job.rel, "wide.apply_ttl()");
	}

	/* As a statement of its own would, we see all that the caller has done so far. */
	CommandCounterIncrement();
	PushCopiedSnapshot(GetTransactionSnapshot());
	UpdateActiveSnapshotCommandId();
	SPI_connect();

	int64 count = run(&job);

	SPI_finish();
	PopActiveSnapshot();
	CommandCounterIncrement();
	table_close(job.rel, NoLock);
	PG_RETURN_INT64(count);
}
