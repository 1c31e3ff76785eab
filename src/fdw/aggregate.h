/*
 * aggregate.h
 *	  Computing count, sum, min and max in the scan.
 */
#ifndef WIDE_FDW_AGGREGATE_H
#define WIDE_FDW_AGGREGATE_H

#include "src/fdw/scan_state.h"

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

extern void wide_aggregator_begin(WideScan *scan);

/* The one row of results, and then NULL until the scan is started again. */
extern TupleTableSlot *wide_aggregator_next(WideScan *scan);

#endif /* WIDE_FDW_AGGREGATE_H */
