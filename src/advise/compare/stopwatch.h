/*
 * stopwatch.h
 *	  Timing runs, and telling a difference from noise.
 */
#ifndef WIDE_ADVISE_COMPARE_STOPWATCH_H
#define WIDE_ADVISE_COMPARE_STOPWATCH_H

/* The normalized design and the query-first one, in that order. */
#define WIDE_TRIAL_SIDES 2

/* Runs that are not measured, which fill caches and make plans. */
#define WIDE_WARMING_RUNS 2

/* What the backend has used: so far, or since an earlier reading. */
typedef struct WideUsage
{
	double ms;
	int64 buffers;
	int64 wal_bytes;
} WideUsage;

extern WideUsage wide_usage(void);
extern WideUsage wide_usage_since(WideUsage start);

/* Sorts the samples. */
extern double wide_median(double *samples, int count);

/* Tells the user if sorted times, so many of each side, do not show which is faster. */
extern void wide_notice_noise(double *times[WIDE_TRIAL_SIDES], int count);

#endif /* WIDE_ADVISE_COMPARE_STOPWATCH_H */
