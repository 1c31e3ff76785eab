/*
 * advise.c
 *	  wide.advise and wide.advise_workload.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/regproc.h"
#include "utils/varlena.h"

#include "src/advise/design/columns.h"
#include "src/advise/judge/script.h"
#include "src/advise/judge/workload.h"
#include "src/compat.h"
#include "src/query/query.h"

enum
{
	OUT_PARTITION_KEY,
	OUT_CLUSTERING_KEY,
	OUT_DDL,
	OUT_REWRITTEN,
	OUT_CQL,
	OUT_PARTITION_ROWS,
	OUT_PARTITION_BYTES,
	OUT_NOTES,
	OUT_COUNT
};

enum
{
	WORKLOAD_QUERY,
	WORKLOAD_CALLS,
	WORKLOAD_VERDICT,
	WORKLOAD_DDL,
	WORKLOAD_REWRITTEN,
	WORKLOAD_NOTES,
	WORKLOAD_COUNT
};

PG_FUNCTION_INFO_V1(wide_advise);
PG_FUNCTION_INFO_V1(wide_advise_workload);

static Datum
text_array(List *strings)
{
	Datum *elements = palloc(list_length(strings) * sizeof(Datum));
	ListCell *cell;

	foreach(cell, strings)
		elements[foreach_current_index(cell)] = CStringGetTextDatum(lfirst(cell));
	return PointerGetDatum(
		construct_array(elements, list_length(strings), TEXTOID, -1, false, TYPALIGN_INT));
}

static Datum
rounded(double number)
{
	return Int64GetDatum((int64) Min(rint(number), 1e18));
}

Datum
wide_advise(PG_FUNCTION_ARGS)
{
	MemoryContext caller = CurrentMemoryContext;
	Datum values[OUT_COUNT];
	bool nulls[OUT_COUNT] = {0};
	List *taken = NIL;
	TupleDesc desc;

	if (PG_ARGISNULL(0))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("query cannot be null"));
	get_call_result_type(fcinfo, NULL, &desc);
	SPI_connect();
	MemoryContextSwitchTo(caller);

	WideAdvice *advice = wide_advice_on(wide_analyze_select(text_to_cstring(PG_GETARG_TEXT_PP(0))));
	const WideDesign *design = advice->design;
	RangeVar *name = PG_ARGISNULL(1)
						 ? wide_default_name(design, &taken)
						 : makeRangeVarFromNameList(textToQualifiedNameList(PG_GETARG_TEXT_PP(1)));
	double rows = advice->estimate.rows / Max(advice->estimate.partitions, 1);

	wide_write_out(advice, name, &taken);
	values[OUT_PARTITION_KEY] = CStringGetTextDatum(wide_design_key_text(design->partition, false));
	values[OUT_CLUSTERING_KEY] =
		CStringGetTextDatum(wide_design_key_text(design->clustering, true));
	nulls[OUT_CLUSTERING_KEY] = design->clustering == NIL;
	values[OUT_DDL] = CStringGetTextDatum(advice->ddl);
	values[OUT_REWRITTEN] = CStringGetTextDatum(advice->rewritten);
	values[OUT_CQL] = CStringGetTextDatum(wide_design_cql(design, name));
	values[OUT_PARTITION_ROWS] = rounded(rows);
	values[OUT_PARTITION_BYTES] = rounded(rows * advice->estimate.row_bytes);
	values[OUT_NOTES] = text_array(wide_advice_notes(advice));

	Datum result = HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(desc), values, nulls));

	SPI_finish();
	return result;
}

static List *
given_statements(ArrayType *queries)
{
	List *statements = NIL;
	Datum *texts;
	bool *nulls;
	int count;

	deconstruct_array(queries, TEXTOID, -1, false, TYPALIGN_INT, &texts, &nulls, &count);
	for (int i = 0; i < count; i++)
		statements = lappend(statements,
							 wide_given_statement(nulls[i] ? NULL : TextDatumGetCString(texts[i])));
	return statements;
}

static void
put_finding(ReturnSetInfo *result, const WideFinding *finding)
{
	const WideStatement *statement = finding->statement;
	const WideAdvice *advice = finding->advice;
	Datum values[WORKLOAD_COUNT] = {0};
	bool nulls[WORKLOAD_COUNT] = {0};

	nulls[WORKLOAD_QUERY] = statement->text == NULL;
	if (statement->text != NULL)
		values[WORKLOAD_QUERY] = CStringGetTextDatum(statement->text);
	nulls[WORKLOAD_CALLS] = !statement->recorded;
	values[WORKLOAD_CALLS] = Int64GetDatum(statement->calls);
	nulls[WORKLOAD_VERDICT] = nulls[WORKLOAD_DDL] = nulls[WORKLOAD_REWRITTEN] = advice == NULL;
	if (advice != NULL)
	{
		values[WORKLOAD_VERDICT] = CStringGetTextDatum(advice->verdict.name);
		values[WORKLOAD_DDL] = CStringGetTextDatum(advice->ddl);
		values[WORKLOAD_REWRITTEN] = CStringGetTextDatum(advice->rewritten);
	}
	values[WORKLOAD_NOTES] =
		text_array(advice != NULL ? wide_advice_notes(advice) : list_make1(finding->refusal));
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

Datum
wide_advise_workload(PG_FUNCTION_ARGS)
{
	MemoryContext caller = CurrentMemoryContext;

	if (PG_ARGISNULL(1) || PG_GETARG_INT32(1) < 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("top must be at least 1"));
	InitMaterializedSRF(fcinfo, 0);
	SPI_connect();
	MemoryContextSwitchTo(caller);

	List *findings = PG_ARGISNULL(0)
						 ? wide_judge_workload(wide_recorded_reads(), PG_GETARG_INT32(1))
						 : wide_judge_workload(given_statements(PG_GETARG_ARRAYTYPE_P(0)), INT_MAX);

	foreach_ptr(WideFinding, finding, findings)
		put_finding((ReturnSetInfo *) fcinfo->resultinfo, finding);
	SPI_finish();
	return (Datum) 0;
}
