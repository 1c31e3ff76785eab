/*
 * clock.c
 *	  "Now", and the arithmetic of TTLs, which saturates rather than wraps.
 */
#include "postgres.h"

#include "access/parallel.h"
#include "access/xact.h"
#include "common/int.h"
#include "tcop/pquery.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "lsm.h"
#include "src/settings.h"
#include "src/types/clock.h"

/* The time of the transaction's snapshot, as a number and in decimal; 0 until it is needed. */
static TimestampTz snapshot_time = 0;
static char snapshot_time_text[32];

/* A procedure that commits starts new transactions within one statement. */
TimestampTz
wide_statement_time(void)
{
	return Max(GetCurrentStatementStartTimestamp(), GetCurrentTransactionStartTimestamp());
}

static void
forget_snapshot_time(void *arg)
{
	snapshot_time = 0;
}

/*
 * Purging spares only what expires after a snapshot was taken, which may be long
 * after its transaction or statement began.  So the clock is read afterwards.
 * Parallel workers learn the time from a setting, which a rollback to a savepoint
 * may have undone.  Where it is not set, they and the leader use the statement's.
 */
static TimestampTz
transaction_snapshot_time(void)
{
	static MemoryContextCallback on_end = {.func = forget_snapshot_time};

	if (IsParallelWorker())
		return *wide_snapshot_time != '\0' ? pg_strtoint64(wide_snapshot_time)
										   : wide_statement_time();
	if (snapshot_time == 0)
	{
		snapshot_time = IsInParallelMode() ? wide_statement_time() : GetCurrentTimestamp();
		pg_lltoa(snapshot_time, snapshot_time_text);
		MemoryContextRegisterResetCallback(TopTransactionContext, &on_end);
	}
	if (!IsInParallelMode() && strcmp(wide_snapshot_time, snapshot_time_text) != 0)
		set_config_option("wide.snapshot_time", snapshot_time_text, PGC_SUSET, PGC_S_SESSION,
						  GUC_ACTION_LOCAL, true, 0, false);
	return snapshot_time;
}

/* Each FETCH is a statement, but a cursor has one snapshot. */
static TimestampTz
statement_snapshot_time(void)
{
	if (ActivePortal != NULL && ActivePortal->queryDesc != NULL && !IsInParallelMode() &&
		ActiveSnapshotSet() && ActivePortal->queryDesc->snapshot == GetActiveSnapshot())
		return Max(ActivePortal->creation_time, GetCurrentTransactionStartTimestamp());
	return wide_statement_time();
}

TimestampTz
wide_now(void)
{
	bool lasting = IsolationUsesXactSnapshot() && FirstSnapshotSet;

	return (lasting ? transaction_snapshot_time() : statement_snapshot_time()) + wide_clock_offset;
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

bool
wide_has_elapsed(TimestampTz since, TimestampTz now, int milliseconds)
{
	return since > now || TimestampDifferenceExceeds(since, now, milliseconds);
}
