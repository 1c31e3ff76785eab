/*
 * advise.c
 *	  wide.advise.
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

#include "src/advise/columns.h"
#include "src/advise/script.h"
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

PG_FUNCTION_INFO_V1(wide_advise);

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
