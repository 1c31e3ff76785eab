/*
 * clock.c
 *	  "Now", and the arithmetic of TTLs, which saturates rather than wraps.
 */
#include "postgres.h"

#include "access/xact.h"
#include "common/int.h"
#include "utils/timestamp.h"

#include "lsm.h"
#include "src/settings.h"
#include "src/types/clock.h"

/* A procedure that commits starts new transactions within one statement. */
TimestampTz
wide_statement_time(void)
{
	return Max(GetCurrentStatementStartTimestamp(), GetCurrentTransactionStartTimestamp());
}

TimestampTz
wide_now(void)
{
	return wide_statement_time() + wide_clock_offset;
}

void
wide_check_clock_for_write(void)
{
	if (wide_clock_offset != 0)
		ereport(ERROR, errcode(ERRCODE_READ_ONLY_SQL_TRANSACTION),
				errmsg("cannot write to a wide table while \"wide.clock_offset\" is set"),
				errhint("Run RESET wide.clock_offset."));
}

int64
wide_expiry(TimestampTz start, int64 ttl)
{
	int64 expiry;

	if (ttl == 0 || pg_add_s64_overflow(start, ttl, &expiry) || expiry >= END_TIMESTAMP)
		return LSM_NEVER;
	return expiry;
}

/* Years and months have the lengths that extract(epoch from ...) gives them. */
int64
wide_ttl_from_interval(const Interval *interval)
{
	int years = interval->month / MONTHS_PER_YEAR;
	int months = interval->month % MONTHS_PER_YEAR;
	int64 quarter_days =
		(int64) (4 * DAYS_PER_YEAR) * years + 4 * ((int64) DAYS_PER_MONTH * months + interval->day);
	int64 ttl;

	if (pg_mul_s64_overflow(quarter_days, USECS_PER_DAY / 4, &ttl) ||
		pg_add_s64_overflow(ttl, interval->time, &ttl))
		ttl = quarter_days < 0 ? PG_INT64_MIN : PG_INT64_MAX;
	if (ttl < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("ttl must not be negative"),
				errhint("A ttl of zero means no expiry."));
	return ttl;
}
