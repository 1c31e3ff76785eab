/*
 * compare.c
 *	  The measurements behind wide.compare.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "src/advise/timing.h"

#define MAX_ITERATIONS 1000000

PG_FUNCTION_INFO_V1(wide_run_trial);

static Datum
regclass_array(List *relids)
{
	Datum *elements = palloc(list_length(relids) * sizeof(Datum));
	ListCell *cell;

	foreach(cell, relids)
		elements[foreach_current_index(cell)] = ObjectIdGetDatum(lfirst_oid(cell));
	return PointerGetDatum(construct_array(elements, list_length(relids), REGCLASSOID, sizeof(Oid),
										   true, TYPALIGN_INT));
}

Datum
wide_run_trial(PG_FUNCTION_ARGS)
{
	static const char *const designs[WIDE_TRIAL_SIDES] = {"normalized", "query-first"};

	WideTimedQuery sides[WIDE_TRIAL_SIDES] = {{.sql = text_to_cstring(PG_GETARG_TEXT_PP(0))},
											  {.sql = text_to_cstring(PG_GETARG_TEXT_PP(1))}};
	int iterations = PG_GETARG_INT32(2);
	bool untimed = !PG_GETARG_BOOL(3);
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	if (iterations < 1 || iterations > MAX_ITERATIONS)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("iterations must be between 1 and %d", MAX_ITERATIONS));
	InitMaterializedSRF(fcinfo, 0);
	SPI_connect();

	bool same = wide_trial(sides, untimed ? 0 : iterations);

	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
		tuplestore_putvalues(
			result->setResult, result->setDesc,
			(Datum[]){CStringGetTextDatum(designs[i]), Int64GetDatum((int64) sides[i].rows),
					  BoolGetDatum(same), regclass_array(sides[i].relids),
					  Float8GetDatum(sides[i].median_ms), Int64GetDatum(sides[i].buffers),
					  Float8GetDatum(sides[i].planning_ms)},
			(bool[]){false, false, false, false, untimed, untimed, untimed});
	SPI_finish();
	return (Datum) 0;
}
