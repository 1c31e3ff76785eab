/*
 * aggregate_kind.h
 *	  Recognizing the aggregates that a scan can compute.
 */
#ifndef WIDE_FDW_PLAN_AGGREGATE_KIND_H
#define WIDE_FDW_PLAN_AGGREGATE_KIND_H

#include "nodes/primnodes.h"

typedef enum WideAggregateKind
{
	WIDE_AGGREGATE_NONE, /* one that is left to the executor */
	WIDE_COUNT_ROWS,
	WIDE_COUNT,
	WIDE_SUM_INT2,
	WIDE_SUM_INT4,
	WIDE_SUM_INT8,
	WIDE_SUM_FLOAT4,
	WIDE_SUM_FLOAT8,
	WIDE_EXTREME /* min or max */
} WideAggregateKind;

extern WideAggregateKind wide_aggregate_kind(const Aggref *aggregate);

/* The operator by which a built-in min or max sorts, or InvalidOid. */
extern Oid wide_extreme_operator(const Aggref *aggregate);

#endif /* WIDE_FDW_PLAN_AGGREGATE_KIND_H */
