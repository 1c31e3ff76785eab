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
#include "parser/parse_coerce.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "src/advise/key_choice.h"
#include "src/advise/key_condition.h"
#include "src/compat.h"
#include "src/query/query.h"
#include "src/types/key.h"

static bool
fits_key(Expr *expr)
{
	Oid collation = exprCollation((Node *) expr);
	const WideKeyType *type = wide_key_type(exprType((Node *) expr));

	return type != NULL && !wide_key_is_compound(type) &&
		   (!OidIsValid(collation) || get_collation_isdeterministic(collation));
}

static Expr *
cast_to(Expr *expr, Oid type)
{
	return (Expr *) coerce_to_target_type(NULL, (Node *) expr, exprType((Node *) expr), type, -1,
										  COERCION_EXPLICIT, COERCE_EXPLICIT_CAST, -1);
}

Expr *
wide_as_key(Expr *expr)
{
	if (fits_key(expr))
		return expr;

	CollateExpr *text = makeNode(CollateExpr);

	text->arg = cast_to(expr, TEXTOID);
	text->collOid = C_COLLATION_OID;
	text->location = -1;
	return (Expr *) text;
}

bool
wide_is_declared_not_null(const WideDesign *design, Expr *expr)
{
	if (!IsA(expr, Var))
		return false;

	const Var *var = (Var *) expr;
	const RangeTblEntry *entry = rt_fetch(var->varno, design->asked->rtable);

	if (entry->rtekind != RTE_RELATION || var->varattno <= 0)
		return false;

	HeapTuple tuple = SearchSysCacheCopyAttNum(entry->relid, var->varattno);

	return ((Form_pg_attribute) GETSTRUCT(tuple))->attnotnull;
}

/* ---- The partition key ---- */

/* Whether two values of the type are equal just when their casts to text are. */
static bool
equal_as_text(Expr *expr)
{
	Oid type = getBaseType(exprType((Node *) expr));

	return type_is_enum(type) ||
		   (type == BPCHAROID && get_collation_isdeterministic(exprCollation((Node *) expr)));
}

static Node *
text_equality(Node *condition, Expr *key, Expr *value)
{
	value = wide_unlabelled(value);
	if (!IsA(condition, ScalarArrayOpExpr))
		return (Node *) make_opclause(TextEqualOperator, BOOLOID, false, key,
									  cast_to(value, TEXTOID), InvalidOid, C_COLLATION_OID);

	ScalarArrayOpExpr *any = copyObject((ScalarArrayOpExpr *) condition);

	any->opno = TextEqualOperator;
	any->args = list_make2(key, cast_to(value, TEXTARRAYOID));
	return (Node *) any;
}

/* May replace the condition with one on the key's text. */
static void
take_equality(WideDesign *design, ListCell *condition, const WideComparison *equality,
			  bool only_immutable)
{
	if (!wide_is_immutable((Node *) equality->subject))
		return;

	Expr *key = wide_as_key(equality->subject);

	if (key != equality->subject)
	{
		if (equality->value == NULL || !equal_as_text(equality->subject) ||
			(only_immutable && !wide_is_immutable((Node *) key)))
			return;
		lfirst(condition) = text_equality(lfirst(condition), key, equality->value);
	}

	WideDesignColumn *column = wide_design_column(design, key);

	column->origin = equality->subject;
	design->partition = list_append_unique_ptr(design->partition, column);
}

static void
take_equalities(WideDesign *design, bool only_immutable)
{
	ListCell *condition;
	ListCell *equality;

	foreach(condition, design->conditions)
		foreach(equality, wide_implied_equalities(lfirst(condition)))
			take_equality(design, condition, lfirst(equality), only_immutable);
}

/* Such as 'cats' = ANY (tags) */
static bool
searches_array(Node *condition)
{
	return IsA(condition, ScalarArrayOpExpr) &&
		   wide_is_subject(lsecond(((ScalarArrayOpExpr *) condition)->args));
}

static void
refuse_for_no_key(const WideDesign *design)
{
	ListCell *cell;

	foreach(cell, design->conditions)
	{
		List *equalities = wide_implied_equalities(lfirst(cell));
		Node *subject =
			equalities ? (Node *) ((WideComparison *) linitial(equalities))->subject : NULL;

		if (subject != NULL && !wide_is_immutable(subject))
			wide_design_refuse("Its equality is on an expression that is not immutable.",
							   "The date of a timestamptz depends on the session's time zone: name "
							   "a zone with AT TIME ZONE, or use wide.bucket.");
		if (subject != NULL)
			wide_design_refuse(psprintf("Its equality is on type %s, which a key cannot hold.",
										format_type_be(exprType(subject))),
							   "Compare the value as text.");
		if (searches_array(lfirst(cell)))
			wide_design_refuse("It looks for a value in an array, and a row has but one partition.",
							   "Put unnest() of the array in FROM, and compare its elements.");
	}
	wide_design_refuse("It has no equality between a column and a value to partition by.",
					   "Add a condition such as customer_id = $1. To read a range of time, add "
					   "wide.bucket(column, '1 day') = ANY (wide.buckets($1, $2, '1 day')).");
}

void
wide_choose_partition_key(WideDesign *design)
{
	/* An enum's label can be renamed, so a copy keyed by it cannot be immediate. */
	take_equalities(design, true);
	if (design->partition == NIL)
		take_equalities(design, false);
	if (design->partition == NIL)
		refuse_for_no_key(design);
}

/* ---- The clustering key ---- */

static bool
cannot_be_null(const WideDesign *design, Expr *expr)
{
	ListCell *cell;

	if (IsA(expr, Const))
		return !((Const *) expr)->constisnull;
	if (IsA(expr, CollateExpr))
		return cannot_be_null(design, wide_unlabelled(((CollateExpr *) expr)->arg));
	if (IsA(expr, CoalesceExpr))
		return cannot_be_null(
			design, (Expr *) eval_const_expressions(NULL, llast(((CoalesceExpr *) expr)->args)));

	foreach(cell, design->join->conditions)
	{
		Node *condition = lfirst(cell);

		if (IsA(condition, NullTest) && ((NullTest *) condition)->nulltesttype == IS_NOT_NULL &&
			list_length(design->join->enclosing) == 1 &&
			wide_same_expression(((NullTest *) condition)->arg, expr))
			return true;
	}
	foreach(cell, design->conditions)
	{
		Expr *subject = wide_comparison(lfirst(cell)).subject;

		if ((subject != NULL && wide_same_expression(subject, expr)) ||
			wide_compares(wide_implied_equalities(lfirst(cell)), expr))
			return true;
	}
	for (int i = 0; i < design->join->ntables && design->join->irregular == NULL; i++)
		if (wide_is_declared_not_null(design, expr) && design->join->tables[i].group == 0 &&
			design->join->tables[i].rti == (Index) castNode(Var, expr)->varno)
			return true;
	return false;
}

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
	if (!wide_is_subject((Node *) expr) || !fits_key(expr) || !wide_is_immutable((Node *) expr))
		return false;

	WideDesignColumn *column = wide_design_column(design, expr);
	const char *name = quote_identifier(column->name);
	Oid collation = exprCollation((Node *) expr);

	if (list_member_ptr(design->partition, column) || list_member_ptr(design->clustering, column))
		return true;
	if (!cannot_be_null(design, expr))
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
			"nulls: %s is never NULL today, but nothing forbids it, and the copy would "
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

/* Only one range can narrow a read: the first. */
static Expr *
find_range(const WideDesign *design)
{
	ListCell *cell;

	foreach(cell, design->conditions)
	{
		WideComparison comparison = wide_comparison(lfirst(cell));

		if (comparison.subject != NULL && !comparison.equality && fits_key(comparison.subject) &&
			wide_is_immutable((Node *) comparison.subject))
			return comparison.subject;
	}
	return NULL;
}

void
wide_choose_clustering_key(WideDesign *design)
{
	Expr *range = find_range(design);

	/* Order comes first, because it lets LIMIT stop the read. */
	cluster_by_order(design);
	if (range == NULL)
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
