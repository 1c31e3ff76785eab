/*
 * stopwatch.c
 *	  Timing runs, and telling a difference from noise.
 */
#include "postgres.h"

#include "executor/instrument.h"

#include "src/advise/compare/stopwatch.h"

/* One query differs from itself by this much, as its plan happens to lie in memory. */
#define LEAST_DIFFERENCE 0.1

WideUsage
wide_usage(void)
{
	instr_time now;

	INSTR_TIME_SET_CURRENT(now);
	return (WideUsage){INSTR_TIME_GET_MILLISEC(now),
					   pgBufferUsage.shared_blks_hit + pgBufferUsage.shared_blks_read +
						   pgBufferUsage.local_blks_hit + pgBufferUsage.local_blks_read,
					   (int64) pgWalUsage.wal_bytes};
}

WideUsage
wide_usage_since(WideUsage start)
{
	WideUsage now = wide_usage();

	return (WideUsage){now.ms - start.ms, now.buffers - start.buffers,
					   now.wal_bytes - start.wal_bytes};
}

static int
compare_doubles(const void *a, const void *b)
{
	return (*(const double *) a > *(const double *) b) -
		   (*(const double *) a < *(const double *) b);
}

double
wide_median(double *samples, int count)
{
	qsort(samples, count, sizeof(double), compare_doubles);
	return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

/* The middle halves must lie apart, and the further the fewer the runs. */
void
wide_notice_noise(double *times[WIDE_TRIAL_SIDES], int count)
{
	int low = count / 4;
	int high = count - 1 - low;
	double margin = 1 + Max(LEAST_DIFFERENCE, 1.0 / count);

	if (times[0][low] <= times[1][high] * margin && times[1][low] <= times[0][high] * margin)
		ereport(NOTICE, errmsg("the two medians are within the noise of each other"),
				errdetail("The middle half of the runs took %.4f to %.4f ms normalized, and %.4f "
						  "to %.4f ms query-first.",
						  times[0][low], times[0][high], times[1][low], times[1][high]),
				errhint("Take neither for the faster, or run more iterations on a quiet server."));
}
