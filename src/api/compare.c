/*
 * compare.c
 *	  The measurements behind wide.compare and wide.compare_writes.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "src/advise/judge/attempt.h"
#include "src/advise/compare/timing.h"
#include "src/advise/judge/upkeep.h"
#include "src/advise/compare/write_timing.h"
#include "src/catalog/lookup.h"
#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/query/expand.h"
#include "src/query/query.h"
#include "src/view/keyed/definition.h"

#define MAX_ITERATIONS 1000000

PG_FUNCTION_INFO_V1(wide_run_trial);
PG_FUNCTION_INFO_V1(wide_compare_writes);
PG_FUNCTION_INFO_V1(wide_copy_upkeep);

static const char *const designs[WIDE_TRIAL_SIDES] = {"normalized", "query-first"};

static int
iterations_arg(FunctionCallInfo fcinfo)
{
	int iterations = PG_GETARG_INT32(2);

	if (iterations < 1 || iterations > MAX_ITERATIONS)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("iterations must be between 1 and %d", MAX_ITERATIONS));
	return iterations;
}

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
	WideTimedQuery sides[WIDE_TRIAL_SIDES] = {{.sql = text_to_cstring(PG_GETARG_TEXT_PP(0))},
											  {.sql = text_to_cstring(PG_GETARG_TEXT_PP(1))}};
	int iterations = iterations_arg(fcinfo);
	bool untimed = !PG_GETARG_BOOL(3);
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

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

Datum
wide_compare_writes(PG_FUNCTION_ARGS)
{
	WideTimedWrite sides[WIDE_TRIAL_SIDES] = {0};
	int iterations = iterations_arg(fcinfo);
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);
	SPI_connect();
	wide_write_trial(text_to_cstring(PG_GETARG_TEXT_PP(0)), PG_GETARG_OID(1), iterations, sides);
	for (int i = 0; i < WIDE_TRIAL_SIDES; i++)
		tuplestore_putvalues(result->setResult, result->setDesc,
							 (Datum[]){CStringGetTextDatum(designs[i]),
									   Int64GetDatum((int64) sides[i].rows),
									   Float8GetDatum(rint(sides[i].median.ms * 1e4) / 1e4),
									   Int64GetDatum(sides[i].median.buffers),
									   Int64GetDatum(sides[i].median.wal_bytes),
									   Int64GetDatum(sides[i].extra_writes)},
							 (bool[6]){0});
	SPI_finish();
	return (Datum) 0;
}

typedef struct Copy
{
	Oid relid;
	List *upkeep;
} Copy;

static void
count_upkeep(void *arg)
{
	Copy *copy = arg;
	WideSavedRole saved = wide_become_owner(GetUserId());
	char *source = wide_deparse_query(wide_source_query(wide_view_source(copy->relid)), false);

	copy->upkeep = wide_upkeep_of(wide_expand_query(wide_analyze_select(source)), -1);
	wide_leave_owner(saved);
}

/* It counts as the copy's owner, whose query that is, and tells those who may read the copy. */
Datum
wide_copy_upkeep(PG_FUNCTION_ARGS)
{
	Copy copy = {.relid = PG_GETARG_OID(0)};
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);
	if (!wide_view_options(copy.relid).denormalized || wide_view_options(copy.relid).manual ||
		pg_class_aclcheck(copy.relid, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
		return (Datum) 0;
	SPI_connect();

	ErrorData *error = wide_attempt_as(wide_relation_owner(copy.relid), count_upkeep, &copy);

	if (error != NULL)
		ReThrowError(error);
	foreach_ptr(WideUpkeep, table, copy.upkeep)
		tuplestore_putvalues(
			result->setResult, result->setDesc,
			(Datum[]){ObjectIdGetDatum(table->relid), Float8GetDatum(table->writes)},
			(bool[]){false, table->table_rows == 0});
	SPI_finish();
	return (Datum) 0;
}
