/*
 * condition.c
 *	  Recognizing the clauses of a query that say something about a key.
 *
 * Everything becomes ANDs and ORs of tests on single columns.  That covers IN
 * lists of tuples, and row comparisons over columns of mixed directions.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/fdw/plan/condition.h"
#include "src/range/bound.h"

/* ANDed ORs multiply.  Past this, the rest are checked row by row. */
#define MAX_ALTERNATIVES 4096

typedef struct Matcher
{
	const WideKeyExprs *key;
	const WideKeyColumn *token; /* if the token is what to look for */
} Matcher;

static WideCondition *match(const Matcher *matcher, Expr *clause);

Expr *
wide_strip_relabel(Expr *expr)
{
	while (IsA(expr, RelabelType))
		expr = ((RelabelType *) expr)->arg;
	return expr;
}

int
wide_key_index(const WideKeyExprs *key, Expr *expr)
{
	expr = wide_strip_relabel(expr);
	for (int i = 0; i < key->nkeys; i++)
		if (equal(expr, key->exprs[i]))
			return i;
	return -1;
}

bool
wide_is_token(const WideKeyExprs *key, Expr *expr)
{
	if (!IsA(expr, FuncExpr))
		return false;

	FuncExpr *call = (FuncExpr *) expr;

	if (call->funcvariadic || list_length(call->args) != key->npartition)
		return false;
	for (int i = 0; i < key->npartition; i++)
	{
		Expr *arg = list_nth(call->args, i);

		if (wide_key_index(key, arg) != i ||
			wide_key_type(exprType((Node *) arg)) != key->columns[i].type)
			return false;
	}
	return wide_is_own_function(call->funcid, "token");
}

int
wide_leading_keys(const Bitmapset *keys)
{
	int count = 0;

	while (bms_is_member(count, keys))
		count++;
	return count;
}

bool
wide_sorts_by_field(const WideKeyColumn *column, Oid collation)
{
	if (wide_key_is_compound(column->type))
		return false;
	if (!OidIsValid(collation) || collation == column->collation)
		return column->ordered;
	return wide_collation_is_bytewise(collation);
}

Oid
wide_key_family(const WideKeyColumn *column)
{
	return lookup_type_cache(wide_operand_type(column), TYPECACHE_BTREE_OPFAMILY)->btree_opf;
}

static bool
equal_means_same(Oid collation)
{
	return !OidIsValid(collation) || get_collation_isdeterministic(collation);
}

/* ---- Building conditions ---- */

static WideCondition *
make_condition(WideTermKind kind)
{
	WideCondition *condition = palloc0(sizeof(WideCondition));

	condition->term.kind = kind;
	condition->exact = true;
	condition->alternatives = kind == WIDE_TERM_OR ? 0 : 1;
	return condition;
}

static WideCondition *
make_test(WideTermKind kind, int index, int strategy, Oid type, Expr *value)
{
	WideCondition *test = make_condition(kind);

	test->term = (WideTerm){.kind = kind, .key = index, .strategy = strategy, .type = type};
	test->value = value;
	test->touched = bms_make_singleton(index);
	if (strategy == BTEqualStrategyNumber)
	{
		test->bound = test->touched;
		if (kind == WIDE_TERM_COMPARE)
			test->single = test->touched;
	}
	return test;
}

static void
add_child(WideCondition *parent, WideCondition *child)
{
	parent->children = lappend(parent->children, child);
	parent->term.nchildren++;
	parent->exact &= child->exact;
	parent->touched = bms_add_members(parent->touched, child->touched);
}

WideCondition *
wide_conjunction(void)
{
	return make_condition(WIDE_TERM_AND);
}

bool
wide_conjoin(const WideKeyExprs *key, WideCondition *all, WideCondition *condition)
{
	if (all->alternatives > 1 && condition->alternatives > 1 &&
		all->alternatives * condition->alternatives > MAX_ALTERNATIVES)
	{
		int gained = bms_next_member(bms_difference(condition->bound, all->bound), -1);

		if (gained < 0 || gained >= key->npartition)
			return false;
	}
	add_child(all, condition);
	all->bound = bms_add_members(all->bound, condition->bound);
	all->single = bms_add_members(all->single, condition->single);
	all->alternatives *= condition->alternatives;
	return true;
}

static void
disjoin(WideCondition *any, WideCondition *condition)
{
	any->bound = any->children == NIL ? bms_copy(condition->bound)
									  : bms_int_members(any->bound, condition->bound);
	any->alternatives += condition->alternatives;
	add_child(any, condition);
}

/* ---- Matching clauses ---- */

static int
subject_index(const Matcher *matcher, Expr *expr)
{
	if (matcher->token != NULL)
		return wide_is_token(matcher->key, expr) ? 0 : -1;
	return wide_key_index(matcher->key, expr);
}

/* Whether an expression can be computed once, before the scan starts. */
static bool
is_value(const Matcher *matcher, Expr *expr)
{
	if (IsA(expr, Const) || IsA(expr, Param))
		return true;
	return !bms_is_member((int) matcher->key->rel->relid,
						  pull_varnos(matcher->key->root, (Node *) expr)) &&
		   !contain_volatile_functions((Node *) expr);
}

/* Matches "subject operator value", or with commuted "value operator subject". */
static WideCondition *
match_operands(const Matcher *matcher, WideTermKind kind, Oid operator, Oid collation,
			   Expr *subject, Expr *value, bool commuted)
{
	int index = subject_index(matcher, subject);

	if (index < 0 || !is_value(matcher, value))
		return NULL;

	const WideKeyColumn *column = matcher->token ? matcher->token : &matcher->key->columns[index];
	int strategy = get_op_opfamily_strategy(operator, wide_key_family(column));
	Oid types[2];

	if (strategy == InvalidStrategy)
		return NULL;
	op_input_types(operator, & types[commuted], &types[!commuted]);

	/* The operators of arrays and of composite types take any. */
	if (wide_key_is_compound(column->type))
	{
		types[0] = column->base_type;
		types[1] = getBaseType(exprType((Node *) value));
		types[1] = kind == WIDE_TERM_ANY ? getBaseType(get_base_element_type(types[1])) : types[1];
	}
	if (types[0] != wide_operand_type(column) || !wide_bound_is_supported(column, types[1]))
		return NULL;
	if (strategy == BTEqualStrategyNumber ? !equal_means_same(collation)
										  : !wide_sorts_by_field(column, collation))
		return NULL;
	if (commuted)
		strategy = BTMaxStrategyNumber + 1 - strategy;

	WideCondition *test = make_test(kind, index, strategy, types[1], value);

	if (wide_bound_may_have_twin(column, types[1]))
		test->single = NULL;
	test->exact = !wide_key_is_compound(column->type);
	return test;
}

static WideCondition *
match_comparison(const Matcher *matcher, Oid operator, Oid collation, Expr *left, Expr *right)
{
	WideCondition *test =
		match_operands(matcher, WIDE_TERM_COMPARE, operator, collation, left, right, false);

	if (test != NULL)
		return test;
	return match_operands(matcher, WIDE_TERM_COMPARE, operator, collation, right, left, true);
}

/* A prefix is one range of bytes under any collation that tells strings apart. */
static WideCondition *
match_prefix(const Matcher *matcher, Oid function, Oid collation, List *args)
{
	WideTermKind kind;

	if (function == F_TEXTLIKE || function == F_BYTEALIKE)
		kind = WIDE_TERM_LIKE;
	else if (function == F_STARTS_WITH)
		kind = WIDE_TERM_STARTS_WITH;
	else
		return NULL;

	int index = subject_index(matcher, linitial(args));
	Oid type = function == F_BYTEALIKE ? BYTEAOID : TEXTOID;

	if (index < 0 || wide_operand_type(&matcher->key->columns[index]) != type ||
		!is_value(matcher, lsecond(args)) || !equal_means_same(collation))
		return NULL;
	return make_test(kind, index, InvalidStrategy, type, lsecond(args));
}

static WideCondition *
match_operator(const Matcher *matcher, OpExpr *clause)
{
	if (list_length(clause->args) != 2)
		return NULL;

	WideCondition *test = match_comparison(matcher, clause->opno, clause->inputcollid,
										   linitial(clause->args), lsecond(clause->args));

	if (test != NULL)
		return test;
	set_opfuncid(clause);
	return match_prefix(matcher, clause->opfuncid, clause->inputcollid, clause->args);
}

static WideCondition *
match_any(const Matcher *matcher, ScalarArrayOpExpr *clause)
{
	WideCondition *test = match_operands(matcher, WIDE_TERM_ANY, clause->opno, clause->inputcollid,
										 linitial(clause->args), lsecond(clause->args), false);

	return test != NULL && clause->useOr && test->bound != NULL ? test : NULL;
}

/* The planner writes "flag = true" as "flag". */
static WideCondition *
match_boolean(const Matcher *matcher, Expr *subject, bool value)
{
	int index = subject_index(matcher, subject);

	if (index < 0)
		return NULL;
	return make_test(WIDE_TERM_COMPARE, index, BTEqualStrategyNumber, BOOLOID,
					 (Expr *) makeBoolConst(value, false));
}

/* The same test of the same value, under another strategy. */
static WideCondition *
restate(const WideCondition *test, int strategy)
{
	return make_test(WIDE_TERM_COMPARE, test->term.key, strategy, test->term.type, test->value);
}

/* From a position on, (a, b) >= (x, y) is a > x OR (a = x AND b >= y), NULLs included. */
static WideCondition *
match_row(const Matcher *matcher, RowCompareExpr *clause, int position)
{
	Oid collation = list_nth_oid(clause->inputcollids, position);
	WideCondition *test =
		match_comparison(matcher, list_nth_oid(clause->opnos, position), collation,
						 list_nth(clause->largs, position), list_nth(clause->rargs, position));

	if (test == NULL || position == list_length(clause->opnos) - 1)
		return test;

	bool less = test->term.strategy < BTEqualStrategyNumber;
	WideCondition *rest = match_row(matcher, clause, position + 1);
	WideCondition *tied = wide_conjunction();
	WideCondition *any = make_condition(WIDE_TERM_OR);

	wide_conjoin(matcher->key, tied, restate(test, BTEqualStrategyNumber));
	if (rest == NULL || !wide_conjoin(matcher->key, tied, rest))
		tied->exact = false;
	disjoin(any, restate(test, less ? BTLessStrategyNumber : BTGreaterStrategyNumber));
	disjoin(any, tied);
	return any;
}

static WideCondition *
match_and(const Matcher *matcher, List *args)
{
	WideCondition *all = wide_conjunction();

	foreach_ptr(Expr, arg, args)
	{
		WideCondition *condition = match(matcher, arg);

		if (condition == NULL || !wide_conjoin(matcher->key, all, condition))
			all->exact = false;
	}
	return all->children != NIL ? all : NULL;
}

static WideCondition *
match_or(const Matcher *matcher, List *args)
{
	WideCondition *any = make_condition(WIDE_TERM_OR);

	foreach_ptr(Expr, arg, args)
	{
		WideCondition *condition = match(matcher, arg);

		if (condition == NULL)
			return NULL;
		disjoin(any, condition);
	}
	return any;
}

static WideCondition *
match(const Matcher *matcher, Expr *clause)
{
	WideCondition *test = match_boolean(matcher, clause, true);

	check_stack_depth();
	if (test != NULL)
		return test;

	switch (nodeTag(clause))
	{
		case T_OpExpr:
			return match_operator(matcher, (OpExpr *) clause);
		case T_ScalarArrayOpExpr:
			return match_any(matcher, (ScalarArrayOpExpr *) clause);
		case T_RowCompareExpr:
			return match_row(matcher, (RowCompareExpr *) clause, 0);
		case T_FuncExpr:
		{
			FuncExpr *call = (FuncExpr *) clause;

			return match_prefix(matcher, call->funcid, call->inputcollid, call->args);
		}
		case T_BooleanTest:
		{
			BooleanTest *is = (BooleanTest *) clause;

			if (is->booltesttype != IS_TRUE && is->booltesttype != IS_FALSE)
				return NULL;
			return match_boolean(matcher, is->arg, is->booltesttype == IS_TRUE);
		}
		case T_BoolExpr:
			if (is_andclause(clause))
				return match_and(matcher, ((BoolExpr *) clause)->args);
			if (is_orclause(clause))
				return match_or(matcher, ((BoolExpr *) clause)->args);
			return match_boolean(matcher, get_notclausearg(clause), false);
		default:
			return NULL;
	}
}

WideCondition *
wide_key_condition(const WideKeyExprs *key, Expr *clause)
{
	return match(&(Matcher){key, NULL}, clause);
}

WideCondition *
wide_token_condition(const WideKeyExprs *key, Expr *clause)
{
	WideKeyColumn token = wide_token_column();

	return match(&(Matcher){key, &token}, clause);
}
