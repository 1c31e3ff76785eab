/*
 * aggregate_path.h
 *	  Planning count, sum, avg, min and max into the scan.
 */
#ifndef WIDE_FDW_PLAN_AGGREGATE_PATH_H
#define WIDE_FDW_PLAN_AGGREGATE_PATH_H

#include "src/fdw/plan/grouping.h"

/*
 * The scan's tuple starts with the table's columns, each at its attnum, so that
 * expressions compiled for it can read a row of the table.  The aggregates follow.
 * In a result, those columns that the query groups by are of the group's first row.
 */
typedef struct WideAggregatePlan
{
	List *scan_tlist;
	List *arguments;
	List *groups;
} WideAggregatePlan;

extern void wide_get_upper_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
								 RelOptInfo *output, void *extra);

extern WideAggregatePlan wide_plan_aggregates(PlannerInfo *root, RelOptInfo *scanned,
											  PathTarget *target, const WideGrouping *grouping,
											  const Bitmapset *columns);

#endif /* WIDE_FDW_PLAN_AGGREGATE_PATH_H */
