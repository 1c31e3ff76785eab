/*
 * aggregate.h
 *	  Computing count, sum, avg, min and max in the scan.
 */
#ifndef WIDE_FDW_RUN_AGGREGATE_H
#define WIDE_FDW_RUN_AGGREGATE_H

#include "src/fdw/plan/aggregate_kind.h"
#include "src/fdw/run/scan_state.h"

extern void wide_aggregator_begin(WideScan *scan);

/* The row of results for each group, and then NULL until the scan is started again. */
extern TupleTableSlot *wide_aggregator_next(WideScan *scan);

#endif /* WIDE_FDW_RUN_AGGREGATE_H */
