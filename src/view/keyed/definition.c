/*
 * definition.c
 *	  Reading a view's definition from its source, and judging it.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/pg_rewrite.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "rewrite/rewriteSupport.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/catalog/lookup.h"
#include "src/catalog/owner.h"
#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/query/query.h"
#include "src/view/keyed/definition.h"

Query *
wide_source_query(Oid source_relid)
{
	HeapTuple rule = SearchSysCache2(RULERELNAME, ObjectIdGetDatum(source_relid),
									 CStringGetDatum(ViewSelectRuleName));

	if (!HeapTupleIsValid(rule))
		return NULL;

	bool isnull;
	Datum action = SysCacheGetAttr(RULERELNAME, rule, Anum_pg_rewrite_ev_action, &isnull);
	List *queries = stringToNode(TextDatumGetCString(action));

	ReleaseSysCache(rule);
	return linitial_node(Query, queries);
}

/* The range table index of the one item in a query's FROM, or 0. */
static int
sole_from_item(const Query *query)
{
	List *from = query->jointree->fromlist;

	if (list_length(from) != 1 || !IsA(linitial(from), RangeTblRef))
		return 0;
	return linitial_node(RangeTblRef, from)->rtindex;
}

Oid
wide_query_base(const Query *query)
{
	Oid relid = wide_only_relation(query);

	return OidIsValid(relid) && wide_is_wide(relid) ? relid : InvalidOid;
}

void
wide_renumber_base(Query *query)
{
	ChangeVarNodes((Node *) query->targetList, sole_from_item(query), 1, 0);
	ChangeVarNodes(query->jointree->quals, sole_from_item(query), 1, 0);
}

Oid
wide_view_base(Oid relid)
{
	if (wide_view_options(relid).denormalized)
		return InvalidOid;

	Query *query = wide_source_query(wide_view_source(relid));
	Oid base = query ? wide_query_base(query) : InvalidOid;

	return wide_relation_owner(base) == wide_relation_owner(relid) ? base : InvalidOid;
}

Oid
wide_summary_base(Oid relid)
{
	WideViewOptions options = wide_view_options(relid);
	Query *query =
		options.denormalized && !options.manual ? wide_source_query(wide_view_source(relid)) : NULL;
	Oid base = query ? wide_query_base(query) : InvalidOid;

	return wide_relation_owner(base) == wide_relation_owner(relid) ? base : InvalidOid;
}

static bool
find_relations(Node *node, void *relids)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, find_relations, relids, QTW_EXAMINE_RTES_BEFORE);
	if (!IsA(node, RangeTblEntry))
		return expression_tree_walker(node, find_relations, relids);

	const RangeTblEntry *entry = (RangeTblEntry *) node;

	if (entry->rtekind != RTE_RELATION || list_member_oid(*(List **) relids, entry->relid))
		return false;
	*(List **) relids = lappend_oid(*(List **) relids, entry->relid);
	return entry->relkind == RELKIND_VIEW &&
		   find_relations((Node *) wide_source_query(entry->relid), relids);
}

bool
wide_source_names(Oid source, Oid relid)
{
	List *relids = list_make1_oid(source);

	find_relations((Node *) wide_source_query(source), &relids);
	return list_member_oid(relids, relid);
}

static void
require_fit(Relation rel, bool fits, const char *detail)
{
	if (!fits)
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("wide view \"%s\" does not fit its source", RelationGetRelationName(rel)),
				errdetail_internal("%s", detail));
}

/* Whether each row of the query comes from one row of its table, and from nothing else. */
static bool
is_row_by_row(const Query *query)
{
	return !query->hasAggs && !query->hasWindowFuncs && !query->hasSubLinks && !query->cteList &&
		   !query->groupClause && !query->groupingSets && !query->havingQual &&
		   !query->distinctClause && !query->sortClause && !query->limitCount &&
		   !query->limitOffset && !query->rowMarks;
}

/* The source's query, with its table as varno 1. */
static Query *
load_query(Relation rel, Relation base)
{
	Query *query = wide_source_query(wide_view_source(RelationGetRelid(rel)));

	require_fit(rel,
				query && wide_query_base(query) == RelationGetRelid(base) && is_row_by_row(query),
				"The source must select columns and expressions from one wide table.");

	wide_renumber_base(query);

	Bitmapset *read = NULL;

	pull_varattnos((Node *) query->targetList, 1, &read);
	pull_varattnos(query->jointree->quals, 1, &read);
	if (read && bms_next_member(read, -1) + FirstLowInvalidHeapAttributeNumber <= 0)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a wide view cannot read a system column or a whole row"));
	return query;
}

/* Fills in exprs and column_of. */
static void
map_columns(WideView *view, Relation rel, Relation base, List *targets)
{
	const WideTable *table = wide_table(rel);
	const WideTable *base_table = wide_table(base);

	require_fit(rel, list_length(targets) == table->natts && !table->has_statics,
				"The view must have the columns of its source, none of them static.");
	view->natts = table->natts;
	view->exprs = palloc(sizeof(Expr *) * view->natts);
	view->base_natts = base_table->natts;
	view->column_of = palloc0(sizeof(AttrNumber) * view->base_natts);

	for (int i = 0; i < view->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(rel), i);
		Node *expr = (Node *) list_nth_node(TargetEntry, targets, i)->expr;
		AttrNumber copied = IsA(expr, Var) ? ((Var *) expr)->varattno : InvalidAttrNumber;

		require_fit(rel,
					attribute->atttypid == exprType(expr) &&
						attribute->attcollation == exprCollation(expr),
					"Each column must have the type and collation that it has in the source.");
		require_fit(rel,
					table->columns[i].key_index >= 0 ||
						(copied && base_table->columns[copied - 1].key_index < 0),
					"Expressions and the key columns of the base must be in the view's key.");
		if (copied && !view->column_of[copied - 1])
			view->column_of[copied - 1] = i + 1;
		view->exprs[i] = (Expr *) eval_const_expressions(NULL, expr);
		fix_opfuncids((Node *) view->exprs[i]);
	}

	/* So no two rows of the base have one key in the view. */
	for (int i = 0; i < base_table->nkeys; i++)
		require_fit(rel, view->column_of[base_table->keys[i].attnum - 1] != InvalidAttrNumber,
					"The view's key must include the key of the base.");
}

bool
wide_is_token_call(const Expr *expr)
{
	const FuncExpr *call = (const FuncExpr *) expr;

	return IsA(expr, FuncExpr) && !call->funcvariadic &&
		   wide_is_own_function(call->funcid, "token");
}

static bool
can_be_null(Relation base, const Expr *expr)
{
	if (wide_is_token_call(expr))
	{
		foreach_ptr(Expr, argument, ((const FuncExpr *) expr)->args)
		{
			if (can_be_null(base, argument))
				return true;
		}
		return false;
	}
	if (!IsA(expr, Var))
		return true;

	int index = ((const Var *) expr)->varattno - 1;
	const WideColumn *column = &wide_table(base)->columns[index];

	return column->key_index < 0 &&
		   (column->is_static || !wide_attribute_is_never_null(RelationGetDescr(base), index));
}

WideView *
wide_view_define(Relation rel, Relation base)
{
	const WideTable *table = wide_table(rel);
	WideViewOptions options = wide_view_options(RelationGetRelid(rel));
	Query *query = load_query(rel, base);
	WideView *view = palloc0(sizeof(WideView));

	view->relid = RelationGetRelid(rel);
	view->base_relid = RelationGetRelid(base);
	view->owner = rel->rd_rel->relowner;
	view->manual = options.manual;
	view->state = options.state;
	view->refreshed = options.refreshed;

	/* Simplifying calls the functions whose arguments are constants. */
	WideSavedRole caller = wide_become_owner(view->owner);

	map_columns(view, rel, base, query->targetList);
	if (query->jointree->quals)
	{
		Expr *filter = (Expr *) eval_const_expressions(NULL, query->jointree->quals);

		view->filter = make_ands_implicit(canonicalize_qual(filter, false));
		fix_opfuncids((Node *) view->filter);
	}
	wide_leave_owner(caller);

	view->npartition = table->npartition;
	if (options.unique_columns > 0 && options.unique_columns < table->nkeys)
		view->nunique = Max(options.unique_columns, table->npartition);
	foreach_ptr(Expr, condition, view->filter)
	{
		const NullTest *test = (NullTest *) condition;

		if (!IsA(test, NullTest) || test->nulltesttype != IS_NOT_NULL || test->argisrow ||
			can_be_null(base, test->arg))
			view->predicate = lappend(view->predicate, condition);
	}
	for (int i = 0; i < table->nkeys; i++)
	{
		Expr *key = view->exprs[table->keys[i].attnum - 1];

		view->keys = lappend(view->keys, key);
		if (can_be_null(base, key) && !expression_returns_set((Node *) key))
			view->predicate = list_append_unique(view->predicate, wide_null_test(key, IS_NOT_NULL));
	}
	return view;
}

void
wide_view_check(Relation rel, Relation base)
{
	WideViewOptions of_base = wide_view_options(RelationGetRelid(base));

	if (of_base.source && !of_base.denormalized)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot make a view of wide view \"%s\"", RelationGetRelationName(base)),
				errhint("Make it of that view's base table."));
	if (RelationUsesLocalBuffers(rel) != RelationUsesLocalBuffers(base))
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("a wide view must be temporary if, and only if, its base is"));

	const WideView *view = wide_view_define(rel, base);
	Node *expressions = (Node *) list_make2(view->keys, view->filter);
	const char *cause = wide_zone_dependence(expressions);

	if (contain_mutable_functions(expressions))
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("functions in the key and filter of a wide view must be marked IMMUTABLE"),
				cause != NULL ? errdetail_internal("%s", cause) : 0,
				errhint("%s", cause != NULL
								  ? WIDE_ZONE_HINT
								  : "To read a time from text or jsonb, use wide.instant()."));
}
