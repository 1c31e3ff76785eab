/*
 * nulls.c
 *	  Proving that an expression is not NULL, as a key must not be.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/pg_enum.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "parser/parse_type.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/advise/design/key_condition.h"
#include "src/advise/design/nulls.h"
#include "src/compat.h"
#include "src/query/grouped.h"
#include "src/query/query.h"

bool
wide_are_declared_not_null(const WideDesign *design, List *expressions)
{
	foreach_ptr(Expr, expr, expressions)
		if (!wide_is_declared_not_null(design->asked, expr))
			return false;
	return true;
}

/* Whether a condition that every row of the copy passes says so. */
static bool
is_filtered(const WideDesign *design, Expr *expr)
{
	if (wide_demands_value(design->source, expr))
		return true;
	foreach_ptr(WideEquality, equality, design->join->equalities)
		if (equality->group == 0 && op_strict(equality->op->opno) &&
			(wide_same_expression(linitial(equality->op->args), expr) ||
			 wide_same_expression(lsecond(equality->op->args), expr)))
			return true;
	return false;
}

static bool
is_in_every_row(const WideJoin *join, const Var *var)
{
	for (int i = 0; i < join->ntables; i++)
		if (join->tables[i].rti == (Index) var->varno)
			return join->tables[i].group == 0;
	return false;
}

static bool
are_never_null(const WideDesign *design, List *expressions)
{
	foreach_ptr(Expr, expr, expressions)
		if (!wide_is_never_null(design, expr))
			return false;
	return true;
}

/* PostgreSQL's arithmetic, casts and the like give NULL only for NULL.  Others may, as ->> does. */
static bool
is_total(Oid function, List *args, bool is_notation)
{
	static const char *const names[] = {"abs",	 "date",  "date_trunc", "length",
										"lower", "round", "timezone",	"upper"};

	if (function >= FirstNormalObjectId)
		return strcmp(get_namespace_name(get_func_namespace(function)), "wide") == 0 &&
			   strcmp(get_func_name(function), "bucket") == 0;
	foreach_ptr(Node, arg, args)
	{
		char category = TypeCategory(exprType(arg));

		if (category != TYPCATEGORY_NUMERIC && category != TYPCATEGORY_STRING &&
			category != TYPCATEGORY_DATETIME && category != TYPCATEGORY_TIMESPAN &&
			category != TYPCATEGORY_BOOLEAN)
			return false;
	}
	for (size_t i = 0; i < lengthof(names) && !is_notation; i++)
		if (strcmp(get_func_name(function), names[i]) == 0)
			return true;
	return is_notation;
}

/* No group of a copy is empty. */
static bool
aggregate_is_never_null(const WideDesign *design, const Aggref *aggregate)
{
	Oid order;

	return wide_fold_kind(aggregate, &order) == WIDE_FOLD_COUNT ||
		   (aggregate->aggfilter == NULL &&
			wide_is_never_null(design, linitial_node(TargetEntry, aggregate->args)->expr));
}

bool
wide_is_never_null(const WideDesign *design, Expr *expr)
{
	check_stack_depth();
	expr = wide_unlabelled(expr);
	if (is_filtered(design, expr))
		return true;
	switch (nodeTag(expr))
	{
		case T_Var:
			return wide_is_declared_not_null(design->asked, expr) &&
				   is_in_every_row(design->join, (Var *) expr);
		case T_Const:
			return !((Const *) expr)->constisnull;
		case T_NullTest:
			return true;
		case T_CollateExpr:
			return wide_is_never_null(design, ((CollateExpr *) expr)->arg);
		case T_CoalesceExpr:
			return wide_is_never_null(design, llast(((CoalesceExpr *) expr)->args));
		case T_Aggref:
			return aggregate_is_never_null(design, (Aggref *) expr);
		case T_OpExpr:
			return is_total(get_opcode(((OpExpr *) expr)->opno), ((OpExpr *) expr)->args, true) &&
				   are_never_null(design, ((OpExpr *) expr)->args);
		case T_FuncExpr:
		{
			const FuncExpr *call = (FuncExpr *) expr;

			return is_total(call->funcid, call->args,
							call->funcformat == COERCE_EXPLICIT_CAST ||
								call->funcformat == COERCE_IMPLICIT_CAST) &&
				   are_never_null(design, call->args);
		}
		default:
			return false;
	}
}

bool
wide_rejects_null(const WideDesign *design, Expr *expr)
{
	foreach_ptr(Node, condition, design->conditions)
	{
		Expr *subject = wide_comparison(condition).subject;

		if ((subject != NULL && wide_same_expression(subject, expr)) ||
			wide_compares(wide_implied_equalities(condition), expr))
			return true;
	}
	return false;
}

static char *
first_label(Oid type)
{
	CatCList *labels = SearchSysCacheList1(ENUMTYPOIDNAME, ObjectIdGetDatum(type));
	char *label =
		labels->n_members == 0
			? ""
			: pstrdup(NameStr(((Form_pg_enum) GETSTRUCT(&labels->members[0]->tuple))->enumlabel));

	ReleaseSysCacheList(labels);
	return label;
}

/* Any value of a key type. */
static char *
placeholder_text(Oid type)
{
	if (type_is_enum(type))
		return first_label(type);
	switch (type)
	{
		case TEXTOID:
		case VARCHAROID:
		case BYTEAOID:
			return "";
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return "-infinity";
		case TIMEOID:
			return "00:00";
		case INETOID:
			return "0.0.0.0";
		default:
			return TypeCategory(type) == TYPCATEGORY_USER ? "00000000-0000-1000-8000-000000000000"
														  : "0";
	}
}

Expr *
wide_with_placeholder(Expr *expr)
{
	Oid type = getBaseType(exprType((Node *) expr));
	Type about = typeidType(type);
	CoalesceExpr *coalesce = makeNode(CoalesceExpr);

	coalesce->coalescetype = type;
	coalesce->coalescecollid = exprCollation((Node *) expr);
	coalesce->args = list_make2(expr, makeConst(type, -1, typeTypeCollation(about), typeLen(about),
												stringTypeDatum(about, placeholder_text(type), -1),
												false, typeByVal(about)));
	coalesce->location = -1;
	ReleaseSysCache(about);
	return (Expr *) coalesce;
}
