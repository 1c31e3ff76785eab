/*
 * cost.c
 *	  How many rows a scan will give, and what it will cost.
 *
 * The store always knows roughly how many rows and partitions it has, so keyed
 * scans are estimated well without ANALYZE.  With it, they also reflect skew.
 */
#include "postgres.h"

#include <math.h>

#include "access/stratnum.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "utils/selfuncs.h"

#include "src/compat.h"
#include "src/fdw/plan/cost.h"
#include "src/range/bound.h"
#include "src/range/cursor.h"

/* How far a store may grow or shrink before ANALYZE's count is out of date. */
#define STALE_FRACTION 0.1

/* Finding a partition in one tier reads a page, which is often cached. */
#define TIER_COST (0.25 * random_page_cost)
/* Finding a place within a partition that has been found before. */
#define SEEK_COST (50 * cpu_operator_cost)

#define GENERIC_DISCOUNT 0.01

void
wide_estimate_table(RelOptInfo *rel, WideRelInfo *info)
{
	const WideEstimate *size = &info->base->size;

	info->analyzed = rel->tuples > 0;
	if (rel->tuples < 0 || fabs(size->pages - rel->pages) > STALE_FRACTION * rel->pages)
		rel->tuples = size->records;
	rel->pages = (BlockNumber) size->pages;
}

/* How many combinations of values a condition lists for the first nkeys columns. */
static double
count_listed(PlannerInfo *root, const WideCondition *condition, int nkeys)
{
	int first = bms_next_member(condition->bound, -1);

	if (first < 0 || first >= nkeys)
		return 1;
	if (condition->term.kind == WIDE_TERM_ANY)
		return estimate_array_length(root, (Node *) condition->value);

	double count = condition->term.kind == WIDE_TERM_OR ? 0 : 1;
	Bitmapset *seen = NULL;

	foreach_ptr(WideCondition, child, condition->children)
	{
		double listed = count_listed(root, child, nkeys);

		if (condition->term.kind == WIDE_TERM_OR)
			count += listed;
		else if (bms_is_subset(child->bound, seen))
			continue;
		else
			count *= listed;
		seen = bms_add_members(seen, child->bound);
	}
	return count;
}

static Selectivity
selectivity(const WideKeyExprs *key, List *clauses)
{
	if (clauses == NIL)
		return 1;
	return clauselist_selectivity(key->root, clauses, (int) key->rel->relid, JOIN_INNER, NULL);
}

/* Tokens are spread evenly, so a constant tells what share of them lies below it. */
static double
share_below(const WideCondition *test)
{
	const Const *token = (const Const *) test->value;
	WideKeyColumn column = wide_token_column();

	if (!IsA(token, Const) || token->constisnull)
		return test->term.strategy < BTEqualStrategyNumber ? 1 - DEFAULT_INEQ_SEL
														   : DEFAULT_INEQ_SEL;
	return 0.5 +
		   ldexp(DatumGetInt64(wide_bound(&column, test->term.type, token->constvalue).value), -64);
}

/* The share of a table that a condition on its token allows. */
static double
token_share(const WideSource *source, const WideCondition *condition)
{
	double from = 0;
	double to = 1;
	double share = condition->term.kind == WIDE_TERM_OR ? 0 : 1;

	if (!bms_is_empty(condition->bound))
		return Min(count_listed(source->key.root, condition, 1) / Max(source->size.partitions, 1),
				   1);
	if (condition->term.kind == WIDE_TERM_COMPARE)
		return condition->term.strategy < BTEqualStrategyNumber ? share_below(condition)
																: 1 - share_below(condition);

	foreach_ptr(WideCondition, child, condition->children)
	{
		if (condition->term.kind == WIDE_TERM_OR)
			share += token_share(source, child);
		else if (child->term.kind != WIDE_TERM_COMPARE)
			share *= token_share(source, child);
		else if (child->term.strategy < BTEqualStrategyNumber)
			to = Min(to, share_below(child));
		else
			from = Max(from, share_below(child));
	}
	return Min(share, 1) * Max(to - from, 0);
}

static bool
has_parameter(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, RestrictInfo))
		return has_parameter((Node *) ((RestrictInfo *) node)->clause, context);
	if (IsA(node, Param))
		return ((Param *) node)->paramkind == PARAM_EXTERN;
	return expression_tree_walker(node, has_parameter, context);
}

/* Whether this is the generic plan of a query on one table, and clauses await its values. */
static bool
awaits_values(const WideKeyExprs *key, List *clauses)
{
	return key->root->glob->boundParams == NULL &&
		   bms_membership(key->root->all_baserels) == BMS_SINGLETON &&
		   has_parameter((Node *) clauses, NULL);
}

/*
 * The plan cache goes on planning each execution while the generic plan looks
 * dearer than the custom ones, as it does when the first few keys have small
 * partitions.  But no value would make a keyed scan of one table a worse choice.
 */
double
wide_generic_discount(const WideAccess *access)
{
	const WideKeyExprs *key = &access->source->key;

	if (access->keyed && (awaits_values(key, key->rel->baserestrictinfo) ||
						  awaits_values(key, list_make1(key->root->parse->limitCount))))
		return GENERIC_DISCOUNT;
	return 1;
}

/* The rows in the ranges that an access reads. */
static double
rows_read(const WideAccess *access, double partitions)
{
	const WideSource *source = access->source;
	const WideKeyExprs *key = &source->key;
	const WideRelInfo *info = key->rel->fdw_private;
	double tuples = source == info->base ? key->rel->tuples : source->size.records;
	double rows;

	if (!access->keyed)
		return tuples * token_share(source, access->condition);

	/* Statistics would take the columns of a composite key to be independent. */
	if (info->analyzed && key->npartition == 1 && IsA(key->exprs[0], Var))
		rows = key->rel->tuples * selectivity(key, access->partition_clauses);
	else
		rows = tuples * Min(partitions / Max(source->size.partitions, 1), 1);

	/* A range is most often there to pick a few rows. */
	Selectivity within = selectivity(key, access->clustering_clauses);

	if (awaits_values(key, access->clustering_clauses))
		within = Min(within, DEFAULT_RANGE_INEQ_SEL);
	rows *= within;

	if (wide_leading_keys(access->condition->bound) >= key->nkeys)
		rows = Min(rows, count_listed(key->root, access->condition, key->nkeys));
	return rows;
}

WideCost
wide_estimate_scan(const WideAccess *access, WideOrder order)
{
	const WideSource *source = access->source;
	const WideKeyExprs *key = &source->key;
	double partitions = 1;
	double ranges = 1;

	if (access->keyed)
	{
		partitions = Max(count_listed(key->root, access->condition, key->npartition), 1);
		ranges = count_listed(key->root, access->condition, key->nkeys);
	}

	double read = clamp_row_est(rows_read(access, partitions));
	List *unpushed =
		list_difference_ptr(list_difference_ptr(access->filters, access->partition_clauses),
							access->clustering_clauses);
	Cost find = TIER_COST * Max(source->size.tiers, 1);
	QualCost filter;
	WideCost cost;

	cost_qual_eval(&filter, access->filters, key->root);

	Cost per_row = cpu_tuple_cost / 2 + filter.per_tuple +
				   seq_page_cost * Min(source->size.pages / Max(source->size.records, 1), 1);

	if (!source->covering)
		per_row += find;
	cost.rows = clamp_row_est(read * selectivity(key, unpushed));
	cost.output = cost.rows * (cpu_tuple_cost / 2 + key->rel->reltarget->cost.per_tuple);
	cost.startup = filter.startup + key->rel->reltarget->cost.startup + find;
	cost.total = cost.startup + (partitions - 1) * find + Max(ranges - partitions, 0) * SEEK_COST;

	if (order.partitions == WIDE_MERGED)
	{
		cost.startup += (partitions - 1) * find;
		per_row += cpu_operator_cost * log2(Min(partitions, read));
		if (partitions > wide_merge_width())
			per_row += SEEK_COST;
	}
	cost.total += read * per_row + cost.output;
	return cost;
}

double
wide_estimate_prefixes(const WideAccess *access, int nkeys, double rows)
{
	const WideKeyExprs *key = &access->source->key;
	double count = access->keyed ? count_listed(key->root, access->condition, key->npartition)
								 : access->source->size.partitions *
									   token_share(access->source, access->condition);
	List *clustering = NIL;

	if (nkeys == key->nkeys)
		return rows;
	for (int i = key->npartition; i < nkeys; i++)
		clustering = lappend(clustering, key->exprs[i]);
	count = Max(count, 1);
	if (clustering != NIL)
		count *= estimate_num_groups(key->root, clustering, rows / count, NULL, NULL);
	return clamp_row_est(Min(count, rows));
}

/* Where prefixes have few rows it steps over them, so it is never the dearer way. */
WideCost
wide_estimate_leaps(const WideAccess *access, int nkeys)
{
	WideCost cost = wide_estimate_scan(access, (WideOrder){0});
	double prefixes = wide_estimate_prefixes(access, nkeys, cost.rows);
	double share = prefixes / cost.rows;
	Cost reading = cost.total - cost.startup - cost.output;
	Cost leaps = prefixes * SEEK_COST * Max(access->source->size.tiers, 1);

	cost.rows = prefixes;
	cost.output *= share;
	cost.total = cost.startup + Min(reading, reading * share + leaps) + cost.output;
	return cost;
}

WideCost
wide_share_cost(WideCost cost, int workers)
{
	/* The leader helps less the more workers it has to listen to. */
	double processes = workers + (parallel_leader_participation ? Max(1 - 0.3 * workers, 0) : 0);

	cost.rows = clamp_row_est(cost.rows / processes);
	cost.total = cost.startup + (cost.total - cost.startup) / processes;
	cost.output /= processes;
	return cost;
}
