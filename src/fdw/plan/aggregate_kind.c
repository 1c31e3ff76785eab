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
#include "src/fdw/plan/vector_test.h"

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
		case F_COUNT_ANY:
			return WIDE_COUNT;
		case F_SUM_INT2:
		case F_SUM_INT4:
		case F_SUM_INT8:
		case F_SUM_FLOAT4:
		case F_SUM_FLOAT8:
			return WIDE_SUM;
		case F_AVG_INT2:
		case F_AVG_INT4:
		case F_AVG_INT8:
		case F_AVG_FLOAT4:
		case F_AVG_FLOAT8:
			return WIDE_AVERAGE;
		default:
			if (has_plain_extremes(aggregate->aggtype) &&
				OidIsValid(wide_extreme_operator(aggregate)))
				return WIDE_EXTREME;
			return WIDE_AGGREGATE_NONE;
	}
}

Expr *
wide_aggregate_argument(const Aggref *aggregate)
{
	return aggregate->args != NIL ? linitial_node(TargetEntry, aggregate->args)->expr : NULL;
}

bool
wide_aggregate_operand(const WideTable *table, WideAggregateKind kind, Expr *argument,
					   WideOperand *operand)
{
	*operand = (WideOperand){0};
	if (argument == NULL)
		return true;
	if (kind != WIDE_COUNT)
		return wide_vector_operand(table, argument, operand);
	if (IsA(argument, Const))
		return !((Const *) argument)->constisnull;
	operand->attnum = wide_plain_column(argument);
	return operand->attnum != InvalidAttrNumber;
}
