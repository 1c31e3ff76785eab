/*
 * counting.c
 *	  How many rows a query has: counted if that is cheap, and otherwise the planner's guess.
 */
#include "postgres.h"

#include "tcop/tcopprot.h"
#include "utils/snapmgr.h"

#include "src/advise/judge/counting.h"
#include "src/catalog/lookup.h"
#include "src/query/query.h"

/* In the planner's units: about a second's work. */
#define CHEAP_COST 50000

static void
take_numbers(void *arg, TupleTableSlot *slot)
{
	double *numbers = arg;

	for (int i = 0; i < slot->tts_nvalid; i++)
		numbers[i] = slot->tts_isnull[i] ? 0 : DatumGetFloat8(slot->tts_values[i]);
}

bool
wide_select_numbers(const char *sql, double *numbers)
{
	return wide_run_plan(wide_prepare(sql, 0, NULL), NULL, GetActiveSnapshot(), take_numbers,
						 numbers) > 0;
}

const Plan *
wide_plan_of(const char *sql)
{
	return pg_plan_query(linitial(pg_rewrite_query(wide_analyze_select(sql))), sql, 0, NULL)
		->planTree;
}

bool
wide_is_cheap(const Plan *plan)
{
	return plan->total_cost < CHEAP_COST;
}

double
wide_count_rows(const char *sql)
{
	const Plan *plan = wide_plan_of(sql);
	double rows = plan->plan_rows;

	if (wide_is_cheap(plan))
		wide_select_numbers(
			psprintf("SELECT pg_catalog.count(*)::pg_catalog.float8 FROM (%s) q", sql), &rows);
	return rows;
}

double
wide_table_rows(Oid relid)
{
	return wide_count_rows(psprintf("SELECT FROM %s", wide_qualified_name(relid)));
}
