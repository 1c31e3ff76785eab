/*
 * timing.c
 *	  Running two queries against each other, on equal terms.
 *
 * Both are prepared, as an application's would be, and both are warm.  They take
 * turns, and take turns at going first, so that a busy moment or a cache that one
 * has filled favours neither.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_class.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "executor/instrument.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"
#include "utils/snapmgr.h"
#include "utils/tuplesort.h"

#include "src/advise/timing.h"
#include "src/compat.h"
#include "src/query/query.h"

#define WARMING_RUNS 2
#define PLANNING_RUNS 5

/* ---- The rows ---- */

/* Rows are compared as text, so that an integer equals the bigint of a count. */
static void
sort_row(void *sort, TupleTableSlot *slot)
{
	StringInfo row = makeStringInfo();

	for (int i = 0; i < slot->tts_nvalid; i++)
	{
		Oid output;
		bool is_varlena;

		getTypeOutputInfo(TupleDescAttr(slot->tts_tupleDescriptor, i)->atttypid, &output,
						  &is_varlena);
		appendStringInfoChar(row, slot->tts_isnull[i] ? 'N' : 'V');
		if (!slot->tts_isnull[i])
			appendStringInfoString(row, OidOutputFunctionCall(output, slot->tts_values[i]));
		appendStringInfoChar(row, '\0');
	}
	tuplesort_putdatum(sort, PointerGetDatum(cstring_to_text_with_len(row->data, row->len)), false);
}

static bool
give_same_rows(WideTimedQuery *sides, SPIPlanPtr *plans)
{
	Tuplesortstate *sorts[WIDE_TRIAL_SIDES];

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
	{
		sorts[i] = tuplesort_begin_datum(BYTEAOID, ByteaLessOperator, InvalidOid, false, work_mem,
										 NULL, TUPLESORT_NONE);
		sides[i].rows = wide_run_plan(plans[i], NULL, GetActiveSnapshot(), sort_row, sorts[i]);
		tuplesort_performsort(sorts[i]);
	}

	bool same = sides[0].rows == sides[1].rows;

	for (uint64 row = 0; same && row < sides[0].rows; row++)
	{
		Datum rows[WIDE_TRIAL_SIDES];
		bool isnull;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
			tuplesort_getdatum(sorts[i], true, true, &rows[i], &isnull, NULL);
		same = DatumGetBool(DirectFunctionCall2(byteaeq, rows[0], rows[1]));
		for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
			pfree(DatumGetPointer(rows[i]));
	}
	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
		tuplesort_end(sorts[i]);
	return same;
}

/* ---- The measurements ---- */

static int
compare_doubles(const void *a, const void *b)
{
	return (*(const double *) a > *(const double *) b) -
		   (*(const double *) a < *(const double *) b);
}

static double
median(double *samples, int count)
{
	qsort(samples, count, sizeof(double), compare_doubles);
	return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

static double
milliseconds_since(instr_time start)
{
	instr_time now;

	INSTR_TIME_SET_CURRENT(now);
	INSTR_TIME_SUBTRACT(now, start);
	return INSTR_TIME_GET_MILLISEC(now);
}

static int64
buffers_used(void)
{
	return pgBufferUsage.shared_blks_hit + pgBufferUsage.shared_blks_read +
		   pgBufferUsage.local_blks_hit + pgBufferUsage.local_blks_read;
}

static double
time_execution(WideTimedQuery *side, SPIPlanPtr plan)
{
	int64 buffers = buffers_used();
	instr_time start;

	INSTR_TIME_SET_CURRENT(start);
	wide_run_plan(plan, NULL, GetActiveSnapshot(), NULL, NULL);

	double elapsed = milliseconds_since(start);

	side->buffers = buffers_used() - buffers;
	return elapsed;
}

static double
time_planning(const WideTimedQuery *side)
{
	instr_time start;

	INSTR_TIME_SET_CURRENT(start);

	SPIPlanPtr plan = wide_prepare(side->sql, 0, NULL);

	ReleaseCachedPlan(SPI_plan_get_cached_plan(plan), NULL);

	double elapsed = milliseconds_since(start);

	SPI_freeplan(plan);
	return elapsed;
}

static void
measure(WideTimedQuery *sides, SPIPlanPtr *plans, int iterations)
{
	double *times[WIDE_TRIAL_SIDES];
	double planning[WIDE_TRIAL_SIDES][PLANNING_RUNS];

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
		times[i] = palloc(iterations * sizeof(double));
	for (int run = 0; run < PLANNING_RUNS; run++)
		for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
			planning[i][run] = time_planning(&sides[i]);

	for (int run = 0; run < WARMING_RUNS + iterations; run++)
		for (int turn = 0; turn < WIDE_TRIAL_SIDES; turn++)
		{
			int i = (run + turn) % WIDE_TRIAL_SIDES;

			CHECK_FOR_INTERRUPTS();
			times[i][Max(run - WARMING_RUNS, 0)] = time_execution(&sides[i], plans[i]);
		}

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
	{
		sides[i].median_ms = median(times[i], iterations);
		sides[i].planning_ms = median(planning[i], PLANNING_RUNS);
	}
}

/* ---- Taking turns ---- */

static List *
tables_read(SPIPlanPtr plan)
{
	MemoryContext caller = CurrentMemoryContext;
	CachedPlan *cached = SPI_plan_get_cached_plan(plan);
	List *relids = NIL;
	ListCell *cell;

	MemoryContextSwitchTo(caller);
	foreach(cell, linitial_node(PlannedStmt, cached->stmt_list)->relationOids)
	{
		char kind = get_rel_relkind(lfirst_oid(cell));

		if (kind == RELKIND_RELATION || kind == RELKIND_MATVIEW || kind == RELKIND_FOREIGN_TABLE)
			relids = list_append_unique_oid(relids, lfirst_oid(cell));
	}
	ReleaseCachedPlan(cached, NULL);
	return relids;
}

static bool
run_trial(WideTimedQuery *sides, int iterations)
{
	SPIPlanPtr plans[WIDE_TRIAL_SIDES];

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
	{
		if (wide_has_parameter((Node *) wide_analyze_select(sides[i].sql)))
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_PARAMETER),
					errmsg("cannot compare queries that have parameters"),
					errhint("Put a typical value in place of each."));
		plans[i] = wide_prepare(sides[i].sql, 0, NULL);
	}

	bool same = give_same_rows(sides, plans);

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
		sides[i].relids = tables_read(plans[i]);
	if (iterations > 0)
		measure(sides, plans, iterations);
	return same;
}

bool
wide_trial(WideTimedQuery sides[WIDE_TRIAL_SIDES], int iterations)
{
	bool was_read_only = XactReadOnly;

	/* This reaches the functions that a query calls, too.  An abort restores it. */
	XactReadOnly = true;

	bool same = run_trial(sides, iterations);

	XactReadOnly = was_read_only;
	return same;
}
