/*
 * distinct_path.c
 *	  Planning DISTINCT and DISTINCT ON to leap from one partition to the next.
 *
 * The scan gives the first row that passes of each prefix of the key.  The row that a
 * query keeps of a group is the first of some prefix, so the usual Sort and Unique above
 * the scan still find it, however many prefixes the group has.
 */
#include "postgres.h"

#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/tlist.h"
#include "utils/selfuncs.h"

#include "src/compat.h"
#include "src/fdw/plan/cost.h"
#include "src/fdw/plan/distinct_path.h"
#include "src/fdw/plan/grouping.h"
#include "src/fdw/plan/guard.h"
#include "src/fdw/plan/order.h"
#include "src/fdw/plan/path.h"
#include "src/fdw/plan/vector_test.h"

/* How many columns of the key settle some expressions; all of them if nothing less does. */
static int
settling_prefix(const WideAccess *access, List *exprs)
{
	const WideKeyExprs *key = &access->source->key;
	int nkeys = key->npartition;

	foreach_ptr(Expr, expr, exprs)
	{
		int index = wide_key_index(key, expr);

		if (index < 0 && !wide_is_static_column(access, expr) && !wide_is_scan_constant(expr))
			return key->nkeys;
		nkeys = Max(nkeys, index + 1);
	}
	return nkeys;
}

/* Whether it is all one to a query that some rows are never read. */
static bool
may_skip_rows(PlannerInfo *root, RelOptInfo *input, const WideAccess *access)
{
	return !root->parse->hasTargetSRFs && grouping_is_sortable(root->parse->distinctClause) &&
		   !OidIsValid(access->source->view) && access->ctids == NULL &&
		   wide_judge(access) == WIDE_ALLOWED &&
		   !contain_volatile_functions((Node *) input->reltarget->exprs) &&
		   !contain_volatile_functions((Node *) input->baserestrictinfo);
}

void
wide_add_distinct_path(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output)
{
	const WideAccess *access = ((WideRelInfo *) input->fdw_private)->access;
	List *exprs = get_sortgrouplist_exprs(root->parse->distinctClause, root->processed_tlist);
	WidePathInfo info = {.access = access};

	if (!may_skip_rows(root, input, access))
		return;
	info.distinct_keys = settling_prefix(access, exprs);
	if (info.distinct_keys == access->source->key.nkeys ||
		!wide_order_within(access, list_length(root->distinct_pathkeys), info.distinct_keys,
						   &info.order.reverse))
		return;

	WideCost cost = wide_estimate_leaps(access, info.distinct_keys);
	double discount = wide_generic_discount(access);
	Path *path = (Path *) create_foreignscan_path(root, input, input->reltarget, cost.rows, 0,
												  cost.startup * discount, cost.total * discount,
												  NIL, NULL, NULL, NIL, wide_wrap_path_info(info));
	double groups = estimate_num_groups(root, exprs, cost.rows, NULL, NULL);

	path->parallel_safe = input->cheapest_total_path->parallel_safe;
	if (root->query_pathkeys != NIL)
		path = (Path *) create_sort_path(root, output, path, root->query_pathkeys, -1);
	add_path(output, (Path *) create_upper_unique_path(
						 root, output, path, list_length(root->distinct_pathkeys), groups));
}
