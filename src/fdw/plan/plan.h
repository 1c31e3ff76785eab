/*
 * plan.h
 *	  Turning the chosen path into a plan.
 */
#ifndef WIDE_FDW_PLAN_PLAN_H
#define WIDE_FDW_PLAN_PLAN_H

#include "nodes/pathnodes.h"
#include "nodes/plannodes.h"

extern ForeignScan *wide_get_plan(PlannerInfo *root, RelOptInfo *rel, Oid relid, ForeignPath *path,
								  List *tlist, List *clauses, Plan *outer_plan);

#endif /* WIDE_FDW_PLAN_PLAN_H */
