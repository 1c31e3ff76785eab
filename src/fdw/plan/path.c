/*
 * path.c
 *	  Offering the planner the ways to scan a wide table.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "optimizer/appendinfo.h"
#include "optimizer/cost.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"

#include "src/compat.h"
#include "src/fdw/plan/cost.h"
#include "src/fdw/plan/ctid_path.h"
#include "src/fdw/plan/guard.h"
#include "src/fdw/plan/order.h"
#include "src/fdw/plan/path.h"
#include "src/fdw/plan/route.h"
#include "src/fdw/plan/system_columns.h"

/* A page of a store holds the rows, and the work, of several of a heap's. */
#define HEAP_PAGES_PER_PAGE 4

/* The pointer is wrapped in a node, since the planner may print its paths. */
List *
wide_wrap_path_info(WidePathInfo info)
{
	WidePathInfo *kept = palloc(sizeof(WidePathInfo));

	*kept = info;
	return list_make1(
		makeConst(INTERNALOID, -1, InvalidOid, sizeof(Datum), PointerGetDatum(kept), false, true));
}

List *
wide_path_private(const WideAccess *access, List *implied, WideOrder order)
{
	return wide_wrap_path_info(
		(WidePathInfo){.access = access, .implied = implied, .order = order});
}

static const WidePathInfo *
unwrap(List *private)
{
	return (const WidePathInfo *) DatumGetPointer(linitial_node(Const, private)->constvalue);
}

const WidePathInfo *
wide_path_info(const ForeignPath *path)
{
	return unwrap(path->fdw_private);
}

static WideSource *
base_source(PlannerInfo *root, RelOptInfo *rel, Relation relation, const WideTable *table)
{
	WideSource *source = wide_make_source(root, rel, table);

	for (int i = 0; i < table->nkeys; i++)
	{
		Form_pg_attribute attribute =
			TupleDescAttr(RelationGetDescr(relation), table->keys[i].attnum - 1);

		source->key.exprs[i] =
			(Expr *) makeVar((int) rel->relid, attribute->attnum, attribute->atttypid,
							 attribute->atttypmod, attribute->attcollation, 0);
	}
	source->covering = true;
	wide_store_estimate(relation, &source->size);
	return source;
}

/* How to read a view by its key under some clauses, or NULL if it will not do. */
static WideAccess *
keyed_access(const WideSource *source, List *clauses)
{
	WideAccess *access = wide_access(source, clauses);

	return access->keyed && wide_source_has_all(source, clauses) ? access : NULL;
}

/* Takes the cheapest view that serves the table's own clauses, if any does. */
static void
prefer_view(RelOptInfo *rel, WideRelInfo *info)
{
	Cost least = 0;

	foreach_ptr(WideSource, source, info->views)
	{
		WideAccess *access = keyed_access(source, rel->baserestrictinfo);

		if (access == NULL)
			continue;

		Cost cost = wide_estimate_scan(access, (WideOrder){0}).total;

		if (!info->access->keyed || cost < least)
		{
			info->access = access;
			least = cost;
		}
	}
}

void
wide_get_rel_size(PlannerInfo *root, RelOptInfo *rel, Oid relid)
{
	Relation relation = table_open(relid, NoLock);
	WideRelInfo *info = palloc0(sizeof(WideRelInfo));

	rel->fdw_private = info;
	wide_check_system_columns(rel, relation);
	info->reads_ctid = wide_reads_ctid(root, rel);
	info->table = wide_table(relation);
	info->columns = wide_add_columns(NULL, rel, (Node *) rel->reltarget->exprs);
	info->base = base_source(root, rel, relation, info->table);
	info->access = wide_access(info->base, rel->baserestrictinfo);
	wide_estimate_table(rel, info);

	if (!info->access->keyed)
	{
		info->views = wide_view_sources(root, rel, relation);
		prefer_view(rel, info);
	}
	rel->rows = wide_estimate_scan(info->access, (WideOrder){0}).rows;
	table_close(relation, NoLock);
}

static Path *
make_path(const WideAccess *access, List *implied, WideCost cost, Relids outer, List *pathkeys,
		  WideOrder order)
{
	const WideKeyExprs *key = &access->source->key;
	double discount = wide_generic_discount(access);
	Path *path = (Path *) create_foreignscan_path(
		key->root, key->rel, NULL, Min(cost.rows, key->rel->rows), 0, cost.startup * discount,
		cost.total * discount, pathkeys, outer, NULL, NIL,
		wide_path_private(access, implied, order));

	if (wide_judge(access) != WIDE_ALLOWED)
		wide_prohibit(key->root, path);
	return path;
}

static void
add_unordered_path(const WideAccess *access, List *implied, Relids outer)
{
	WideOrder none = {0};

	add_path(access->source->key.rel,
			 make_path(access, implied, wide_estimate_scan(access, none), outer, NIL, none));
}

/* Adds the paths that need no relation but those that the table refers to laterally. */
static void
add_plain_paths(RelOptInfo *rel, const WideAccess *access)
{
	WideOrder order;
	List *pathkeys = wide_useful_order(access, &order);

	if (pathkeys != NIL)
		add_path(rel, make_path(access, NIL, wide_estimate_scan(access, order), rel->lateral_relids,
								pathkeys, order));

	/* Only merging makes an order cost anything. */
	if (pathkeys == NIL || order.partitions == WIDE_MERGED)
		add_unordered_path(access, NIL, rel->lateral_relids);
}

/*
 * Of several columns that are equal to an outer one, the planner joins just one,
 * which need not be the key.  These are the equalities that it may have left out.
 */
static List *
implied_within(const WideKeyExprs *key, Relids outer)
{
	Relids available = bms_union(outer, key->rel->relids);
	List *clauses = NIL;

	foreach_node(RestrictInfo, clause, wide_implied_clauses(key, key->npartition))
	{
		if (bms_is_subset(clause->clause_relids, available))
			clauses = lappend(clauses, clause);
	}
	return clauses;
}

/* A partitionwise join takes the values from a partition of the outer relation. */
List *
wide_reparameterize(PlannerInfo *root, List *private, RelOptInfo *partition)
{
	const WidePathInfo *info = unwrap(private);
	Node *implied = adjust_to_partition(root, (Node *) info->implied, partition);

	return wide_path_private(info->access, (List *) implied, info->order);
}

static void
add_parameterized_paths(PlannerInfo *root, RelOptInfo *rel, const WideSource *source)
{
	foreach_ptr(Bitmapset, outer,
				wide_parameterizations(wide_access(source, rel->baserestrictinfo)))
	{
		if (bms_is_empty(outer))
			continue;

		List *clauses = list_concat_copy(rel->baserestrictinfo,
										 get_baserel_parampathinfo(root, rel, outer)->ppi_clauses);
		WideAccess *access = keyed_access(source, clauses);
		List *implied = NIL;

		if (access == NULL)
		{
			implied = implied_within(&source->key, outer);
			access = keyed_access(source, list_concat(clauses, implied));
		}
		if (access != NULL)
			add_unordered_path(access, implied, outer);
	}
}

int
wide_parallel_workers(const WideAccess *access)
{
	RelOptInfo *rel = access->source->key.rel;

	if (access->keyed || !rel->consider_parallel || rel->lateral_relids != NULL ||
		wide_judge(access) != WIDE_ALLOWED)
		return 0;
	return compute_parallel_worker(rel, (double) rel->pages * HEAP_PAGES_PER_PAGE, -1,
								   max_parallel_workers_per_gather);
}

static void
add_parallel_path(RelOptInfo *rel, const WideAccess *access)
{
	int workers = wide_parallel_workers(access);
	WideOrder none = {0};

	if (workers == 0)
		return;

	Path *path = make_path(access, NIL, wide_share_cost(wide_estimate_scan(access, none), workers),
						   NULL, NIL, none);

	path->parallel_aware = true;
	path->parallel_workers = workers;
	add_partial_path(rel, path);
}

void
wide_get_paths(PlannerInfo *root, RelOptInfo *rel, Oid relid)
{
	WideRelInfo *info = rel->fdw_private;

	add_plain_paths(rel, info->access);
	add_parallel_path(rel, info->access);
	if (info->reads_ctid)
		wide_add_ctid_paths(info->base);

	/* A dearer view may be the one in the right order. */
	foreach_ptr(WideSource, source, info->views)
	{
		WideAccess *access = keyed_access(source, rel->baserestrictinfo);

		if (access != NULL && source != info->access->source)
			add_plain_paths(rel, access);
	}

	if (rel->joininfo == NIL && !rel->has_eclass_joins)
		return;
	add_parameterized_paths(root, rel, info->base);
	foreach_ptr(WideSource, source, info->views)
		add_parameterized_paths(root, rel, source);
}

/* Only the leader knows the transaction's ctids. */
bool
wide_is_parallel_safe(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte)
{
	return !wide_reads_ctid(root, rel);
}
