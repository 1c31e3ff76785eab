/*
 * route.c
 *	  Answering a query on a table from one of its views.
 *
 * The plan still scans the table, so privileges are checked on the table and on
 * its columns.  The view serves as an index does: it finds the rows, and gives
 * their columns too if it has all that the query reads.
 */
#include "postgres.h"

#include "access/table.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/fdw/plan/element.h"
#include "src/fdw/plan/route.h"
#include "src/view/keyed/view.h"

static List *
for_relation(List *exprs, RelOptInfo *rel)
{
	exprs = copyObject(exprs);
	if (rel->relid != 1)
		ChangeVarNodes((Node *) exprs, 1, (int) rel->relid, 0);
	return exprs;
}

bool
wide_view_covers(const WideTable *table, const AttrNumber *column_of, const Bitmapset *columns)
{
	int attnum = -1;

	while ((attnum = bms_next_member(columns, attnum)) >= 0)
		if (column_of[attnum - 1] == InvalidAttrNumber && !table->columns[attnum - 1].dropped)
			return false;
	return true;
}

/* NULL for a view with elements in several columns, which no clause ties together. */
static WideSource *
view_source(PlannerInfo *root, RelOptInfo *rel, const WideView *view, Relation relation)
{
	const WideRelInfo *info = rel->fdw_private;
	WideSource *source = wide_make_source(root, rel, wide_table(relation));

	foreach_ptr(Expr, expr, for_relation(view->keys, rel))
	{
		int index = foreach_current_index(expr);

		source->key.exprs[index] = wide_strip_relabel(expr);
		if (!expression_returns_set((Node *) expr))
			continue;
		if (source->set != NULL)
			return NULL;
		source->set = source->key.exprs[index];
		source->element = index;
		source->key.exprs[index] = wide_element_placeholder(expr);
	}
	source->view = view->relid;
	source->predicate = for_relation(view->predicate, rel);
	source->covering = wide_view_covers(info->table, view->column_of, info->columns);
	wide_store_estimate(relation, &source->size);
	return source;
}

List *
wide_view_sources(PlannerInfo *root, RelOptInfo *rel, Relation table)
{
	List *sources = NIL;

	foreach_ptr(WideView, view, wide_views(table))
	{
		if (view->manual || view->state != WIDE_VIEW_READY)
			continue;
		if (ActiveSnapshotSet() && !wide_view_is_routable(view, GetActiveSnapshot()))
		{
			root->glob->transientPlan = true;
			continue;
		}

		Relation relation = try_table_open(view->relid, AccessShareLock);

		if (relation == NULL)
			continue;

		WideSource *source = view_source(root, rel, view, relation);

		if (source != NULL)
			sources = lappend(sources, source);
		table_close(relation, NoLock);
	}
	return sources;
}

/* The parts of a source's predicate that the clauses do not imply. */
static List *
unproven(const WideSource *source, List *clauses)
{
	List *missing = NIL;

	if (source->predicate == NIL)
		return NIL;

	/* The prover gives up on long lists, but a column that is bound is not null. */
	WideAccess *access = wide_access(source, clauses);

	foreach_ptr(Expr, required, source->predicate)
	{
		if (IsA(required, NullTest) && ((NullTest *) required)->nulltesttype == IS_NOT_NULL)
		{
			int index = wide_key_index(&source->key, ((NullTest *) required)->arg);

			if (index >= 0 && bms_is_member(index, access->bound))
				continue;
		}
		if (!predicate_implied_by(list_make1(required), clauses, false))
			missing = lappend(missing, required);
	}
	return missing;
}

/* Whether an access reads by the key, and meets no row of the table twice. */
static bool
finds_rows_once(const WideAccess *access)
{
	const WideSource *source = access->source;

	return access->keyed &&
		   (source->set == NULL || bms_is_member(source->element, access->condition->single));
}

bool
wide_source_has_all(const WideSource *source, List *clauses)
{
	if (source->set != NULL && !finds_rows_once(wide_access(source, clauses)))
		return false;
	return unproven(source, clauses) == NIL;
}

/* NULL unless the query gives the view's partition key, and yet cannot use it. */
static char *
advise_on(const WideView *view, const WideSource *source)
{
	RelOptInfo *rel = source->key.rel;
	List *clauses = list_concat_copy(rel->baserestrictinfo, wide_join_clauses(&source->key));
	const char *name = get_rel_name(view->relid);

	if (!finds_rows_once(wide_access(source, clauses)))
		return NULL;
	if (view->state != WIDE_VIEW_READY)
		return psprintf("Wait for view \"%s\" to be built", name);
	if (view->manual)
		return psprintf("Query manual view \"%s\" by its own name", name);
	if (ActiveSnapshotSet() && !wide_view_is_routable(view, GetActiveSnapshot()))
		return psprintf("Start a new transaction, which will see view \"%s\"", name);

	List *missing = copyObject(unproven(source, clauses));

	if (missing == NIL)
		return NULL;
	ChangeVarNodes((Node *) missing, (int) rel->relid, 1, 0);
	return psprintf("Add the condition %s, to which view \"%s\" is limited",
					deparse_expression((Node *) make_ands_explicit(missing),
									   deparse_context_for(name, view->base_relid), false, false),
					name);
}

char *
wide_advise_on_views(PlannerInfo *root, RelOptInfo *rel, Oid relid)
{
	Relation table = table_open(relid, NoLock);
	char *advice = NULL;

	foreach_ptr(WideView, view, wide_views(table))
	{
		Relation relation = advice ? NULL : try_table_open(view->relid, AccessShareLock);

		if (relation == NULL)
			continue;

		const WideSource *source = view_source(root, rel, view, relation);

		advice = source ? advise_on(view, source) : NULL;
		table_close(relation, NoLock);
	}
	table_close(table, NoLock);
	return advice;
}
