/*
 * aggregate_kind.c
 *	  Recognizing the aggregates that a scan can compute.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_type.h"
#include "utils/fmgroids.h"
#include "utils/syscache.h"

#include "src/fdw/plan/aggregate_kind.h"

Oid
wide_extreme_operator(const Aggref *aggregate)
{
	if (aggregate->aggfnoid >= FirstGenbkiObjectId)
		return InvalidOid;

	HeapTuple tuple = SearchSysCache1(AGGFNOID, ObjectIdGetDatum(aggregate->aggfnoid));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", aggregate->aggfnoid);

	Oid result = ((Form_pg_aggregate) GETSTRUCT(tuple))->aggsortop;

	ReleaseSysCache(tuple);
	return result;
}

/* Types for which, of two values that compare equal, min and max both keep the later. */
static bool
has_plain_extremes(Oid type)
{
	return type == INT2OID || type == INT4OID || type == INT8OID || type == FLOAT4OID ||
		   type == FLOAT8OID || type == NUMERICOID || type == DATEOID || type == TIMEOID ||
		   type == TIMESTAMPOID || type == TIMESTAMPTZOID || type == TEXTOID;
}

WideAggregateKind
wide_aggregate_kind(const Aggref *aggregate)
{
	if (aggregate->aggdistinct != NIL || aggregate->aggorder != NIL || aggregate->aggfilter != NULL)
		return WIDE_AGGREGATE_NONE;

	switch (aggregate->aggfnoid)
	{
		case F_COUNT_:
			return WIDE_COUNT_ROWS;
		case F_COUNT_ANY:
			return WIDE_COUNT;
		case F_SUM_INT2:
			return WIDE_SUM_INT2;
		case F_SUM_INT4:
			return WIDE_SUM_INT4;
		case F_SUM_INT8:
			/* Alone among these, its partial result is not its final one. */
			return aggregate->aggsplit == AGGSPLIT_SIMPLE ? WIDE_SUM_INT8 : WIDE_AGGREGATE_NONE;
		case F_SUM_FLOAT4:
			return WIDE_SUM_FLOAT4;
		case F_SUM_FLOAT8:
			return WIDE_SUM_FLOAT8;
		default:
			if (has_plain_extremes(aggregate->aggtype) &&
				OidIsValid(wide_extreme_operator(aggregate)))
				return WIDE_EXTREME;
			return WIDE_AGGREGATE_NONE;
	}
}
