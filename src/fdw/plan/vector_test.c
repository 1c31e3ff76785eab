/*
 * vector_test.c
 *	  Recognizing the filters and values that can be computed from vectors.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/compat.h"
#include "src/fdw/plan/condition.h"
#include "src/fdw/plan/vector_test.h"

/* Each element of a list takes a pass over the vector, and the executor hashes long ones. */
#define MAX_LISTED 32

bool
wide_is_scan_constant(Expr *expr)
{
	return IsA(expr, Const) ||
		   (!contain_var_clause((Node *) expr) && !contain_volatile_functions((Node *) expr) &&
			!contain_subplans((Node *) expr));
}

AttrNumber
wide_plain_column(Expr *expr)
{
	expr = wide_strip_relabel(expr);
	return IsA(expr, Var) ? Max(((Var *) expr)->varattno, InvalidAttrNumber) : InvalidAttrNumber;
}

/* One type for all those whose values compare as the numbers of their vectors; else invalid. */
static Oid
number_family(Oid type)
{
	switch (type)
	{
		case INT2OID:
		case INT4OID:
		case INT8OID:
			return INT8OID;
		case FLOAT4OID:
		case FLOAT8OID:
			return FLOAT8OID;
		case BOOLOID:
		case DATEOID:
		case TIMEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return type;
		default:
			return InvalidOid;
	}
}

bool
wide_vector_operand(const WideTable *table, Expr *expr, WideOperand *operand)
{
	FuncExpr *call = (FuncExpr *) wide_strip_relabel(expr);

	switch (IsA(call, FuncExpr) ? call->funcid : InvalidOid)
	{
		case F_INT4_INT2:
		case F_INT8_INT2:
		case F_INT8_INT4:
		case F_FLOAT8_FLOAT4:
			return wide_vector_operand(table, linitial(call->args), operand);
		case F_OCTET_LENGTH_TEXT:
		case F_OCTET_LENGTH_BYTEA:
		case F_LENGTH_BYTEA:
			*operand = (WideOperand){wide_plain_column(linitial(call->args)), true};
			break;
		default:
			/* An oid passes for an integer, but is stored with another sign. */
			if (!OidIsValid(number_family(exprType((Node *) expr))) ||
				(call != (FuncExpr *) expr &&
				 getBaseType(exprType((Node *) call)) != exprType((Node *) expr)))
				return false;
			*operand = (WideOperand){wide_plain_column(expr), false};
			break;
	}
	return operand->attnum != InvalidAttrNumber && wide_slab_has_numbers(table, *operand);
}

static WideTest *
make_test(WideTest test)
{
	return memcpy(palloc(sizeof(WideTest)), &test, sizeof(WideTest));
}

static WideTest *
match_test(const WideTable *table, Oid function, Oid collation, Expr *column, Expr *value)
{
	bool negated = function == F_TEXTNE || function == F_BYTEANE || function == F_UUID_NE;
	AttrNumber attnum = wide_plain_column(column);

	if (!negated && function != F_TEXTEQ && function != F_BYTEAEQ && function != F_UUID_EQ)
		return NULL;
	if (attnum == InvalidAttrNumber || !wide_slab_can_match(table, attnum))
		return NULL;
	if ((function == F_TEXTEQ || function == F_TEXTNE) &&
		(!OidIsValid(collation) || !get_collation_isdeterministic(collation)))
		return NULL;
	return make_test((WideTest){
		.kind = WIDE_TEST_MATCH, .operand = {attnum}, .negated = negated, .value = value});
}

static WideTest *
operator_test(const WideTable *table, Oid operator, Oid collation, Expr *left, Expr *right)
{
	Oid family = number_family(exprType((Node *) left));
	WideTest test = {.kind = WIDE_TEST_COMPARE, .value = right};

	if (!OidIsValid(operator) || !wide_is_scan_constant(right))
		return NULL;
	if (!OidIsValid(family))
		return match_test(table, get_opcode(operator), collation, left, right);
	if (number_family(exprType((Node *) right)) != family ||
		!wide_vector_operand(table, left, &test.operand))
		return NULL;

	Oid btree = lookup_type_cache(family, TYPECACHE_BTREE_OPFAMILY)->btree_opf;

	test.strategy = get_op_opfamily_strategy(operator, btree);
	test.negated = test.strategy == InvalidStrategy;
	if (test.negated)
		test.strategy = get_op_opfamily_strategy(get_negator(operator), btree);
	return test.strategy != InvalidStrategy ? make_test(test) : NULL;
}

/* The elements of an array that is written out, or NIL. */
static List *
listed_values(Expr *array)
{
	if (IsA(array, ArrayExpr))
		return ((ArrayExpr *) array)->multidims ? NIL : ((ArrayExpr *) array)->elements;
	if (!IsA(array, Const) || ((Const *) array)->constisnull)
		return NIL;

	ArrayType *contents = DatumGetArrayTypeP(((Const *) array)->constvalue);
	ArrayIterator iterator = array_create_iterator(contents, 0, NULL);
	List *values = NIL;
	NullableDatum element;
	int16 typlen;
	bool byval;

	get_typlenbyval(ARR_ELEMTYPE(contents), &typlen, &byval);
	while (list_length(values) <= MAX_LISTED &&
		   array_iterate(iterator, &element.value, &element.isnull))
		values = lappend(values, makeConst(ARR_ELEMTYPE(contents), -1, InvalidOid, typlen,
										   element.value, element.isnull, byval));
	return values;
}

static WideTest *
joint_test(WideTestKind kind, List *children)
{
	if (children == NIL || list_member_ptr(children, NULL))
		return NULL;
	return make_test((WideTest){.kind = kind, .children = children});
}

static WideTest *
list_test(const WideTable *table, const ScalarArrayOpExpr *clause)
{
	List *values = listed_values(lsecond(clause->args));
	List *children = NIL;

	if (list_length(values) > MAX_LISTED)
		return NULL;
	foreach_ptr(Expr, value, values)
		children = lappend(children, operator_test(table, clause->opno, clause->inputcollid,
												   linitial(clause->args), value));
	return joint_test(clause->useOr ? WIDE_TEST_ANY : WIDE_TEST_ALL, children);
}

static WideTest *
truth_test(const WideTable *table, Expr *column, bool truth)
{
	WideTest test = {.kind = WIDE_TEST_COMPARE, .strategy = BTEqualStrategyNumber};

	if (!wide_vector_operand(table, column, &test.operand))
		return NULL;
	test.value = (Expr *) makeBoolConst(truth, false);
	return make_test(test);
}

static WideTest *
boolean_test(const WideTable *table, const BoolExpr *clause)
{
	List *children = NIL;

	if (clause->boolop == NOT_EXPR)
		return truth_test(table, linitial(clause->args), false);
	foreach_ptr(Expr, part, clause->args)
		children = lappend(children, wide_vector_test(table, part));
	return joint_test(clause->boolop == OR_EXPR ? WIDE_TEST_ANY : WIDE_TEST_ALL, children);
}

static WideTest *
null_test(const NullTest *clause)
{
	AttrNumber attnum = wide_plain_column(clause->arg);

	if (attnum == InvalidAttrNumber || clause->argisrow)
		return NULL;
	return make_test((WideTest){.kind = WIDE_TEST_NULL,
								.operand = {attnum},
								.negated = clause->nulltesttype == IS_NOT_NULL});
}

WideTest *
wide_vector_test(const WideTable *table, Expr *clause)
{
	const OpExpr *op = (const OpExpr *) clause;

	switch (nodeTag(clause))
	{
		case T_OpExpr:
			if (list_length(op->args) != 2)
				return NULL;
			if (wide_is_scan_constant(lsecond(op->args)))
				return operator_test(table, op->opno, op->inputcollid, linitial(op->args),
									 lsecond(op->args));
			return operator_test(table, get_commutator(op->opno), op->inputcollid,
								 lsecond(op->args), linitial(op->args));
		case T_ScalarArrayOpExpr:
			return list_test(table, (ScalarArrayOpExpr *) clause);
		case T_BoolExpr:
			return boolean_test(table, (BoolExpr *) clause);
		case T_NullTest:
			return null_test((NullTest *) clause);
		default:
			return truth_test(table, clause, true);
	}
}
