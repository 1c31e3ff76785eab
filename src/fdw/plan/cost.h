/*
 * cost.h
 *	  How many rows a scan will give, and what it will cost.
 */
#ifndef WIDE_FDW_PLAN_COST_H
#define WIDE_FDW_PLAN_COST_H

#include "src/fdw/plan/access.h"

typedef struct WideCost
{
	double rows;
	Cost startup;
	Cost total;
	Cost output; /* the part of the total that goes to handing rows to the executor */
} WideCost;

/* Sets rel->tuples and rel->pages. */
extern void wide_estimate_table(RelOptInfo *rel, WideRelInfo *info);

extern WideCost wide_estimate_scan(const WideAccess *access, WideOrder order);

/* How many values the first nkeys columns of the key have among so many of a scan's rows. */
extern double wide_estimate_prefixes(const WideAccess *access, int nkeys, double rows);

/* A scan that gives one row for each of those, and leaps over the rest. */
extern WideCost wide_estimate_leaps(const WideAccess *access, int nkeys);

/* The share of a parallel scan that one process does. */
extern WideCost wide_share_cost(WideCost cost, int workers);

/* What to multiply a keyed scan's cost by, so that a prepared query stops planning. */
extern double wide_generic_discount(const WideAccess *access);

#endif /* WIDE_FDW_PLAN_COST_H */
