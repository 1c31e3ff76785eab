/*
 * warnings.c
 *	  What goes wrong with a partition key: hotspots, and partitions too wide.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "datatype/timestamp.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

#include "src/advise/design/columns.h"
#include "src/advise/judge/estimate.h"
#include "src/query/query.h"

/* Cassandra's rules of thumb for one partition. */
#define MAX_PARTITION_ROWS 100000.0
#define MAX_PARTITION_BYTES (100.0 * 1024 * 1024)

/* A partition that would stay within them for this long may as well grow. */
#define HORIZON_YEARS 25

/* Fewer partitions than this cannot fall evenly on even a small ring. */
#define FEW_PARTITIONS 32

/* A value dominates with this share of all rows, if that is this many times the average. */
#define DOMINANT_SHARE 0.1
#define DOMINANT_FACTOR 3

/* Fewer rows than this in a partition show neither skew nor a rate of growth. */
#define TELLING_ROWS 50

/* Widest first. */
static const struct
{
	const char *text;
	double seconds;
} widths[] = {{"1 year", SECS_PER_YEAR},	 {"1 month", 31 * SECS_PER_DAY},
			  {"1 week", 7 * SECS_PER_DAY},	 {"1 day", SECS_PER_DAY},
			  {"1 hour", SECS_PER_HOUR},	 {"10 minutes", 10 * SECS_PER_MINUTE},
			  {"1 minute", SECS_PER_MINUTE}, {"1 second", 1}};

static void
warn_of_hotspot(WideDesign *design, const WideDesignEstimate *estimate)
{
	char *key = wide_design_key_text(design->partition, false);
	double share = estimate->largest / estimate->rows;

	if (wide_design_is_one_partition(design))
		wide_design_note(design,
						 "hotspot: the query has no equality, so all rows are in one partition, "
						 "which one node of a cluster would serve.");
	else if (estimate->partitions < FEW_PARTITIONS)
		wide_design_note(design,
						 "hotspot: (%s) has only %.0f value%s, too few to spread over a cluster, "
						 "and the largest has %.0f%% of the rows. Add a column with many values "
						 "to the query's equalities.",
						 key, estimate->partitions, estimate->partitions == 1 ? "" : "s",
						 100 * share);
	else if (share >= DOMINANT_SHARE && share * estimate->partitions >= DOMINANT_FACTOR)
		wide_design_note(design,
						 "hotspot: one value of (%s) has %.0f%% of the rows, so one node of a "
						 "cluster would take that share of the load. wide.distribution shows it.",
						 key, 100 * share);
}

/* Whether the partition key has a time in it, so that each partition ends. */
static bool
is_bucketed(const WideDesign *design)
{
	ListCell *cell;
	ListCell *var;

	foreach(cell, design->partition)
		foreach(var, pull_vars_of_level((Node *) ((WideDesignColumn *) lfirst(cell))->origin, 0))
			if (wide_is_time(lfirst(var)))
				return true;
	return false;
}

/* The time column as the query would write it, made a timestamptz by no session's zone. */
static const char *
time_text(const WideDesign *design, const WideDesignColumn *time)
{
	const char *text = quote_identifier(time->name);

	if (IsA(time->origin, Var))
	{
		const Var *var = (Var *) time->origin;
		RangeTblEntry *entry = rt_fetch(var->varno, design->asked->rtable);

		text = quote_qualified_identifier(design->join->ntables > 1 ? entry->eref->aliasname : NULL,
										  get_rte_attribute_name(entry, var->varattno));
	}
	return getBaseType(exprType((Node *) time->origin)) == TIMESTAMPTZOID
			   ? text
			   : psprintf("%s::timestamp AT TIME ZONE 'UTC'", text);
}

/* How to keep a partition within so many rows, as a sentence. */
static const char *
remedy(const WideDesign *design, const WideDesignEstimate *estimate, double limit)
{
	if (estimate->time == NULL || estimate->span <= 0)
		return "Split it with one more equality, such as a bucket of time.";

	double rate = estimate->largest / estimate->span;
	size_t fit = 0;

	while (fit < lengthof(widths) - 1 && rate * widths[fit].seconds > limit)
		fit++;
	return psprintf(
		"A bucket of %1$s would hold about %2$.0f rows: add wide.bucket(%3$s, '%1$s') = "
		"ANY (wide.buckets(first, last, '%1$s')) to the query, and ask again.",
		widths[fit].text, rate * widths[fit].seconds, time_text(design, estimate->time));
}

static void
warn_of_width(WideDesign *design, const WideDesignEstimate *estimate)
{
	double limit = Min(MAX_PARTITION_ROWS, MAX_PARTITION_BYTES / Max(estimate->row_bytes, 1));
	int64 bytes = (int64) (estimate->largest * estimate->row_bytes);

	if (estimate->largest > limit)
		wide_design_note(
			design,
			"wide partition: the largest has about %.0f rows in %s, past 100,000 rows or 100 MB. %s",
			estimate->largest,
			TextDatumGetCString(DirectFunctionCall1(pg_size_pretty, Int64GetDatum(bytes))),
			is_bucketed(design) ? "Use a narrower bucket." : remedy(design, estimate, limit));
	else if (estimate->time != NULL && estimate->span > 0 && !is_bucketed(design) &&
			 estimate->largest / estimate->span * HORIZON_YEARS * SECS_PER_YEAR > limit)
		wide_design_note(design,
						 "wide partition: each grows without end, the largest by about %.0f rows a "
						 "day. %s",
						 estimate->largest / estimate->span * SECS_PER_DAY,
						 remedy(design, estimate, limit));
}

void
wide_design_warn(WideDesign *design, const WideDesignEstimate *estimate)
{
	if (estimate->largest < TELLING_ROWS &&
		estimate->largest * estimate->row_bytes <= MAX_PARTITION_BYTES)
		return;
	warn_of_hotspot(design, estimate);
	warn_of_width(design, estimate);
}
