/*
 * estimate.c
 *	  How many partitions a design would have, and how big.
 *
 * The figures are the planner's, and those of pg_stats.  Where there are none to
 * go by, for an expression or a table that was never analyzed, rows are counted.
 * So they are if that is cheap and the planner would guess: of groups and arrays.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/advise/design/columns.h"
#include "src/advise/design/unique_key.h"
#include "src/advise/judge/counting.h"
#include "src/advise/judge/estimate.h"
#include "src/query/query.h"

/* The share of its table that a column's commonest value has. */
static const char *const top_share_sql = "coalesce(most_common_freqs[1], 0)::pg_catalog.float8";

static const char *const span_sql =
	"(SELECT pg_catalog.date_part('epoch', pg_catalog.max(t) OPERATOR(pg_catalog.-) "
	"pg_catalog.min(t)) FROM pg_catalog.unnest(pg_catalog.array_cat("
	"histogram_bounds::pg_catalog.text::pg_catalog.timestamptz[], "
	"most_common_vals::pg_catalog.text::pg_catalog.timestamptz[])) t WHERE pg_catalog.isfinite(t))";

bool
wide_is_time(Expr *expr)
{
	Oid type = getBaseType(exprType((Node *) expr));

	return type == TIMESTAMPTZOID || type == TIMESTAMPOID || type == DATEOID;
}

/* Computes something from a column's row of pg_stats.  False if there is no such row. */
static bool
read_statistic(const WideDesign *design, Expr *expr, const char *statistic, double *value)
{
	expr = wide_unlabelled(expr);
	if (!IsA(expr, Var))
		return false;

	const Var *var = (Var *) expr;
	const RangeTblEntry *entry = rt_fetch(var->varno, design->asked->rtable);

	if (entry->rtekind != RTE_RELATION || var->varattno <= 0)
		return false;
	return wide_select_numbers(
		psprintf("SELECT %s FROM pg_catalog.pg_stats WHERE schemaname OPERATOR(pg_catalog.=) %s "
				 "AND tablename OPERATOR(pg_catalog.=) %s AND attname OPERATOR(pg_catalog.=) %s "
				 "ORDER BY inherited DESC LIMIT 1",
				 statistic, quote_literal_cstr(get_namespace_name(get_rel_namespace(entry->relid))),
				 quote_literal_cstr(get_rel_name(entry->relid)),
				 quote_literal_cstr(get_attname(entry->relid, var->varattno, false))),
		value);
}

/*
 * The share of all rows that the largest partition has.  A unique column knows
 * nothing of skew, so the columns that are joined to it are asked too: users.id
 * is uniform, where videos.user_id is not.
 */
static bool
read_top_share(const WideDesign *design, double *share)
{
	List *key = wide_design_origins(design->partition);
	double part;
	ListCell *cell;
	ListCell *side;

	*share = 1;
	if (wide_design_is_one_partition(design))
		return true;
	foreach(cell, key)
	{
		if (!read_statistic(design, lfirst(cell), top_share_sql, &part))
			return false;
		*share *= part;
	}
	foreach(cell, design->join->equalities)
		foreach(side, ((WideEquality *) lfirst(cell))->op->args)
		{
			List *joined = list_make1(lfirst(side));

			if (!read_statistic(design, lfirst(side), top_share_sql, &part))
				return false;
			if (wide_determines(design->join, joined, key))
				*share = Max(*share, part);
		}
	return true;
}

static bool
estimate_by_statistics(const WideDesign *design, const char *source, WideDesignEstimate *estimate)
{
	double share;

	if (!read_top_share(design, &share) ||
		(estimate->time != NULL &&
		 !read_statistic(design, estimate->time->origin, span_sql, &estimate->span)))
		return false;

	estimate->partitions =
		wide_plan_of(psprintf("SELECT DISTINCT %s FROM (%s) q",
							  wide_design_key_text(design->partition, false), source))
			->plan_rows;
	if (design->grain != WIDE_UNGROUPED)
		share = 0;
	estimate->largest = Max(estimate->rows * share, estimate->rows / estimate->partitions);
	return true;
}

static void
estimate_by_counting(const WideDesign *design, const char *source, WideDesignEstimate *estimate)
{
	char *key = wide_design_key_text(design->partition, false);
	const char *time = estimate->time != NULL ? quote_identifier(estimate->time->name)
											  : "NULL::pg_catalog.timestamptz";
	double numbers[5];

	wide_select_numbers(
		psprintf(
			"SELECT pg_catalog.sum(n)::pg_catalog.float8, pg_catalog.count(*)::pg_catalog.float8, "
			"pg_catalog.max(n)::pg_catalog.float8, "
			"pg_catalog.date_part('epoch', pg_catalog.min(first)), "
			"pg_catalog.date_part('epoch', pg_catalog.max(last)) "
			"FROM (SELECT pg_catalog.count(*) AS n, "
			"pg_catalog.min(%1$s) FILTER (WHERE pg_catalog.isfinite(%1$s)) AS first, "
			"pg_catalog.max(%1$s) FILTER (WHERE pg_catalog.isfinite(%1$s)) AS last "
			"FROM (%2$s) q WHERE ROW(%3$s) IS NOT NULL GROUP BY %3$s) p",
			time, source, key),
		numbers);
	estimate->rows = numbers[0];
	estimate->partitions = numbers[1];
	estimate->largest = numbers[2];
	estimate->span = numbers[4] - numbers[3];
}

WideDesignEstimate
wide_design_estimate(const WideDesign *design)
{
	char *source = wide_deparse_query(wide_design_source(design), false);
	ListCell *cell;

	/* The planner checks no privilege, and its estimates tell of the data. */
	wide_select_numbers(psprintf("SELECT FROM (%s) q LIMIT 0", source), NULL);

	const Plan *plan = wide_plan_of(source);
	WideDesignEstimate estimate = {.rows = plan->plan_rows, .row_bytes = plan->plan_width};

	foreach(cell, design->clustering)
		if (estimate.time == NULL && wide_is_time(((WideDesignColumn *) lfirst(cell))->origin))
			estimate.time = lfirst(cell);

	bool guessed = design->grain != WIDE_UNGROUPED || design->functions != NIL ||
				   design->join->irregular != NULL || wide_design_join(design)->hasSubLinks;

	if ((guessed && wide_is_cheap(plan)) || !estimate_by_statistics(design, source, &estimate))
		estimate_by_counting(design, source, &estimate);
	estimate.joined = design->grain == WIDE_UNGROUPED
						  ? estimate.rows
						  : wide_count_rows(wide_deparse_query(wide_design_join(design), false));

	/* Without statistics, nothing tells how the rows fall among the groups. */
	double share;

	estimate.heaviest = design->grain == WIDE_UNGROUPED	 ? estimate.largest
						: read_top_share(design, &share) ? estimate.joined * share
														 : estimate.joined;
	return estimate;
}
