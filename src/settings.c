/*
 * settings.c
 *	  The wide.* settings.
 */
#include "postgres.h"

#include <limits.h>

#include "utils/guc.h"
#include "utils/plancache.h"

#include "src/settings.h"

bool wide_allow_filtering = false;
int wide_joins = WIDE_JOINS_KEYED;
int wide_tombstone_warn_threshold = 100000;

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

void
wide_define_settings(void)
{
	define_query_settings();

	MarkGUCPrefixReserved("wide");
}
