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
#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/plancache.h"
#include "utils/snapmgr.h"
#include "utils/tuplesort.h"

#include "src/advise/compare/staleness.h"
#include "src/advise/compare/timing.h"
#include "src/compat.h"
#include "src/query/query.h"

#define PLANNING_RUNS 5

/* ---- The rows ---- */

typedef struct Rows
{
	Tuplesortstate *sort;
	uint64 digest; /* of the rows in the order that they came */
} Rows;

/* Rows are compared as text, so that an integer equals the bigint of a count. */
static void
sort_row(void *arg, TupleTableSlot *slot)
{
	Rows *rows = arg;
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
	rows->digest =
		hash_combine64(rows->digest, hash_bytes_extended((uint8 *) row->data, row->len, 0));
	tuplesort_putdatum(rows->sort, PointerGetDatum(cstring_to_text_with_len(row->data, row->len)),
					   false);
}

static bool
give_same_rows(WideTimedQuery *sides, SPIPlanPtr *plans, bool ordered)
{
	Rows results[WIDE_TRIAL_SIDES] = {0};

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
	{
		results[i].sort = tuplesort_begin_datum(BYTEAOID, ByteaLessOperator, InvalidOid, false,
												work_mem, NULL, TUPLESORT_NONE);
		sides[i].rows = wide_run_plan(plans[i], NULL, GetActiveSnapshot(), sort_row, &results[i]);
		tuplesort_performsort(results[i].sort);
	}

	bool same = sides[0].rows == sides[1].rows;

	for (uint64 row = 0; same && row < sides[0].rows; row++)
	{
		Datum rows[WIDE_TRIAL_SIDES];
		bool isnull;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
			tuplesort_getdatum(results[i].sort, true, true, &rows[i], &isnull, NULL);
		same = DatumGetBool(DirectFunctionCall2(byteaeq, rows[0], rows[1]));
		for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
			pfree(DatumGetPointer(rows[i]));
	}
	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
		tuplesort_end(results[i].sort);
	if (same && ordered && results[0].digest != results[1].digest)
		ereport(WARNING, errmsg("the two queries give their rows in different orders"),
				errhint("If ORDER BY leaves ties, add a column that breaks them to both."));
	return same;
}

/* ---- The measurements ---- */

static double
time_execution(WideTimedQuery *side, SPIPlanPtr plan)
{
	WideUsage start = wide_usage();

	wide_run_plan(plan, NULL, GetActiveSnapshot(), NULL, NULL);

	WideUsage used = wide_usage_since(start);

	side->buffers = used.buffers;
	return used.ms;
}

static double
time_planning(const WideTimedQuery *side)
{
	WideUsage start = wide_usage();
	SPIPlanPtr plan = wide_prepare(side->sql, 0, NULL);

	ReleaseCachedPlan(SPI_plan_get_cached_plan(plan), NULL);

	double elapsed = wide_usage_since(start).ms;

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

	for (int run = 0; run < WIDE_WARMING_RUNS + iterations; run++)
		for (int turn = 0; turn < WIDE_TRIAL_SIDES; turn++)
		{
			int i = (run + turn) % WIDE_TRIAL_SIDES;

			CHECK_FOR_INTERRUPTS();
			times[i][Max(run - WIDE_WARMING_RUNS, 0)] = time_execution(&sides[i], plans[i]);
		}

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
	{
		sides[i].median_ms = wide_median(times[i], iterations);
		sides[i].planning_ms = wide_median(planning[i], PLANNING_RUNS);
	}
	wide_notice_noise(times, iterations);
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
	bool ordered = true;

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
	{
		Query *query = wide_analyze_select(sides[i].sql);

		if (wide_has_parameter((Node *) query))
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_PARAMETER),
					errmsg("cannot compare queries that have parameters"),
					errhint("Put a typical value in place of each."));
		ordered = ordered && query->sortClause != NIL;
		plans[i] = wide_prepare(sides[i].sql, 0, NULL);
	}

	bool same = give_same_rows(sides, plans, ordered);

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
		sides[i].relids = tables_read(plans[i]);
	wide_warn_of_stale_copies(list_concat_copy(sides[0].relids, sides[1].relids));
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
