/*
 * path.h
 *	  Offering the planner the ways to scan a wide table.
 */
#ifndef WIDE_FDW_PLAN_PATH_H
#define WIDE_FDW_PLAN_PATH_H

#include "src/fdw/plan/grouping.h"

/* What a path stands for; the one member of its fdw_private. */
typedef struct WidePathInfo
{
	const WideAccess *access;
	List *implied; /* join clauses that the access uses beyond the path's own */
	WideOrder order;
	int distinct_keys;
	WideGrouping grouping;
} WidePathInfo;

extern void wide_get_rel_size(PlannerInfo *root, RelOptInfo *rel, Oid relid);
extern void wide_get_paths(PlannerInfo *root, RelOptInfo *rel, Oid relid);
extern List *wide_reparameterize(PlannerInfo *root, List *private, RelOptInfo *partition);
extern bool wide_is_parallel_safe(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte);

/* How many workers should share a scan; 0 if it cannot be shared. */
extern int wide_parallel_workers(const WideAccess *access);

extern List *wide_path_private(const WideAccess *access, List *implied, WideOrder order);
extern List *wide_wrap_path_info(WidePathInfo info);
extern const WidePathInfo *wide_path_info(const ForeignPath *path);

#endif /* WIDE_FDW_PLAN_PATH_H */
