/*
 * bucket.c
 *	  wide.bucket and wide.buckets: cutting time into partitions of equal width.
 *
 * Everything is in UTC.  Widths in months count from January 2000, and others
 * from Monday the 3rd, so that years, quarters and weeks start as they do in
 * date_trunc.  These values are stored in keys: they must never change.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "common/int.h"
#include "fmgr.h"
#include "utils/array.h"
#include "utils/datetime.h"
#include "utils/timestamp.h"

#include "src/compat.h"

#define MAX_BUCKETS 1000000
#define ORIGIN_YEAR 2000
#define ORIGIN_DAY (2 * USECS_PER_DAY)

/* One of the two is zero, and the other positive. */
typedef struct Width
{
	int32 months;
	int64 microseconds;
} Width;

PG_FUNCTION_INFO_V1(wide_bucket);
PG_FUNCTION_INFO_V1(wide_buckets);

static Width
parse_width(const Interval *interval)
{
	Width width = {interval->month, 0};

	if (interval->month != 0 && (interval->day != 0 || interval->time != 0))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("bucket width cannot mix months with days or time"),
				errdetail("Months differ in length."));
	if (pg_mul_s64_overflow(interval->day, USECS_PER_DAY, &width.microseconds) ||
		pg_add_s64_overflow(width.microseconds, interval->time, &width.microseconds))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("bucket width is out of range"));
	if (width.months <= 0 && width.microseconds <= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("bucket width must be greater than zero"));
	return width;
}

static int64
divide_down(int64 dividend, int64 divisor)
{
	return dividend / divisor - (dividend % divisor < 0);
}

/* Which bucket a finite time is in, counting from the origin. */
static int64
bucket_number(TimestampTz time, Width width)
{
	if (width.months == 0)
		return divide_down(time - ORIGIN_DAY, width.microseconds);

	int year;
	int month;
	int day;

	j2date((int) (divide_down(time, USECS_PER_DAY) + POSTGRES_EPOCH_JDATE), &year, &month, &day);
	return divide_down((int64) (year - ORIGIN_YEAR) * MONTHS_PER_YEAR + month - 1, width.months);
}

/* A bucket can start before the earliest time that there is. */
static TimestampTz
bucket_start(int64 number, Width width)
{
	TimestampTz start = DT_NOBEGIN;

	if (width.months == 0)
	{
		if (!pg_mul_s64_overflow(number, width.microseconds, &start))
			start += ORIGIN_DAY;
	}
	else
	{
		int64 months = number * width.months;
		int64 years = divide_down(months, MONTHS_PER_YEAR);
		int year = (int) (ORIGIN_YEAR + years);
		int month = (int) (months - years * MONTHS_PER_YEAR) + 1;

		if (IS_VALID_JULIAN(year, month, 1))
			start = (date2j(year, month, 1) - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY;
	}
	if (!IS_VALID_TIMESTAMP(start))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("start of bucket is out of range"));
	return start;
}

Datum
wide_bucket(PG_FUNCTION_ARGS)
{
	TimestampTz time = PG_GETARG_TIMESTAMPTZ(0);
	Width width = parse_width(PG_GETARG_INTERVAL_P(1));

	if (TIMESTAMP_NOT_FINITE(time))
		PG_RETURN_TIMESTAMPTZ(time);
	PG_RETURN_TIMESTAMPTZ(bucket_start(bucket_number(time, width), width));
}

Datum
wide_buckets(PG_FUNCTION_ARGS)
{
	TimestampTz first = PG_GETARG_TIMESTAMPTZ(0);
	TimestampTz last = PG_GETARG_TIMESTAMPTZ(1);
	Width width = parse_width(PG_GETARG_INTERVAL_P(2));
	int64 steps;

	if (first > last)
		PG_RETURN_ARRAYTYPE_P(construct_empty_array(TIMESTAMPTZOID));
	if (TIMESTAMP_NOT_FINITE(first) || TIMESTAMP_NOT_FINITE(last) ||
		pg_sub_s64_overflow(bucket_number(last, width), bucket_number(first, width), &steps) ||
		steps >= MAX_BUCKETS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("range of time spans more than %d buckets", MAX_BUCKETS),
				errhint("Use wider buckets or a shorter range."));

	int64 number = bucket_number(first, width);
	int count = (int) steps + 1;
	Datum *starts = palloc(count * sizeof(Datum));

	for (int i = 0; i < count; i++)
		starts[i] = TimestampTzGetDatum(bucket_start(number + i, width));
	PG_RETURN_ARRAYTYPE_P(construct_array(starts, count, TIMESTAMPTZOID, sizeof(TimestampTz),
										  FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
}
