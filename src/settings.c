/*
 * settings.c
 *	  The wide.* settings.
 */
#include "postgres.h"

#include <limits.h>

#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/guc.h"
#include "utils/plancache.h"

#include "src/compat.h"
#include "src/settings.h"

bool wide_allow_filtering = false;
int wide_joins = WIDE_JOINS_KEYED;
int wide_tombstone_warn_threshold = 100000;

int wide_shared_memory = 48 * 1024;
int wide_log_size = 8 * 1024;
int wide_batch_memory = 64 * 1024;
int wide_read_cache = 4 * 1024;
int wide_max_workers = 4;
int wide_freeze_delay = -1;
int64 wide_clock_offset = 0;
char *wide_snapshot_time = NULL;
static char *clock_offset_text = NULL;

/* Far enough for any test, and too near for a timestamp to overflow. */
#define MAX_CLOCK_OFFSET_YEARS 10000

static const struct config_enum_entry joins_options[] = {
	{"none", WIDE_JOINS_NONE, false},
	{"keyed", WIDE_JOINS_KEYED, false},
	{"any", WIDE_JOINS_ANY, false},
	{NULL, 0, false},
};

/* A cached plan holds the guard's verdict, so it must not outlive the guard's settings. */
static void
assign_allow_filtering(bool value, void *extra)
{
	if (value != wide_allow_filtering)
		ResetPlanCache();
}

static void
assign_joins(int value, void *extra)
{
	if (value != wide_joins)
		ResetPlanCache();
}

static void
define_query_settings(void)
{
	DefineCustomBoolVariable("wide.allow_filtering",
							 "Allows conditions on a wide table without its partition key.",
							 "Such a query reads the whole table.", &wide_allow_filtering, false,
							 PGC_USERSET, GUC_EXPLAIN, NULL, assign_allow_filtering, NULL);

	DefineCustomEnumVariable("wide.joins", "Sets which joins may involve a wide table.",
							 "With keyed, a join must reach each wide table by its partition key.",
							 &wide_joins, WIDE_JOINS_KEYED, joins_options, PGC_USERSET, GUC_EXPLAIN,
							 NULL, assign_joins, NULL);

	DefineCustomIntVariable("wide.tombstone_warn_threshold",
							"Sets how many tombstones a scan may pass without a warning.",
							"-1 turns the warning off.", &wide_tombstone_warn_threshold, 100000, -1,
							INT_MAX, PGC_USERSET, 0, NULL, NULL, NULL);
}

/* A check hook must not throw, so this takes interval_in()'s steps itself. */
static bool
check_clock_offset(char **text, void **extra, GucSource source)
{
	char work[256];
	char *fields[MAXDATEFIELDS];
	int types[MAXDATEFIELDS];
	int nfields;
	int kind;
	struct pg_itm_in parts = {0};
	int error = ParseDateTime(*text, work, sizeof(work), fields, types, MAXDATEFIELDS, &nfields);

	if (error == 0)
		error = DecodeInterval(fields, types, nfields, INTERVAL_FULL_RANGE, &kind, &parts);
	if (error == DTERR_BAD_FORMAT)
		error = DecodeISO8601Interval(*text, &kind, &parts);

	double days =
		DAYS_PER_YEAR * parts.tm_year + (double) DAYS_PER_MONTH * parts.tm_mon + parts.tm_mday;
	double offset = days * USECS_PER_DAY + (double) parts.tm_usec;

	if (error != 0 || kind != DTK_DELTA || offset < 0 ||
		offset > MAX_CLOCK_OFFSET_YEARS * DAYS_PER_YEAR * USECS_PER_DAY)
	{
		GUC_check_errdetail("The offset is an interval of zero to %d years, such as '31 days'.",
							MAX_CLOCK_OFFSET_YEARS);
		return false;
	}
	*extra = guc_malloc(LOG, sizeof(int64));
	if (*extra != NULL)
		*(int64 *) *extra = (int64) offset;
	return *extra != NULL;
}

static void
assign_clock_offset(const char *text, void *extra)
{
	wide_clock_offset = *(const int64 *) extra;
}

static void
define_store_settings(void)
{
	DefineCustomIntVariable("wide.shared_memory", "Sets the shared memory for all memtables.",
							"It is read when a wide table is first used after the server starts.",
							&wide_shared_memory, 48 * 1024, 0, 16 * 1024 * 1024, PGC_SIGHUP,
							GUC_UNIT_KB, NULL, NULL, NULL);

	DefineCustomIntVariable(
		"wide.log_size", "Sets how long a wide table's log grows before it is flushed.",
		"A statement that writes an eighth of this bypasses the log.", &wide_log_size, 8 * 1024, 16,
		1024 * 1024, PGC_SUSET, GUC_UNIT_KB, NULL, NULL, NULL);

	DefineCustomIntVariable(
		"wide.batch_memory", "Sets the memory in which a session sorts the rows that it loads.",
		"All the wide tables that it is writing to share it.", &wide_batch_memory, 64 * 1024, 64,
		MAX_KILOBYTES, PGC_USERSET, GUC_UNIT_KB, NULL, NULL, NULL);

	DefineCustomIntVariable("wide.read_cache",
							"Sets the memory in which a session keeps indexes and symbol tables.",
							"All the wide tables that it reads share it.", &wide_read_cache,
							4 * 1024, 0, 1024 * 1024, PGC_USERSET, GUC_UNIT_KB, NULL, NULL, NULL);

	DefineCustomIntVariable(
		"wide.max_workers", "Sets how many workers may flush and compact at once.",
		"With none to be had, writers and autovacuum do the work.", &wide_max_workers, 4, 0,
		WIDE_MAX_WORKERS, PGC_SUSET, 0, NULL, NULL, NULL);

	DefineCustomIntVariable(
		"wide.freeze_delay", "Sets how long new rows stay unfrozen, for queries on standbys.",
		"-1 means 15 minutes while a standby without feedback is connected.", &wide_freeze_delay,
		-1, -1, INT_MAX, PGC_SIGHUP, GUC_UNIT_S, NULL, NULL, NULL);

	DefineCustomStringVariable(
		"wide.clock_offset", "Shows wide tables as they will be after an interval.",
		"Meanwhile they cannot be written to.", &clock_offset_text, "0", PGC_USERSET, GUC_EXPLAIN,
		check_clock_offset, assign_clock_offset, NULL);

	DefineCustomStringVariable(
		"wide.snapshot_time", "Tells parallel workers by what time rows expire.", NULL,
		&wide_snapshot_time, "", PGC_SUSET,
		GUC_NO_SHOW_ALL | GUC_NO_RESET_ALL | GUC_NOT_IN_SAMPLE | GUC_DISALLOW_IN_FILE, NULL, NULL,
		NULL);
}

void
wide_define_settings(void)
{
	define_store_settings();
	define_query_settings();

	MarkGUCPrefixReserved("wide");
}
