/*
 * plan.h
 *	  Planning and running the queries of a copy's upkeep.
 *
 * They run for every write, so they keep their own plans and go straight to the
 * executor.  The caller has become the copy's owner, and checked its privileges.
 */
#ifndef WIDE_VIEW_ROWS_PLAN_H
#define WIDE_VIEW_ROWS_PLAN_H

#include "src/query/query.h"
#include "src/view/rows/ctids.h"

typedef struct WidePlan WidePlan;

/*
 * Analyzes a query with parameters of these types, in the current memory context,
 * which gets its plans too.  *stale is to become true when they may be out of date.
 */
extern WidePlan *wide_plan_create(const char *sql, List *types, const bool *stale, bool reads_wide);

/* The parameters are arrays, of about so many elements. */
extern void wide_plan_run(WidePlan *plan, const Datum *arrays, int elements, Snapshot snapshot,
						  WideRowCallback callback, void *arg);

/* For a query whose one parameter is in "ctid = ANY ($1)", of the table that the set is of. */
extern void wide_plan_run_on(WidePlan *plan, WideCtids *set, Snapshot snapshot,
							 WideRowCallback callback, void *arg);

#endif /* WIDE_VIEW_ROWS_PLAN_H */
