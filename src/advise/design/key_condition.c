/*
 * key_condition.c
 *	  Recognizing the conditions that a key could serve.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_operator.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/advise/design/key_condition.h"
#include "src/compat.h"
#include "src/query/join.h"
#include "src/query/query.h"

/* Within a subquery, a column of the outer query is none. */
static bool
is_value(Node *expr)
{
	return !contain_vars_of_level(expr, 0) && !contain_vars_of_level(expr, 1) &&
		   !contain_volatile_functions(expr);
}

bool
wide_is_subject(Node *expr)
{
	return contain_vars_of_level(expr, 0) && !wide_has_parameter(expr) &&
		   !checkExprHasSubLink(expr) && !contain_aggs_of_level(expr, 0) &&
		   !contain_windowfuncs(expr) && !expression_returns_set(expr);
}

int
wide_strategy_of(Oid opno, Expr *subject)
{
	Oid type = getBaseType(exprType((Node *) subject));

	return get_op_opfamily_strategy(opno,
									lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY)->btree_opf);
}

static WideComparison
compare_by(Oid opno, Node *subject, Node *value)
{
	if (!wide_is_subject(subject) || !is_value(value))
		return (WideComparison){0};

	Expr *bare = wide_unlabelled((Expr *) subject);
	int strategy = wide_strategy_of(opno, bare);

	if (strategy == 0)
		return (WideComparison){0};
	return (WideComparison){bare, (Expr *) value, strategy == BTEqualStrategyNumber};
}

WideComparison
wide_comparison(Node *condition)
{
	if (is_opclause(condition) && get_rightop(condition) != NULL)
	{
		Oid opno = ((OpExpr *) condition)->opno;
		WideComparison direct = compare_by(opno, get_leftop(condition), get_rightop(condition));

		return direct.subject ? direct
							  : compare_by(opno, get_rightop(condition), get_leftop(condition));
	}
	if (IsA(condition, ScalarArrayOpExpr) && ((ScalarArrayOpExpr *) condition)->useOr)
	{
		ScalarArrayOpExpr *any = (ScalarArrayOpExpr *) condition;

		return compare_by(any->opno, linitial(any->args), lsecond(any->args));
	}
	if (IsA(condition, RowCompareExpr))
	{
		RowCompareExpr *row = (RowCompareExpr *) condition;

		return compare_by(linitial_oid(row->opnos), linitial(row->largs), linitial(row->rargs));
	}
	return (WideComparison){0};
}

bool
wide_compares(List *comparisons, Expr *subject)
{
	ListCell *cell;

	foreach(cell, comparisons)
		if (wide_same_expression(((WideComparison *) lfirst(cell))->subject, subject))
			return true;
	return false;
}

List *
wide_implied_equalities(Node *condition)
{
	List *found = NIL;
	ListCell *arg;
	ListCell *cell;

	check_stack_depth();
	if (!is_andclause(condition) && !is_orclause(condition))
	{
		WideComparison *comparison = palloc(sizeof(WideComparison));

		*comparison = wide_comparison(condition);
		return comparison->equality ? list_make1(comparison) : NIL;
	}

	foreach(arg, ((BoolExpr *) condition)->args)
	{
		List *implied = wide_implied_equalities(lfirst(arg));

		if (is_andclause(condition) || foreach_current_index(arg) == 0)
			found = list_concat(found, implied);
		else
			foreach(cell, found)
				if (!wide_compares(implied, ((WideComparison *) lfirst(cell))->subject))
					found = foreach_delete_current(found, cell);
	}
	foreach(cell, found)
		((WideComparison *) lfirst(cell))->value = NULL;
	return found;
}

List *
wide_fixed_subjects(List *conditions)
{
	List *subjects = NIL;

	foreach_ptr(Node, condition, conditions)
		if (is_opclause(condition) && wide_comparison(condition).equality)
			subjects = lappend(subjects, wide_comparison(condition).subject);
	return subjects;
}

List *
wide_range_subjects(List *conditions)
{
	List *subjects = NIL;

	foreach_ptr(Node, condition, conditions)
	{
		WideComparison comparison = wide_comparison(condition);

		if (comparison.subject != NULL && !comparison.equality &&
			wide_is_immutable((Node *) comparison.subject))
			subjects = lappend(subjects, comparison.subject);
	}
	return subjects;
}

Node *
wide_searched_array(Node *condition)
{
	Node *array = NULL;
	Node *value = NULL;

	if (IsA(condition, ScalarArrayOpExpr) && ((ScalarArrayOpExpr *) condition)->useOr)
	{
		value = linitial(((ScalarArrayOpExpr *) condition)->args);
		array = lsecond(((ScalarArrayOpExpr *) condition)->args);
	}
	else if (is_opclause(condition) && (((OpExpr *) condition)->opno == OID_ARRAY_CONTAINS_OP))
	{
		array = get_leftop(condition);
		value = get_rightop(condition);
	}
	return array != NULL && wide_is_subject(array) && is_value(value) ? array : NULL;
}
