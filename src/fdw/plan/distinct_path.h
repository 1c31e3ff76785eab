/*
 * distinct_path.h
 *	  Planning DISTINCT and DISTINCT ON to leap from one partition to the next.
 */
#ifndef WIDE_FDW_PLAN_DISTINCT_PATH_H
#define WIDE_FDW_PLAN_DISTINCT_PATH_H

#include "nodes/pathnodes.h"

extern void wide_add_distinct_path(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output);

#endif /* WIDE_FDW_PLAN_DISTINCT_PATH_H */
