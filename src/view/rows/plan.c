/*
 * plan.c
 *	  Planning and running the queries of a copy's upkeep.
 *
 * A ctid means nothing without its partition.  So where the ctids are those of a
 * partitioned table, each partition gets a variant of the query that names it instead.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "catalog/partition.h"
#include "catalog/pg_type.h"
#include "jit/jit.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/analyze.h"
#include "parser/parse_relation.h"
#include "parser/parser.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteHandler.h"
#include "storage/lmgr.h"
#include "tcop/tcopprot.h"
#include "utils/array.h"
#include "utils/guc.h"
#include "utils/inval.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "src/catalog/owner.h"
#include "src/compat.h"
#include "src/view/rows/plan.h"

/* A generic plan expects ten elements.  Far beyond that, planning afresh pays. */
#define MAX_GENERIC_COUNT 100

typedef struct Variant
{
	Oid relid; /* that the ctids are of, or InvalidOid */
	PlannedStmt *generic;
} Variant;

struct WidePlan
{
	MemoryContext context;
	const bool *stale;
	bool reads_wide;
	const char *sql;
	List *types;
	Query *query;
	List *variants;
};

WidePlan *
wide_plan_create(const char *sql, List *types, const bool *stale, bool reads_wide)
{
	WidePlan *plan = palloc(sizeof(WidePlan));
	Oid *array = palloc(list_length(types) * sizeof(Oid));

	for (int i = 0; i < list_length(types); i++)
		array[i] = list_nth_oid(types, i);
	*plan = (WidePlan){CurrentMemoryContext,
					   stale,
					   reads_wide,
					   sql,
					   types,
					   parse_analyze_fixedparams(linitial(raw_parser(sql, RAW_PARSE_DEFAULT)), sql,
												 array, list_length(types), NULL),
					   NIL};
	return plan;
}

/* ---- Planning ---- */

/* The table whose ctids are the parameter, and the query or subquery that has it. */
typedef struct Driver
{
	Query *query;
	int rti;
} Driver;

static bool
find_driver(Node *node, void *arg)
{
	Driver *driver = arg;
	Query *outer = driver->query;

	if (node != NULL && IsA(node, ScalarArrayOpExpr))
	{
		const List *sides = ((ScalarArrayOpExpr *) node)->args;

		if (IsA(lsecond(sides), Param) && ((Param *) lsecond(sides))->paramkind == PARAM_EXTERN)
		{
			driver->rti = linitial_node(Var, sides)->varno;
			return true;
		}
	}
	if (node == NULL || !IsA(node, Query))
		return expression_tree_walker(node, find_driver, arg);
	driver->query = (Query *) node;
	if (query_tree_walker(driver->query, find_driver, arg, 0))
		return true;
	driver->query = outer;
	return false;
}

static void
name_partition(Query *query, Oid relid)
{
	Driver driver = {0};

	find_driver((Node *) query, &driver);

	Oid whole = rt_fetch(driver.rti, driver.query->rtable)->relid;

	if (whole == relid)
		return;

	Relation table = table_open(whole, NoLock);
	Relation partition = table_open(relid, AccessShareLock);

	*driver.query =
		*(Query *) map_partition_varattnos((List *) driver.query, driver.rti, partition, table);

	RangeTblEntry *entry = rt_fetch(driver.rti, driver.query->rtable);
	RTEPermissionInfo *permission = getRTEPermissionInfo(driver.query->rteperminfos, entry);

	/* Whoever may read the table may read its partitions. */
	permission->checkAsUser = partition->rd_rel->relowner;
	permission->selectedCols = NULL;
	permission->relid = entry->relid = relid;
	entry->relkind = RELKIND_RELATION;
	entry->inh = false;
	table_close(partition, NoLock);
	table_close(table, NoLock);
}

/*
 * A generic plan mostly gets one element, where it would read whole tables for its
 * ten.  The penalty on a scan that no index can replace is not work worth compiling.
 */
static PlannedStmt *
make_plan(const WidePlan *plan, Oid relid, ParamListInfo params)
{
	WideSavedRole saved = wide_become_owner(GetUserId());
	Query *query = copyObject(plan->query);
	bool generic = params == NULL;

	AcquireRewriteLocks(query, true, false);
	if (OidIsValid(relid))
		name_partition(query, relid);
	if (generic)
		wide_set_for_owner("enable_seqscan", "off");

	PlannedStmt *planned =
		pg_plan_query(query, plan->sql, plan->types == NIL ? CURSOR_OPT_PARALLEL_OK : 0, params);

	if (generic)
		planned->jitFlags = PGJIT_NONE;
	wide_leave_owner(saved);
	return planned;
}

static Variant *
find_variant(WidePlan *plan, Oid relid)
{
	foreach_ptr(Variant, variant, plan->variants)
		if (variant->relid == relid)
			return variant;

	MemoryContext caller = MemoryContextSwitchTo(plan->context);
	Variant *variant = palloc(sizeof(Variant));

	*variant = (Variant){.relid = relid};
	plan->variants = lappend(plan->variants, variant);
	MemoryContextSwitchTo(caller);
	return variant;
}

/* Taking the locks may bring the news that the plan is stale. */
static PlannedStmt *
generic_plan(WidePlan *plan, Oid relid)
{
	Variant *variant = find_variant(plan, relid);

	if (variant->generic != NULL && !*plan->stale)
	{
		foreach_oid(table, variant->generic->relationOids)
			LockRelationOid(table, AccessShareLock);
		if (!*plan->stale)
			return variant->generic;
	}

	PlannedStmt *planned = make_plan(plan, relid, NULL);

	if (!planned->transientPlan && !*plan->stale)
	{
		MemoryContext caller = MemoryContextSwitchTo(plan->context);

		variant->generic = copyObject(planned);
		MemoryContextSwitchTo(caller);
	}
	return planned;
}

/* ---- Running ---- */

static void
run(WidePlan *plan, Oid relid, const Datum *arrays, int elements, Snapshot snapshot,
	WideRowCallback callback, void *arg)
{
	int level = NewGUCNestLevel();
	ParamListInfo params = makeParamList(list_length(plan->types));

	for (int i = 0; i < params->numParams; i++)
		params->params[i] = (ParamExternData){
			.value = arrays[i], .pflags = PARAM_FLAG_CONST, .ptype = list_nth_oid(plan->types, i)};

	/* Reading everything is the point, so the guard has nothing to say. */
	if (plan->reads_wide)
		wide_set_for_owner("wide.allow_filtering", "on");

	/* A partition is attached without waiting for a lock of ours, and the snapshot may see it. */
	AcceptInvalidationMessages();
	PushActiveSnapshot(snapshot);

	PlannedStmt *planned = params->numParams > 0 && elements <= MAX_GENERIC_COUNT
							   ? generic_plan(plan, relid)
							   : make_plan(plan, relid, params);
	DestReceiver *receiver = wide_row_receiver(callback, arg);
	QueryDesc *query = CreateQueryDesc(planned, plan->sql, GetActiveSnapshot(), InvalidSnapshot,
									   receiver, params, NULL, 0);

	ExecutorStart(query, EXEC_FLAG_SKIP_TRIGGERS);
	ExecutorRun(query, ForwardScanDirection, 0);
	ExecutorFinish(query);
	ExecutorEnd(query);
	FreeQueryDesc(query);
	receiver->rDestroy(receiver);
	PopActiveSnapshot();
	AtEOXact_GUC(true, level);
}

void
wide_plan_run(WidePlan *plan, const Datum *arrays, int elements, Snapshot snapshot,
			  WideRowCallback callback, void *arg)
{
	run(plan, InvalidOid, arrays, elements, snapshot, callback, arg);
}

void
wide_plan_run_on(WidePlan *plan, WideCtids *set, Snapshot snapshot, WideRowCallback callback,
				 void *arg)
{
	for (int first = 0, count; (count = wide_ctids_span(set, first)) > 0; first += count)
	{
		Datum *elements = palloc(count * sizeof(Datum));

		for (int i = 0; i < count; i++)
			elements[i] = PointerGetDatum(&set->items[first + i].place);

		Datum array = PointerGetDatum(construct_array(
			elements, count, TIDOID, sizeof(ItemPointerData), false, TYPALIGN_SHORT));

		pfree(elements);
		run(plan, set->items[first].relid, &array, count, snapshot, callback, arg);
		pfree(DatumGetPointer(array));
	}
}
