/*
 * ancestors.h
 *	  Finding the nodes above one in a plan.
 */
#ifndef WIDE_FDW_RUN_ANCESTORS_H
#define WIDE_FDW_RUN_ANCESTORS_H

#include "nodes/plannodes.h"

/* The Plans and SubPlans above a node, nearest first, as set_deparse_context_plan() takes them. */
extern List *wide_plan_ancestors(PlannedStmt *statement, const Plan *plan);

#endif /* WIDE_FDW_RUN_ANCESTORS_H */
