/*
 * timing.h
 *	  Running two queries against each other, on equal terms.
 */
#ifndef WIDE_ADVISE_COMPARE_TIMING_H
#define WIDE_ADVISE_COMPARE_TIMING_H

#include "nodes/pg_list.h"

#include "src/advise/compare/stopwatch.h"

typedef struct WideTimedQuery
{
	const char *sql;
	uint64 rows;
	List *relids; /* the tables that its plan reads */

	/* With iterations.  The first two are of execution alone. */
	double median_ms;
	int64 buffers;
	double planning_ms;
} WideTimedQuery;

/*
 * Runs both sides read-only, under the active snapshot: once to compare their
 * rows, then so many times to measure.  True if they give the same rows, in any
 * order.  Warns of what makes the trial unfair.  The caller is connected to SPI.
 */
extern bool wide_trial(WideTimedQuery sides[WIDE_TRIAL_SIDES], int iterations);

#endif /* WIDE_ADVISE_COMPARE_TIMING_H */
