/*
 * grouping.c
 *	  Designs whose copy holds groups, with their aggregates.
 *
 * The copy groups by what the query does, and by whatever else the rewritten query
 * must see: what its conditions test, and what it counts DISTINCT.  If those split
 * none of the query's groups, the rewritten query reads its answer.  Otherwise it
 * adds the finer groups up, as it would the days of a range.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_func.h"
#include "parser/parse_oper.h"
#include "parser/parser.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/advise/design/clauses.h"
#include "src/advise/design/columns.h"
#include "src/advise/design/grouping.h"
#include "src/advise/design/key_choice.h"
#include "src/advise/design/key_condition.h"
#include "src/advise/design/nulls.h"
#include "src/advise/design/unique_key.h"
#include "src/compat.h"
#include "src/query/grouped.h"
#include "src/query/query.h"

/* ---- Aggregates ---- */

static WideFoldKind
kind_of(const Aggref *aggregate)
{
	Oid order;

	return wide_fold_kind(aggregate, &order);
}

static bool
can_store(Aggref *aggregate)
{
	Node *inputs = (Node *) list_make2(aggregate->args, aggregate->aggfilter);

	return kind_of(aggregate) != WIDE_FOLD_OTHER && !wide_has_parameter(inputs) &&
		   wide_is_immutable(inputs);
}

/* The aggregate with another of PostgreSQL's functions, of the same argument. */
static Aggref *
renamed(const Aggref *aggregate, char *name)
{
	Aggref *other = copyObject(unconstify(Aggref *, aggregate));
	Oid type = exprType((Node *) linitial_node(TargetEntry, other->args)->expr);

	other->aggfnoid = strcmp(name, "count") == 0
						  ? F_COUNT_ANY
						  : LookupFuncName(SystemFuncName(name), 1, &type, false);
	other->aggtype = get_func_rettype(other->aggfnoid);
	return other;
}

static Aggref *
applied_to(const Aggref *aggregate, Expr *column)
{
	Aggref *other = copyObject(unconstify(Aggref *, aggregate));

	other->args = list_make1(makeTargetEntry(column, 1, NULL, false));
	other->aggargtypes = list_make1_oid(exprType((Node *) column));
	other->aggstar = false;
	other->aggfilter = NULL;
	other->aggorder = NIL;
	return other;
}

static Node *
total(Aggref *aggregate, Oid type, WideStoreAggregate store, void *arg)
{
	Aggref *sum = renamed(applied_to(aggregate, store(arg, aggregate)), "sum");

	return wide_cast_to((Node *) sum, type);
}

Expr *
wide_roll_up(const Aggref *aggregate, WideStoreAggregate store, void *arg)
{
	Aggref *same = copyObject(unconstify(Aggref *, aggregate));

	if (kind_of(same) == WIDE_FOLD_EXTREME)
		return (Expr *) applied_to(same, store(arg, same));
	if (kind_of(same) == WIDE_FOLD_SUM)
		return (Expr *) total(same, same->aggtype, store, arg);
	if (kind_of(same) == WIDE_FOLD_AVG)
		return make_op(make_parsestate(NULL), SystemFuncName("/"),
					   total(renamed(same, "sum"), same->aggtype, store, arg),
					   total(renamed(same, "count"), NUMERICOID, store, arg), NULL, -1);

	/* A count of no groups is 0, where their sum is NULL. */
	CoalesceExpr *count = makeNode(CoalesceExpr);

	count->coalescetype = INT8OID;
	count->args = list_make2(total(same, INT8OID, store, arg),
							 makeConst(INT4OID, -1, InvalidOid, sizeof(int32), 0, false, true));
	count->location = -1;
	return (Expr *) count;
}

/* ---- Groups ---- */

static List *
outputs(Query *query)
{
	return pull_var_clause((Node *) list_make2(query->targetList, query->havingQual),
						   PVC_INCLUDE_AGGREGATES | PVC_RECURSE_WINDOWFUNCS);
}

List *
wide_dependent_columns(Query *query)
{
	List *grouped = get_sortgrouplist_exprs(query->groupClause, query->targetList);
	List *dependent = NIL;

	if (query->groupClause == NIL || query->groupingSets != NIL)
		return NIL;

	Node *all = (Node *) list_make2(query->targetList, query->havingQual);

	foreach_ptr(Var, var,
				copyObject(checkExprHasSubLink(all) ? pull_vars_of_level(all, 0) : outputs(query)))
	{
		List *constraints = NIL;

		if (!IsA(var, Var) || wide_is_among(grouped, (Expr *) var) ||
			wide_is_among(dependent, (Expr *) var))
			continue;

		const RangeTblEntry *entry = rt_fetch(var->varno, query->rtable);

		var->varlevelsup = 0;
		if (entry->rtekind == RTE_RELATION &&
			check_functional_grouping(entry->relid, var->varno, 0, grouped, &constraints))
			dependent = lappend(dependent, var);
	}
	return dependent;
}

static bool
has_equality(Expr *expr)
{
	return OidIsValid(lookup_type_cache(exprType((Node *) expr), TYPECACHE_EQ_OPR)->eq_opr);
}

static Node *
pick_by_text(Node *node, List *columns)
{
	if (node == NULL || IsA(node, Aggref))
		return node;
	if (!IsA(node, Var) || !wide_is_among(columns, (Expr *) node) || has_equality((Expr *) node))
		return expression_tree_mutator(node, pick_by_text, columns);

	Aggref least = {.xpr = {T_Aggref},
					.aggfnoid = F_MIN_TEXT,
					.aggtype = TEXTOID,
					.aggcollid = DEFAULT_COLLATION_OID,
					.aggkind = AGGKIND_NORMAL};

	return wide_cast_to((Node *) applied_to(&least, (Expr *) wide_cast_to(node, TEXTOID)),
						exprType(node));
}

void
wide_aggregate_ungroupable(Query *query)
{
	List *dependent = wide_dependent_columns(query);

	query->targetList = (List *) pick_by_text((Node *) query->targetList, dependent);
	query->havingQual = pick_by_text(query->havingQual, dependent);
	query->hasAggs |=
		contain_aggs_of_level((Node *) list_make2(query->targetList, query->havingQual), 0);
}

/* The expression itself if the copy can compute it, and otherwise its columns. */
static List *
add_group(List *groups, Node *expr)
{
	bool whole = wide_is_subject(expr) && wide_is_immutable(expr);

	foreach_ptr(Expr, part, whole ? list_make1(expr) : pull_var_clause(expr, 0))
		if (!wide_is_among(groups, part))
			groups = lappend(groups, wide_unlabelled(part));
	return groups;
}

static List *
add_columns(List *groups, Node *expr)
{
	foreach_ptr(Node, var, pull_var_clause(expr, 0))
		groups = add_group(groups, var);
	return groups;
}

static List *
add_tested(List *groups, Node *condition)
{
	Expr *subject = wide_comparison(condition).subject;

	if (subject != NULL && !IsA(condition, RowCompareExpr))
		return add_group(groups, (Node *) subject);
	return add_columns(groups, condition);
}

/* Rows that are NULL in a unique column may differ in any other. */
static bool
is_implied(const WideDesign *design, List *given, Expr *expr)
{
	List *telling = NIL;

	foreach_ptr(Expr, other, given)
		if (wide_is_never_null(design, other) || wide_rejects_null(design, other) ||
			wide_are_declared_not_null(design, list_make1(other)))
			telling = lappend(telling, other);
	return wide_is_among(given, expr) || wide_determines(design->join, telling, list_make1(expr));
}

static bool
can_group_by(const WideDesign *design, List *groups, Expr *expr)
{
	return wide_fits_key(expr) || wide_equal_as_text(expr) ||
		   (has_equality(expr) &&
			is_implied(design, list_delete_ptr(list_copy(groups), expr), expr));
}

void
wide_choose_groups(WideDesign *design)
{
	Query *query = design->asked;
	List *asked = get_sortgrouplist_exprs(query->groupClause, query->targetList);
	List *groups = NIL;
	bool alike = query->groupClause != NIL && query->groupingSets == NIL;

	if ((!query->hasAggs && query->groupClause == NIL) || design->identity != NIL ||
		checkExprHasSubLink((Node *) list_make2(query->targetList, query->havingQual)))
		return;
	foreach_ptr(Node, expr, list_concat_copy(asked, wide_dependent_columns(query)))
		groups = add_group(groups, expr);
	foreach_ptr(Node, condition, design->conditions)
	{
		if (checkExprHasSubLink(condition) && wide_comparison(condition).subject == NULL)
			return;
		groups = add_tested(groups, condition);
	}
	foreach_ptr(Aggref, aggregate, outputs(query))
		if (IsA(aggregate, Aggref) && aggregate->aggdistinct != NIL)
		{
			groups =
				add_columns(groups, (Node *) list_make2(aggregate->args, aggregate->aggfilter));
			alike = false;
		}
		else if (IsA(aggregate, GroupingFunc))
			alike = false;
		else if (IsA(aggregate, Aggref) && !can_store(aggregate))
			return;

	foreach_ptr(Expr, expr, asked)
		alike = alike && wide_is_among(groups, expr);
	foreach_ptr(Expr, expr, groups)
	{
		if (!can_group_by(design, groups, expr))
			return;
		alike = alike && is_implied(design, list_concat_copy(asked, design->fixed), expr);
	}
	design->groups = groups;
	design->grain = alike ? WIDE_GROUPED_ALIKE : WIDE_GROUPED_FINER;
}

/* ---- Keys ---- */

static void
key_group(WideDesign *design, Expr *expr)
{
	Expr *key = wide_as_key(expr);

	if (wide_is_never_null(design, expr))
		wide_append_to_key(design, key, expr);
	else if (wide_rejects_null(design, expr))
		wide_append_to_key(design, key, expr)->drops_nulls = true;
	else
	{
		/* NULL is a group too, and apart from that of the placeholder. */
		const char *name = wide_design_column(design, expr)->name;

		wide_append_to_key(design, wide_null_test(expr, IS_NULL), expr);
		wide_append_to_key(
			design,
			wide_design_add(design, wide_with_placeholder(key), psprintf("%s_key", name))->expr,
			expr);
	}
}

void
wide_key_groups(WideDesign *design)
{
	List *keyed = wide_design_origins(list_concat_copy(design->partition, design->clustering));
	List *needed = list_copy(design->groups);

	/* From the last, since an id is apt to come before the name that it implies. */
	for (int i = list_length(needed) - 1; i >= 0; i--)
	{
		List *others = list_delete_nth_cell(list_copy(needed), i);

		if (is_implied(design, list_concat_copy(keyed, others), list_nth(needed, i)))
			needed = others;
	}
	foreach_ptr(Expr, expr, needed)
		key_group(design, expr);
	foreach_ptr(Expr, expr, design->groups)
		wide_design_column(design, expr);
}

void
wide_choose_ranking(WideDesign *design)
{
	Query *query = design->asked;

	if (design->grain != WIDE_GROUPED_ALIKE || query->limitCount == NULL ||
		design->clustering == NIL)
		return;
	foreach_node(SortGroupClause, order, query->sortClause)
	{
		Expr *expr = wide_unlabelled((Expr *) get_sortgroupclause_expr(order, query->targetList));
		WideDesignColumn *column = wide_design_find(design, expr);
		int strategy = wide_strategy_of(order->sortop, expr);

		if (column == NULL || strategy == 0 || !wide_sorts_in_key(expr) ||
			!wide_is_never_null(design, expr) || list_member_ptr(design->partition, column) ||
			(design->ranking == NIL && !IsA(expr, Aggref)))
			return;

		WideDesignColumn *ranked = palloc(sizeof(WideDesignColumn));

		*ranked = *column;
		ranked->descending = order->nulls_first = strategy == BTGreaterStrategyNumber;
		design->ranking = lappend(design->ranking, ranked);
	}
}
