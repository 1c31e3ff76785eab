/*
 * write_timing.h
 *	  Timing a statement with a copy's upkeep and without it.
 */
#ifndef WIDE_ADVISE_COMPARE_WRITE_TIMING_H
#define WIDE_ADVISE_COMPARE_WRITE_TIMING_H

#include "src/advise/compare/stopwatch.h"

/* Of one execution. */
typedef struct WideTimedWrite
{
	uint64 rows;
	WideUsage median;
	int64 extra_writes; /* rows of the copy and of its views */
} WideTimedWrite;

/* Every execution is rolled back.  The caller is connected to SPI. */
extern void wide_write_trial(const char *sql, Oid copy, int iterations,
							 WideTimedWrite sides[WIDE_TRIAL_SIDES]);

#endif /* WIDE_ADVISE_COMPARE_WRITE_TIMING_H */
