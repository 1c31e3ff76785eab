/*
 * element.c
 *	  Recognizing the clauses that ask for the rows with some element.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/array.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/fdw/plan/element.h"

/* What a clause implies: that "value = element" for some element of a collection. */
typedef struct Membership
{
	Expr *collection;
	Expr *value;
	Oid equality;
	Oid collation;
	bool in_jsonb; /* the elements are an object's keys, or an array's strings */
	bool exact;	   /* and that is all that the clause says */
} Membership;

Expr *
wide_element_placeholder(Expr *set)
{
	CaseTestExpr *placeholder = makeNode(CaseTestExpr);

	placeholder->typeId = exprType((Node *) set);
	placeholder->typeMod = exprTypmod((Node *) set);
	placeholder->collation = exprCollation((Node *) set);
	return (Expr *) placeholder;
}

/* An array under the casts that change no bits, as that of varchar[] to text[]. */
static Expr *
uncast(Expr *array)
{
	array = wide_strip_relabel(array);
	if (IsA(array, ArrayCoerceExpr) &&
		IsA(wide_strip_relabel(((ArrayCoerceExpr *) array)->elemexpr), CaseTestExpr))
		return uncast(((ArrayCoerceExpr *) array)->arg);
	return array;
}

/* NULL unless the plan can be sure of one: every array contains the empty one. */
static Expr *
first_element(Expr *array, bool *is_alone)
{
	array = uncast(array);
	if (IsA(array, ArrayExpr) && !((ArrayExpr *) array)->multidims)
	{
		List *elements = ((ArrayExpr *) array)->elements;

		*is_alone = list_length(elements) == 1;
		return elements != NIL ? linitial(elements) : NULL;
	}
	if (!IsA(array, Const) || ((Const *) array)->constisnull)
		return NULL;

	ArrayType *values = DatumGetArrayTypeP(((Const *) array)->constvalue);
	Const *first = makeNullConst(ARR_ELEMTYPE(values), -1, ((Const *) array)->constcollid);
	ArrayIterator iterator = array_create_iterator(values, 0, NULL);

	*is_alone = ArrayGetNItems(ARR_NDIM(values), ARR_DIMS(values)) == 1;
	return array_iterate(iterator, &first->constvalue, &first->constisnull) ? (Expr *) first : NULL;
}

static Membership
read_containment(const OpExpr *clause, Expr *whole, Expr *part)
{
	Membership found = {.collection = uncast(whole), .collation = clause->inputcollid};

	found.value = first_element(part, &found.exact);
	found.equality =
		lookup_type_cache(get_base_element_type(exprType((Node *) whole)), TYPECACHE_EQ_OPR)
			->eq_opr;
	return found;
}

/* Its value is NULL if the clause is of no such form. */
static Membership
read_clause(Expr *clause)
{
	if (IsA(clause, ScalarArrayOpExpr) && ((ScalarArrayOpExpr *) clause)->useOr)
	{
		const ScalarArrayOpExpr *any = (ScalarArrayOpExpr *) clause;

		return (Membership){uncast(lsecond(any->args)), linitial(any->args), any->opno,
							any->inputcollid, .exact = true};
	}
	if (!IsA(clause, OpExpr))
		return (Membership){0};

	OpExpr *op = (OpExpr *) clause;

	set_opfuncid(op);
	switch (op->opfuncid)
	{
		case F_ARRAYCONTAINS:
			return read_containment(op, linitial(op->args), lsecond(op->args));
		case F_ARRAYCONTAINED:
			return read_containment(op, lsecond(op->args), linitial(op->args));
		case F_JSONB_EXISTS:
			return (Membership){uncast(linitial(op->args)), lsecond(op->args),
								TextEqualOperator,			C_COLLATION_OID,
								.in_jsonb = true,			.exact = true};
		default:
			return (Membership){0};
	}
}

WideCondition *
wide_element_condition(const WideKeyExprs *key, int index, Expr *set, Expr *clause)
{
	Membership asked = read_clause(clause);

	if (asked.value == NULL || !IsA(set, FuncExpr))
		return NULL;

	/* Each of jsonb's fails on the other kinds of value, which the view's rows so cannot have. */
	const FuncExpr *call = (FuncExpr *) set;
	bool as_text = call->funcid == F_JSONB_ARRAY_ELEMENTS_TEXT;

	if (asked.in_jsonb ? !as_text && call->funcid != F_JSONB_OBJECT_KEYS
					   : call->funcid != F_UNNEST_ANYARRAY)
		return NULL;
	if (!equal(uncast(linitial(call->args)), asked.collection))
		return NULL;

	WideCondition *condition =
		wide_key_condition(key, make_opclause(asked.equality, BOOLOID, false, asked.value,
											  key->exprs[index], InvalidOid, asked.collation));

	if (condition == NULL || !bms_is_member(index, condition->single))
		return NULL;

	/* The number 1 and the string "1" have the same text. */
	condition->exact = asked.exact && !as_text;
	return condition;
}

Expr *
wide_set_asked_by(PlannerInfo *root, RelOptInfo *rel, Expr *clause)
{
	Membership asked = read_clause(clause);

	if (asked.value == NULL || asked.in_jsonb ||
		!op_mergejoinable(asked.equality, exprType((Node *) asked.value)) ||
		bms_overlap(pull_varnos(root, (Node *) asked.value), rel->relids))
		return NULL;

	Oid collation = exprCollation((Node *) asked.collection);
	FuncExpr *call =
		makeFuncExpr(F_UNNEST_ANYARRAY, get_base_element_type(exprType((Node *) asked.collection)),
					 list_make1(asked.collection), collation, collation, COERCE_EXPLICIT_CALL);

	call->funcretset = true;
	return (Expr *) call;
}
