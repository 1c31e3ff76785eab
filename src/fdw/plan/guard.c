/*
 * guard.c
 *	  Refusing the queries that would read a whole table to find a few rows.
 *
 * The library may be loaded in the middle of planning, so no hook can judge a
 * plan as a whole.  Instead a refused path gets a prohibitive cost, and if it
 * wins all the same, its scan raises the error as the executor starts.  Raising
 * it sooner would be wrong: the planner also builds plans that it then discards,
 * such as the generic plan of a prepared statement and the hashed form of EXISTS.
 */
#include "postgres.h"

#include "optimizer/pathnode.h"

#include "src/compat.h"
#include "src/fdw/plan/guard.h"
#include "src/settings.h"

/* Far above any plan that enable_nestloop and its like have made dear. */
#define PROHIBITIVE_COST 1e22

/* The planner's second form of a correlated EXISTS, whose outputs have no names. */
static bool
is_hashed_exists(PlannerInfo *root)
{
	if (root->parent_root == NULL || root->parse->targetList == NIL)
		return false;

	TargetEntry *first = linitial(root->parse->targetList);

	return !first->resjunk && first->resname == NULL;
}

/* The relation as the query names it: a partition's parent, or a UNION ALL. */
static RelOptInfo *
top_parent(PlannerInfo *root, RelOptInfo *rel)
{
	if (rel->top_parent_relids == NULL)
		return rel;
	return find_base_rel(root, bms_singleton_member(rel->top_parent_relids));
}

static bool
is_joined(PlannerInfo *root, RelOptInfo *rel)
{
	if (top_parent(root, rel)->rtekind == RTE_SUBQUERY)
		return false;
	return bms_membership(root->all_baserels) == BMS_MULTIPLE || is_hashed_exists(root);
}

WideJudgement
wide_judge(const WideAccess *access)
{
	const WideKeyExprs *key = &access->source->key;
	const WideRelInfo *info = key->rel->fdw_private;

	if (is_joined(key->root, key->rel))
	{
		if (info->table->allow_joins)
			return WIDE_ALLOWED;
		if (wide_joins == WIDE_JOINS_NONE)
			return WIDE_REFUSED_ANY_JOIN;
		if (wide_joins == WIDE_JOINS_KEYED && !access->keyed)
			return WIDE_REFUSED_UNKEYED_JOIN;
	}
	else if (!access->keyed && access->filters != NIL && !wide_allow_filtering &&
			 !info->table->allow_filtering)
		return WIDE_REFUSED_FILTER;
	return WIDE_ALLOWED;
}

/*
 * A refused generic plan must cost more than refused custom ones, or the plan
 * cache would settle on it, and go on to refuse values that do bind the key.
 */
void
wide_prohibit(PlannerInfo *root, Path *path)
{
	Cost cost = root->glob->boundParams != NULL ? PROHIBITIVE_COST : 1000 * PROHIBITIVE_COST;

	path->startup_cost += cost;
	path->total_cost += cost;
	disable_path(path);
}

bool
wide_is_prohibited(const Path *path)
{
	return path->total_cost >= PROHIBITIVE_COST;
}
