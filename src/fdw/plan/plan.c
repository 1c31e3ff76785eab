/*
 * plan.c
 *	  Turning the chosen path into a plan.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/paths.h"
#include "optimizer/planmain.h"
#include "optimizer/prep.h"
#include "optimizer/restrictinfo.h"

#include "src/compat.h"
#include "src/fdw/plan/aggregate_path.h"
#include "src/fdw/plan/ctid_path.h"
#include "src/fdw/plan/path.h"
#include "src/fdw/plan/plan.h"
#include "src/fdw/plan/refusal.h"

/* Lists the conditions of a tree, parents first. */
static List *
flatten(List *list, WideCondition *condition)
{
	list = lappend(list, condition);
	foreach_ptr(WideCondition, child, condition->children)
		list = flatten(list, child);
	return list;
}

/* Whether the query's every condition on the table reads only its partition key. */
static bool
picks_whole_partitions(PlannerInfo *root, RelOptInfo *rel)
{
	const WideRelInfo *info = rel->fdw_private;
	Bitmapset *read = NULL;

	foreach_node(RestrictInfo, clause, list_concat_copy(rel->baserestrictinfo, rel->joininfo))
	{
		if (contain_volatile_functions((Node *) clause))
			return false;
		read = wide_add_columns(read, rel, (Node *) clause->clause);
	}
	if (rel->has_eclass_joins)
	{
		Relids own = IS_OTHER_REL(rel) ? rel->top_parent_relids : rel->relids;
		Relids others = bms_difference(root->all_baserels, own);
		List *implied = generate_join_implied_equalities(root, bms_union(others, rel->relids),
														 others, rel, NULL);

		read = wide_add_columns(read, rel, (Node *) extract_actual_clauses(implied, false));
	}

	for (int i = 0; i < info->table->npartition; i++)
		read = bms_del_member(read, info->table->keys[i].attnum);
	return bms_is_empty(read) && rel->lateral_referencers == NULL;
}

static WideScanSpec *
make_spec(const WideAccess *access, WideOrder order, List **values)
{
	PlannerInfo *root = access->source->key.root;
	RelOptInfo *rel = access->source->key.rel;
	const WideRelInfo *info = rel->fdw_private;
	List *conditions = flatten(NIL, access->condition);
	Size size = offsetof(WideScanSpec, terms) + list_length(conditions) * sizeof(WideTerm);
	WideScanSpec *spec = palloc0(size);
	PlanRowMark *mark = get_plan_rowmark(root->rowMarks, rel->relid);

	SET_VARSIZE(spec, size);
	spec->view = access->source->view;
	spec->keyed = access->keyed;
	spec->order = order;
	spec->command = bms_is_member((int) rel->relid, root->all_result_relids)
						? root->parse->commandType
						: CMD_SELECT;
	spec->joined = bms_membership(root->all_baserels) == BMS_MULTIPLE;
	spec->whole_partitions = spec->command == CMD_DELETE && info->table->has_statics &&
							 !info->reads_ctid && picks_whole_partitions(root, rel);
	spec->row_ids = mark != NULL && RowMarkRequiresRowShareLock(mark->markType);
	spec->ctid = info->reads_ctid ? WIDE_CTID_READ : WIDE_CTID_UNREAD;
	if (access->ctids != NULL)
	{
		spec->ctid = access->ctid_array ? WIDE_CTID_ANY : WIDE_CTID_EQUAL;
		*values = list_make1(access->ctids);
	}

	foreach_ptr(WideCondition, condition, conditions)
	{
		spec->terms[spec->nterms++] = condition->term;
		if (condition->value != NULL)
			*values = lappend(*values, condition->value);
	}
	return spec;
}

/* The attnums in a set, without those of dropped columns. */
static List *
column_list(const WideTable *table, const Bitmapset *columns)
{
	List *list = NIL;
	int attnum = -1;

	while ((attnum = bms_next_member(columns, attnum)) >= 0)
		if (!table->columns[attnum - 1].dropped)
			list = lappend_int(list, attnum);
	return list;
}

/* The filters in the order of clauses: the planner's, with security barriers first. */
static List *
ordered_filters(const WideAccess *access, List *clauses)
{
	List *filters = NIL;

	foreach_node(RestrictInfo, clause, clauses)
	{
		if (list_member_ptr(access->filters, clause))
			filters = lappend(filters, clause->clause);
	}
	return filters;
}

ForeignScan *
wide_get_plan(PlannerInfo *root, RelOptInfo *rel, Oid relid, ForeignPath *path, List *tlist,
			  List *clauses, Plan *outer_plan)
{
	const WidePathInfo *path_info = wide_path_info(path);
	const WideAccess *access = path_info->access;
	RelOptInfo *scanned = access->source->key.rel;
	const WideRelInfo *info = scanned->fdw_private;

	/* A partitionwise join translates a path's join clauses after it is made. */
	if (IS_UPPER_REL(rel))
		clauses = scanned->baserestrictinfo;
	else if (path->path.param_info != NULL)
	{
		clauses = list_concat_copy(clauses, path_info->implied);
		access = access->ctids != NULL ? wide_ctid_access(access->source, clauses)
									   : wide_access(access->source, clauses);
	}

	List *values = NIL;
	WideScanSpec *spec = make_spec(access, path_info->order, &values);
	List *partition_quals = extract_actual_clauses(access->partition_clauses, false);
	List *clustering_quals = extract_actual_clauses(access->clustering_clauses, false);
	List *pushed = list_concat_copy(partition_quals, clustering_quals);
	List *filters = ordered_filters(access, clauses);
	Bitmapset *columns = wide_add_columns(bms_copy(info->columns), scanned, (Node *) filters);
	Bitmapset *recheck_columns = wide_add_columns(NULL, scanned, (Node *) pushed);
	WideAggregatePlan aggregates = {0};

	spec->distinct_keys = path_info->distinct_keys;
	spec->group_keys = path_info->grouping.nkeys;
	spec->bucket = path_info->grouping.bucket_kind;
	if (IS_UPPER_REL(rel))
		aggregates =
			wide_plan_aggregates(root, scanned, path->path.pathtarget, &path_info->grouping,
								 bms_union(columns, recheck_columns));
	if (OidIsValid(spec->view))
		root->glob->relationOids = lappend_oid(root->glob->relationOids, spec->view);

	List *private =
		list_make4(makeConst(BYTEAOID, -1, InvalidOid, -1, PointerGetDatum(spec), false, false),
				   column_list(info->table, columns), column_list(info->table, recheck_columns),
				   wide_refusal(access, wide_judge(access)));
	List *exprs = list_make5(values, partition_quals, clustering_quals, aggregates.arguments,
							 aggregates.groups);

	/* The executor compiles these at every start, and only EvalPlanQual runs them. */
	List *recheck = root->rowMarks != NIL ? pushed : NIL;

	return make_foreignscan(tlist, filters, scanned->relid, exprs, private, aggregates.scan_tlist,
							recheck, outer_plan);
}
