/*
 * join_order.c
 *	  Finding the keyed plan of a join whose orders the planner does not all try.
 *
 * The planner seldom lets a join take values from a relation outside of it, since
 * joining that relation first does as well.  But past the collapse limits, and in
 * its genetic search, it may never try that order.  There we ask it for such
 * joins too, in the way that an outer join would.
 */
#include "postgres.h"

#include "optimizer/paths.h"
#include "optimizer/planmain.h"

#include "src/fdw/plan/guard.h"
#include "src/fdw/plan/join_order.h"

static set_join_pathlist_hook_type next_hook = NULL;

static bool
tries_every_order(PlannerInfo *root)
{
	int count = bms_num_members(root->all_baserels);

	return count <= Min(join_collapse_limit, from_collapse_limit) &&
		   (!enable_geqo || count < geqo_threshold);
}

static bool
needs_values(RelOptInfo *rel)
{
	return rel->cheapest_total_path != NULL && wide_is_prohibited(rel->cheapest_total_path);
}

/* An entry of join_info_list that stands for no join of the query is ours. */
static bool
is_second_pass(PlannerInfo *root)
{
	return root->join_info_list != NIL &&
		   llast_node(SpecialJoinInfo, root->join_info_list)->jointype == JOIN_INNER;
}

static void
add_join_paths(PlannerInfo *root, RelOptInfo *join, RelOptInfo *outer, RelOptInfo *inner,
			   JoinType type, JoinPathExtraData *extra)
{
	if (is_second_pass(root))
		return;
	if (next_hook != NULL)
		next_hook(root, join, outer, inner, type, extra);
	if (IS_OTHER_REL(join) || !(needs_values(outer) || needs_values(inner)) ||
		tries_every_order(root))
		return;

	List *constraints = root->join_info_list;
	SpecialJoinInfo *constraint = makeNode(SpecialJoinInfo);

	constraint->jointype = JOIN_INNER;
	constraint->min_righthand = join->relids;
	root->join_info_list = lappend(list_copy(constraints), constraint);
	add_paths_to_joinrel(root, join, outer, inner, type, extra->sjinfo, extra->restrictlist);
	root->join_info_list = constraints;
}

/* The library is loaded by the time a wide table is first joined. */
void
wide_install_join_hook(void)
{
	next_hook = set_join_pathlist_hook;
	set_join_pathlist_hook = add_join_paths;
}
