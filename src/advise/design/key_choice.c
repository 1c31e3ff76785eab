/*
 * key_choice.c
 *	  A design's keys: equalities give the partition, order and ranges the clustering.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "src/advise/design/clauses.h"
#include "src/advise/design/columns.h"
#include "src/advise/design/key_choice.h"
#include "src/advise/design/key_condition.h"
#include "src/advise/design/nulls.h"
#include "src/compat.h"
#include "src/query/query.h"
#include "src/types/key.h"

bool
wide_fits_key(Expr *expr)
{
	Oid collation = exprCollation((Node *) expr);
	const WideKeyType *type = wide_key_type(exprType((Node *) expr));

	return type != NULL && !wide_key_is_compound(type) &&
		   (!OidIsValid(collation) || get_collation_isdeterministic(collation));
}

bool
wide_sorts_in_key(Expr *expr)
{
	return wide_fits_key(expr) && !wide_key_is_enum(wide_key_type(exprType((Node *) expr)));
}

Expr *
wide_as_key(Expr *expr)
{
	if (wide_fits_key(expr))
		return expr;

	CollateExpr *text = makeNode(CollateExpr);

	text->arg = (Expr *) wide_cast_to((Node *) expr, TEXTOID);
	text->collOid = C_COLLATION_OID;
	text->location = -1;
	return (Expr *) text;
}

/* ---- The partition key ---- */

bool
wide_equal_as_text(Expr *expr)
{
	return getBaseType(exprType((Node *) expr)) == BPCHAROID &&
		   get_collation_isdeterministic(exprCollation((Node *) expr));
}

static Node *
text_equality(Node *condition, Expr *key, Expr *value)
{
	value = wide_unlabelled(value);
	if (!IsA(condition, ScalarArrayOpExpr))
		return (Node *) make_opclause(TextEqualOperator, BOOLOID, false, key,
									  (Expr *) wide_cast_to((Node *) value, TEXTOID), InvalidOid,
									  C_COLLATION_OID);

	ScalarArrayOpExpr *any = copyObject((ScalarArrayOpExpr *) condition);

	any->opno = TextEqualOperator;
	any->args = list_make2(key, (Expr *) wide_cast_to((Node *) value, TEXTARRAYOID));
	return (Node *) any;
}

/* May replace the condition with one on the key's text. */
static void
take_equality(WideDesign *design, ListCell *condition, const WideComparison *equality)
{
	if (!wide_is_immutable((Node *) equality->subject))
		return;

	Expr *key = wide_as_key(equality->subject);

	if (key != equality->subject)
	{
		if (equality->value == NULL || !wide_equal_as_text(equality->subject))
			return;
		lfirst(condition) = text_equality(lfirst(condition), key, equality->value);
	}

	WideDesignColumn *column = wide_design_column(design, key);

	column->origin = equality->subject;
	design->partition = list_append_unique_ptr(design->partition, column);
}

static void
refuse_zone_dependence(Node *subject)
{
	const char *cause = wide_zone_dependence(subject);

	if (cause != NULL)
		wide_design_refuse(cause, WIDE_ZONE_HINT);
}

/* For a condition that asks for one value, and yet gave no key. */
static void
refuse_unfit_search(const WideDesign *design)
{
	ListCell *cell;

	foreach(cell, design->conditions)
	{
		List *equalities = wide_implied_equalities(lfirst(cell));
		Node *subject =
			equalities ? (Node *) ((WideComparison *) linitial(equalities))->subject : NULL;

		refuse_zone_dependence(subject);
		if (subject != NULL && !wide_is_immutable(subject))
			wide_design_refuse("Its equality is on an expression that is not immutable.",
							   "Compare a column, or an immutable expression.");
		if (subject != NULL)
			wide_design_refuse(psprintf("Its equality is on type %s, which a key cannot hold.",
										format_type_be(exprType(subject))),
							   "Compare the value as text.");
		if (wide_searched_array(lfirst(cell)) != NULL)
			wide_design_refuse(
				"It searches an array, but not for one value in its outermost WHERE.",
				"Write the search as $1 = ANY (array), or put unnest() of the array "
				"in FROM and compare its elements.");
		if (checkExprHasSubLink(lfirst(cell)) && wide_has_parameter(lfirst(cell)))
			wide_design_refuse("Its parameter is in a subquery that cannot be made a join.",
							   "That takes an IN or EXISTS that compares a column with it, has no "
							   "aggregate or LIMIT, and filters tables that have primary keys.");
	}
}

/* Whether a range picks the query's rows, or a subquery does, or a filter from a join. */
static bool
picks_some_rows(const WideDesign *design)
{
	FromExpr *from = design->source->jointree;

	if (wide_range_subjects(design->conditions) != NIL || checkExprHasSubLink((Node *) from))
		return true;
	if (design->join->ntables < 2)
		return false;
	foreach_ptr(Node, condition, wide_conjuncts(from->quals))
		if (bms_num_members(wide_tables_read(wide_flatten_aliases(design->asked, condition))) == 1)
			return true;
	return false;
}

static void
refuse_for_no_key(const WideDesign *design)
{
	foreach_ptr(Node, condition, design->conditions)
		refuse_zone_dependence((Node *) wide_comparison(condition).subject);
	if (design->asked->hasAggs)
		wide_design_refuse("It has no equality between a column and a value to partition by, and "
						   "the copy cannot hold its groups.",
						   "Add a condition such as customer_id = $1, or use only count, sum, avg, "
						   "min and max, of expressions that have no parameters.");
	if (checkExprHasSubLink((Node *) design->asked->jointree))
		wide_design_refuse(
			"A copy cannot hold the result of its subquery, and nothing outside that is compared with a value to partition by.",
			"Add a condition such as customer_id = $1, or ORDER BY and LIMIT.");
	wide_design_refuse("It has no equality between a column and a value to partition by.",
					   "Add a condition such as customer_id = $1 or placed > $1, or ORDER BY and "
					   "LIMIT.");
}

static void
choose_partition_key(WideDesign *design)
{
	ListCell *condition;

	foreach(condition, design->conditions)
		foreach_ptr(WideComparison, equality, wide_implied_equalities(lfirst(condition)))
			take_equality(design, condition, equality);
}

/* ---- The clustering key ---- */

/* Statistics could miss the one row that the copy would then lack, so this looks. */
static bool
is_ever_null(const WideDesign *design, const WideDesignColumn *column)
{
	char *sql = psprintf("SELECT FROM (%s) q WHERE %s IS NULL LIMIT 1",
						 wide_deparse_query(wide_design_source(design), false),
						 quote_identifier(column->name));

	return wide_run_plan(wide_prepare(sql, 0, NULL), NULL, GetActiveSnapshot(), NULL, NULL) > 0;
}

/* False if rows cannot be kept in that order. */
static bool
cluster_by(WideDesign *design, Expr *expr, bool descending)
{
	if (wide_is_among(design->fixed, expr))
		return true;
	if (!wide_is_subject((Node *) expr) || !wide_sorts_in_key(expr) ||
		!wide_is_immutable((Node *) expr))
		return false;

	bool nullable = !wide_is_never_null(design, expr);
	bool at_risk = nullable && !wide_rejects_null(design, expr);

	if (design->grain != WIDE_UNGROUPED && (at_risk || !wide_is_among(design->groups, expr)))
		return false;

	WideDesignColumn *column = wide_design_column(design, expr);
	const char *name = quote_identifier(column->name);
	Oid collation = exprCollation((Node *) expr);

	if (list_member_ptr(design->partition, column) || list_member_ptr(design->clustering, column))
		return true;
	if (at_risk)
	{
		if (is_ever_null(design, column))
		{
			wide_design_note(design,
							 "nulls: %s is NULL in some rows, and a key cannot be, so each read "
							 "sorts its partition. Order by coalesce() of it to avoid that.",
							 name);
			return false;
		}
		wide_design_note(
			design,
			"nulls: %s is never NULL today, but no constraint shows that it cannot be, and the copy would "
			"leave such a row out. Declare what it comes from NOT NULL.",
			name);
	}
	if (OidIsValid(collation) && !wide_collation_is_bytewise(collation))
		wide_design_note(design,
						 "collation: %s is stored in the order of its bytes, which is not that of "
						 "its collation, so a read by it takes the whole partition. If byte order "
						 "will do, add COLLATE \"C\" to it in the query.",
						 name);
	column->descending = descending;
	column->drops_nulls = nullable;
	design->clustering = lappend(design->clustering, column);
	return true;
}

static void
cluster_by_order(WideDesign *design)
{
	ListCell *cell;

	foreach(cell, design->asked->sortClause)
	{
		SortGroupClause *order = lfirst(cell);
		Expr *expr =
			wide_unlabelled((Expr *) get_sortgroupclause_expr(order, design->asked->targetList));
		int strategy = wide_strategy_of(order->sortop, expr);

		if (strategy == 0 || !cluster_by(design, expr, strategy == BTGreaterStrategyNumber))
			return;

		/* There are no NULLs to place, and the stored order then satisfies the query's. */
		order->nulls_first = strategy == BTGreaterStrategyNumber;
	}
}

/* The subject of the one range that can narrow a read of the copy, or NULL. */
static Expr *
first_range(const WideDesign *design)
{
	foreach_ptr(Expr, subject, wide_range_subjects(design->conditions))
		if (wide_sorts_in_key(subject))
			return subject;
	return NULL;
}

static void
choose_clustering_key(WideDesign *design)
{
	Expr *range = first_range(design);

	/* Order comes first, because it lets LIMIT stop the read; unless only the range narrows it. */
	if (range != NULL && wide_design_is_one_partition(design) &&
		design->asked->limitCount == NULL && design->grain == WIDE_UNGROUPED &&
		cluster_by(design, range, false))
		return;
	cluster_by_order(design);
	if (range == NULL || (design->grain != WIDE_UNGROUPED && !wide_is_among(design->groups, range)))
		return;
	if (design->clustering == NIL)
		cluster_by(design, range, false);

	WideDesignColumn *column = wide_design_column(design, range);

	if (design->clustering != NIL && linitial(design->clustering) != column &&
		!list_member_ptr(design->partition, column))
		wide_design_note(design,
						 "filter: rows lie in the order of ORDER BY, so the range on %s is checked "
						 "row by row within the partition.",
						 quote_identifier(column->name));
}

/* Groups are few enough for one partition, and the first rows of an order are at its head. */
void
wide_choose_keys(WideDesign *design)
{
	choose_partition_key(design);

	bool keyless = design->partition == NIL;
	bool takes_head = design->asked->sortClause != NIL && design->asked->limitCount != NULL &&
					  !design->asked->hasAggs && design->asked->groupClause == NIL;

	if (keyless && design->grain == WIDE_UNGROUPED && !takes_head)
	{
		refuse_unfit_search(design);
		if (!picks_some_rows(design))
			refuse_for_no_key(design);
	}
	if (keyless)
		design->partition =
			list_make1(wide_design_add(design,
									   (Expr *) makeConst(INT4OID, -1, InvalidOid, sizeof(int32),
														  Int32GetDatum(0), false, true),
									   "shard"));
	choose_clustering_key(design);
	design->nordered = list_length(design->clustering);
}
