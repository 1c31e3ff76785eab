/*
 * cql_probe.c
 *	  What tests need to reach the parts of a plan that wide.cql has no use for.
 *
 * The extension does not declare these functions: sql/cql_plans.sql does.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "src/cql/run/script.h"

static CqlPlan *
prepare(const JsonbValue *text, const char *keyspace)
{
	if (text == NULL || text->type != jbvString)
		elog(ERROR, "a call starts with its statement");
	return cql_prepare(text->val.string.val, text->val.string.len,
					   (CqlNamespace){.keyspace = keyspace});
}

/* A call is an array of a statement and its values.  Those that are left out are unset. */
static const CqlValue *const *
values_of(JsonbContainer *call, const CqlPlan *plan)
{
	const CqlValue **values = cql_new_items(plan->nmarkers);

	for (int i = 0; i < plan->nmarkers; i++)
	{
		const JsonbValue *json = getIthJsonbValueFromContainer(call, i + 1);
		const CqlMarker *marker = &plan->markers[i];

		values[i] =
			json && marker->type ? cql_from_json(marker->type, json, marker->receiver) : CQL_UNSET;
	}
	return values;
}

/* (statement text) -> its markers and its columns */
PG_FUNCTION_INFO_V1(wide_cql_probe_plan);
Datum
wide_cql_probe_plan(PG_FUNCTION_ARGS)
{
	const char *statement = text_to_cstring(PG_GETARG_TEXT_PP(0));
	const CqlPlan *plan = cql_prepare(statement, strlen(statement), (CqlNamespace){0});
	StringInfo out = makeStringInfo();

	for (const CqlMarker *marker = plan->markers; marker < plan->markers + plan->nmarkers; marker++)
	{
		if (marker->type != NULL)
			appendStringInfo(out, "%s.%s %s, ", marker->table->name, marker->name,
							 cql_format_type(marker->type));
	}
	appendStringInfoString(out, "partition");
	for (int i = 0; plan->partition_markers != NULL && i < plan->table->npartition; i++)
		appendStringInfo(out, " %d", plan->partition_markers[i]);
	for (int i = 0; i < plan->ncolumns; i++)
		appendStringInfo(out, "%s%s %s", i == 0 ? " -> " : ", ", plan->columns[i].name,
						 cql_format_type(plan->columns[i].type));
	PG_RETURN_TEXT_P(cstring_to_text(out->data));
}

/* (call jsonb, keyspace text, page_size int, from bytea) -> its rows, and then the next position */
PG_FUNCTION_INFO_V1(wide_cql_probe_page);
Datum
wide_cql_probe_page(PG_FUNCTION_ARGS)
{
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);

	JsonbContainer *given = &PG_GETARG_JSONB_P(0)->root;
	const bytea *from = PG_GETARG_BYTEA_PP(3);
	const CqlPlan *plan =
		prepare(getIthJsonbValueFromContainer(given, 0), text_to_cstring(PG_GETARG_TEXT_PP(1)));
	CqlSink *sink = cql_json_sink((ReturnSetInfo *) fcinfo->resultinfo);
	CqlCall call = {.values = values_of(given, plan),
					.page = {.size = PG_GETARG_INT32(2),
							 .from = {(const uint8 *) VARDATA_ANY(from), VARSIZE_ANY_EXHDR(from)}},
					.command = {.sink = sink, .as_cassandra = true}};

	cql_execute(plan, &call);
	if (call.page.next.len > 0)
	{
		CqlResultColumn column = {"next", cql_scalar_type(CQL_BLOB)};
		const CqlValue *next = cql_value(.bytes = (const char *) call.page.next.data,
										 .length = (int) call.page.next.len);

		sink->begin(sink, 1, &column);
		sink->row(sink, &next);
	}
	return (Datum) 0;
}

/* (calls jsonb, timestamp bigint) -> the outcome of their batch */
PG_FUNCTION_INFO_V1(wide_cql_probe_batch);
Datum
wide_cql_probe_batch(PG_FUNCTION_ARGS)
{
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);

	JsonbContainer *calls = &PG_GETARG_JSONB_P(0)->root;
	int64 timestamp = PG_GETARG_INT64(1);
	int count = (int) JsonContainerSize(calls);
	const CqlPlan **plans = (const CqlPlan **) palloc(sizeof(CqlPlan *) * count);
	const CqlValue *const **values = (const CqlValue *const **) palloc(sizeof(CqlValue **) * count);

	for (int i = 0; i < count; i++)
	{
		const JsonbValue *call = getIthJsonbValueFromContainer(calls, i);

		if (call->type != jbvBinary)
			elog(ERROR, "a call is an array");
		plans[i] = prepare(getIthJsonbValueFromContainer(call->val.binary.data, 0), NULL);
		values[i] = values_of(call->val.binary.data, plans[i]);
	}
	cql_execute_batch(
		CQL_UNLOGGED_BATCH, count, plans, values,
		&(CqlCall){.timestamp = &timestamp,
				   .command.as_cassandra = true,
				   .command.sink = cql_json_sink((ReturnSetInfo *) fcinfo->resultinfo)});
	return (Datum) 0;
}
