/*
 * indexes.c
 *	  The btree that would serve a query's reading of one table, and whether it exists.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/relation.h"
#include "access/stratnum.h"
#include "catalog/partition.h"
#include "catalog/pg_am.h"
#include "catalog/pg_inherits.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "storage/bufmgr.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/typcache.h"

#include "src/advise/design/columns.h"
#include "src/advise/design/key_condition.h"
#include "src/advise/design/unique_key.h"
#include "src/advise/judge/counting.h"
#include "src/advise/judge/indexes.h"
#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/query/grouped.h"
#include "src/query/query.h"

/* ---- The need ---- */

static bool
reads_only(const WideIndexNeed *need, Expr *expr)
{
	return wide_is_subject((Node *) expr) &&
		   bms_equal(wide_tables_read((Node *) expr), bms_make_singleton((int) need->rti));
}

static void
add_equal(WideIndexNeed *need, Expr *expr)
{
	if (reads_only(need, expr) && wide_is_immutable((Node *) expr) &&
		!wide_is_among(need->equal, expr))
		need->equal = lappend(need->equal, wide_unlabelled(expr));
}

static List *
append_column(List *columns, Expr *expr, bool descending, bool nulls_first)
{
	WideIndexColumn *column = palloc(sizeof(WideIndexColumn));

	*column = (WideIndexColumn){expr, descending, nulls_first};
	return lappend(columns, column);
}

/* For a query of one table that asks only for the min or max of one thing, that; otherwise NIL. */
static List *
extreme_needed(const WideDesign *design, const WideIndexNeed *need)
{
	Query *query = design->asked;
	Expr *found = NULL;
	Oid order;

	if (query->groupClause != NIL || design->join->ntables > 1 || design->functions != NIL)
		return NIL;
	foreach_ptr(Aggref, aggregate,
				pull_var_clause((Node *) list_make2(query->targetList, query->havingQual),
								PVC_INCLUDE_AGGREGATES | PVC_RECURSE_WINDOWFUNCS))
	{
		if (!IsA(aggregate, Aggref) || aggregate->aggfilter != NULL ||
			wide_fold_kind(aggregate, &order) != WIDE_FOLD_EXTREME)
			return NIL;

		Expr *expr = wide_unlabelled(linitial_node(TargetEntry, aggregate->args)->expr);

		if (!reads_only(need, expr) || !wide_is_immutable((Node *) expr) ||
			(found != NULL && !wide_same_expression(found, expr)))
			return NIL;
		found = expr;
	}
	return found == NULL || wide_is_among(need->equal, found)
			   ? NIL
			   : append_column(NIL, found, false, false);
}

/* NIL if no index of this table gives the order. */
static List *
order_needed(const WideDesign *design, const WideIndexNeed *need, List *given)
{
	const Query *query = design->asked;
	List *columns = NIL;

	if (query->hasAggs || query->groupClause != NIL)
		return extreme_needed(design, need);
	foreach_node(SortGroupClause, order, design->order)
	{
		Expr *expr = wide_unlabelled((Expr *) get_sortgroupclause_expr(order, query->targetList));
		int strategy = wide_strategy_of(order->sortop, expr);

		if (wide_is_subject((Node *) expr) &&
			wide_determines(design->join, given, list_make1(expr)))
			continue;
		if (strategy == 0 || !reads_only(need, expr) || !wide_is_immutable((Node *) expr))
			break;
		columns =
			append_column(columns, expr, strategy == BTGreaterStrategyNumber, order->nulls_first);
	}
	return columns;
}

static WideIndexNeed
need_of(const WideJoin *join, int table)
{
	WideIndexNeed need = {.relid = join->tables[table].relid, .rti = join->tables[table].rti};

	foreach_ptr(Expr, condition, join->conditions)
		if (bms_equal(wide_tables_read((Node *) condition), bms_make_singleton((int) need.rti)) &&
			!checkExprHasSubLink((Node *) condition))
			need.conditions = lappend(need.conditions, condition);
	return need;
}

WideIndexNeed
wide_lookup_need(const WideJoin *join, int table, int from)
{
	WideIndexNeed need = need_of(join, table);

	foreach_ptr(WideEquality, equality, join->equalities)
		if ((equality->tables[0] == table && equality->tables[1] == from) ||
			(equality->tables[1] == table && equality->tables[0] == from))
			add_equal(&need, wide_equality_side(equality, table));
	return need;
}

WideIndexNeed
wide_subquery_need(const WideJoin *join, int table)
{
	WideIndexNeed need = need_of(join, table);

	for (int from = 0; from < join->ntables; from++)
		if (join->tables[from].group < join->tables[table].group)
			need.equal = list_concat_unique(need.equal, wide_lookup_need(join, table, from).equal);
	foreach_ptr(Expr, subject, wide_fixed_subjects(need.conditions))
		add_equal(&need, subject);
	return need;
}

/* Of the ranges on the table, one that an index serves already, or else the first. */
static void
need_range(WideIndexNeed *need, List *ranges)
{
	Oid index;

	foreach_ptr(Expr, range, ranges)
	{
		WideIndexNeed other = *need;

		other.then = append_column(NIL, range, false, false);
		other.ordered = false;
		other.ranged = true;
		if (reads_only(need, range) &&
			(!need->ranged || wide_index_fit(&other, &index) == WIDE_INDEX_SERVES))
			*need = other;
	}
}

WideIndexNeed
wide_index_need(const WideDesign *design, int table)
{
	const WideJoin *join = design->join;
	WideIndexNeed need = need_of(join, table);
	List *given = wide_design_origins(design->partition);
	List *single = list_copy(design->fixed);
	List *ranges = wide_range_subjects(design->conditions);
	bool one_value = true;

	foreach_ptr(WideDesignColumn, column, design->partition)
	{
		add_equal(&need, column->origin);
		one_value &= IsA(column->expr, Const) || wide_is_among(design->fixed, column->origin);
	}
	foreach_ptr(WideEquality, equality, join->equalities)
		foreach_ptr(Expr, side, equality->op->args)
			if (wide_determines(join, given, list_make1(side)))
				add_equal(&need, side);

	/* No index gives an order across several values of an equality. */
	need.then = one_value ? order_needed(design, &need, single) : NIL;
	need.ordered = need.then != NIL;
	need.stops = need.ordered && (design->asked->limitCount != NULL || design->asked->hasAggs);
	need.ranged =
		need.ordered && wide_is_among(ranges, ((WideIndexColumn *) linitial(need.then))->expr);

	/* An order that neither narrows the read nor stops it is worth less than a range. */
	if (!need.ordered || (need.equal == NIL && !need.ranged && !need.stops))
		need_range(&need, ranges);
	return need;
}

/* ---- What exists ---- */

typedef struct Leaf
{
	const WideIndexNeed *need;
	Relation parent;
	Relation rel;
} Leaf;

/* As the table's indexes have their expressions: simplified, and over its columns as varno 1. */
static List *
in_terms_of(const Leaf *leaf, List *expressions)
{
	List *moved = copyObject(expressions);

	ChangeVarNodes((Node *) moved, (int) leaf->need->rti, 1, 0);
	if (leaf->rel != leaf->parent)
		moved = map_partition_varattnos(moved, 1, leaf->rel, leaf->parent);
	return (List *) eval_const_expressions(NULL, (Node *) moved);
}

static Expr *
index_column(Relation index, int position)
{
	const int16 *attnums = index->rd_index->indkey.values;
	int expressions = 0;

	if (attnums[position] != InvalidAttrNumber)
		return (Expr *) makeVar(1, attnums[position], InvalidOid, -1, InvalidOid, 0);
	for (int i = 0; i < position; i++)
		expressions += attnums[i] == InvalidAttrNumber;
	return list_nth(RelationGetIndexExpressions(index), expressions);
}

static bool
holds(const Leaf *leaf, Relation index, int position, Expr *expr)
{
	return position < IndexRelationGetNumberOfKeyAttributes(index) &&
		   index->rd_indcollation[position] == exprCollation((Node *) expr) &&
		   wide_same_expression(index_column(index, position),
								linitial(in_terms_of(leaf, list_make1(expr))));
}

static bool
holds_an_equality(const Leaf *leaf, Relation index, int position)
{
	foreach_ptr(Expr, expr, leaf->need->equal)
		if (holds(leaf, index, position, expr))
			return true;
	return false;
}

/* Read forwards or backwards. */
static bool
goes_on_as_needed(const Leaf *leaf, Relation index, int position)
{
	int directions = 0;

	foreach_ptr(WideIndexColumn, column, leaf->need->then)
	{
		Oid type = getBaseType(exprType((Node *) column->expr));

		if (!holds(leaf, index, position, column->expr) ||
			index->rd_opfamily[position] !=
				lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY)->btree_opf)
			return false;

		int16 options = index->rd_indoption[position++];

		directions |= 1 << (column->descending == ((options & INDOPTION_DESC) != 0));
		directions |= 1 << (column->nulls_first == ((options & INDOPTION_NULLS_FIRST) != 0));
	}
	return directions != 3 || !leaf->need->ordered;
}

static WideIndexFit
fit_of(const Leaf *leaf, Relation index)
{
	int leading = 0;

	if (!index->rd_index->indisvalid ||
		(index->rd_rel->relam != BTREE_AM_OID && index->rd_rel->relam != HASH_AM_OID) ||
		!predicate_implied_by(RelationGetIndexPredicate(index),
							  in_terms_of(leaf, leaf->need->conditions), false))
		return WIDE_INDEX_USELESS;
	while (holds_an_equality(leaf, index, leading))
		leading++;
	if (leading < list_length(leaf->need->equal))
		return leading > 0 ? WIDE_INDEX_NARROWS : WIDE_INDEX_USELESS;
	if (goes_on_as_needed(leaf, index, leading))
		return WIDE_INDEX_SERVES;
	return leading > 0 ? WIDE_INDEX_FILTERS : WIDE_INDEX_USELESS;
}

static WideIndexFit
best_fit(const Leaf *leaf, Oid *best)
{
	WideIndexFit fit = WIDE_INDEX_USELESS;

	foreach_oid(relid, RelationGetIndexList(leaf->rel))
	{
		Relation index = index_open(relid, AccessShareLock);
		WideIndexFit its = fit_of(leaf, index);

		if (its > fit)
			*best = relid;
		fit = Max(fit, its);
		index_close(index, AccessShareLock);
	}
	return fit;
}

WideIndexFit
wide_index_fit(const WideIndexNeed *need, Oid *index)
{
	Leaf leaf = {.need = need, .parent = relation_open(need->relid, AccessShareLock)};

	leaf.rel = leaf.parent;
	*index = InvalidOid;

	WideIndexFit fit = best_fit(&leaf, index);
	WideIndexFit worst = WIDE_INDEX_SERVES;
	Oid example = InvalidOid;

	if (leaf.parent->rd_rel->relkind == RELKIND_PARTITIONED_TABLE)
		foreach_oid(relid, find_all_inheritors(need->relid, AccessShareLock, NULL))
		{
			leaf.rel = relation_open(relid, NoLock);
			if (leaf.rel->rd_rel->relkind != RELKIND_PARTITIONED_TABLE && !wide_is_tiny(relid))
			{
				WideIndexFit its = best_fit(&leaf, &example);

				worst = Min(worst, its);
			}
			relation_close(leaf.rel, NoLock);
		}
	relation_close(leaf.parent, NoLock);
	if (!OidIsValid(example) || worst <= fit)
		return fit;
	*index = example;
	return worst;
}

bool
wide_was_analyzed(Oid relid)
{
	Relation rel = relation_open(relid, AccessShareLock);
	bool analyzed = rel->rd_rel->reltuples > 0;

	relation_close(rel, NoLock);
	return analyzed;
}

/*
 * A lookup costs a page of the index and one of the table.  A table that was never
 * analyzed, or is empty, is taken to be one that will grow.
 */
bool
wide_is_tiny(Oid relid)
{
	Relation rel = relation_open(relid, AccessShareLock);
	double rows = rel->rd_rel->reltuples;
	bool tiny = rel->rd_rel->relkind == RELKIND_RELATION && !rel->rd_rel->relhassubclass &&
				rows > 0 &&
				RelationGetNumberOfBlocks(rel) * seq_page_cost +
						rows * (cpu_tuple_cost + cpu_operator_cost) <
					2 * random_page_cost;

	relation_close(rel, NoLock);
	return tiny;
}

/* ---- What to create ---- */

static const char *
element_text(const WideIndexNeed *need, Expr *expr)
{
	if (IsA(expr, Var))
		return quote_identifier(get_attname(need->relid, ((Var *) expr)->varattno, false));
	return wide_deparse_expression(expr, need->relid, get_rel_name(need->relid));
}

char *
wide_index_statement(const WideIndexNeed *need)
{
	StringInfo list = makeStringInfo();

	foreach_ptr(Expr, expr, need->equal)
		appendStringInfo(list, ", %s", element_text(need, expr));
	foreach_ptr(WideIndexColumn, column, need->then)
		appendStringInfo(list, ", %s%s%s", element_text(need, column->expr),
						 column->descending ? " DESC" : "",
						 column->nulls_first == column->descending ? ""
						 : column->nulls_first					   ? " NULLS FIRST"
																   : " NULLS LAST");
	return psprintf("CREATE INDEX ON %s (%s);", wide_qualified_name(need->relid),
					list->data + strlen(", "));
}
