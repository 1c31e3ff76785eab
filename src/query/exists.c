/*
 * exists.c
 *	  Turning IN (subquery) into EXISTS, where its equality shows among the others.
 *
 * The two differ in that IN may be NULL where EXISTS is false.  That is the same to
 * a WHERE or an ON, but not under a NOT, so there neither side may ever be NULL.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/query/exists.h"
#include "src/query/from.h"
#include "src/query/join.h"
#include "src/query/query.h"

static bool
is_never_null(const Query *query, Expr *expr)
{
	expr = wide_unlabelled(expr);
	return wide_is_declared_not_null(query, expr) &&
		   !bms_is_member(((Var *) expr)->varno, wide_from_nullable((Node *) query->jointree));
}

static TargetEntry *
column_of(const Query *subquery, const Param *param)
{
	return get_tle_by_resno(subquery->targetList, (AttrNumber) param->paramid);
}

static bool
is_two_valued(const Query *query, const Query *subquery, Node *test)
{
	if (is_andclause(test))
	{
		foreach_ptr(Node, part, ((BoolExpr *) test)->args)
			if (!is_two_valued(query, subquery, part))
				return false;
		return true;
	}
	if (!is_opclause(test) || !op_hashjoinable(((OpExpr *) test)->opno, exprType(get_leftop(test))))
		return false;

	const Param *param = (Param *) wide_unlabelled((Expr *) get_rightop(test));

	if (!IsA(param, Param) || !is_never_null(query, (Expr *) get_leftop(test)))
		return false;

	Expr *member = column_of(subquery, param)->expr;

	return is_never_null(subquery, member) || wide_demands_value(subquery, member);
}

/* Whether a condition on the subquery's columns may as well be in its WHERE. */
static bool
takes_conditions(Query *subquery)
{
	return subquery->setOperations == NULL && subquery->limitCount == NULL &&
		   subquery->limitOffset == NULL && !subquery->hasDistinctOn && !subquery->hasWindowFuncs &&
		   !subquery->hasTargetSRFs && subquery->groupingSets == NIL &&
		   (subquery->groupClause != NIL || (!subquery->hasAggs && subquery->havingQual == NULL)) &&
		   !contain_aggs_of_level((Node *) subquery->targetList, 0);
}

static Node *
insert_columns(Node *node, void *subquery)
{
	if (node != NULL && IsA(node, Param) && ((Param *) node)->paramkind == PARAM_SUBLINK)
		return (Node *) copyObject(column_of(subquery, (Param *) node)->expr);
	return expression_tree_mutator(node, insert_columns, subquery);
}

static void
convert(const Query *query, SubLink *link, bool null_is_false)
{
	Query *subquery = castNode(Query, link->subselect);
	Node *test = link->testexpr;

	if (link->subLinkType != ANY_SUBLINK || !takes_conditions(subquery) ||
		checkExprHasSubLink(test) || contain_aggs_of_level(test, 0) || contain_windowfuncs(test) ||
		contain_volatile_functions(test) ||
		!(null_is_false || is_two_valued(query, subquery, test)))
		return;

	IncrementVarSublevelsUp(test, 1, 0);
	subquery->jointree->quals =
		make_and_qual(subquery->jointree->quals, insert_columns(test, subquery));
	link->subLinkType = EXISTS_SUBLINK;
	link->testexpr = NULL;
	link->operName = NIL;
}

static bool
convert_values(Node *node, void *query)
{
	if (node != NULL && IsA(node, SubLink))
		convert(query, (SubLink *) node, false);
	return expression_tree_walker(node, convert_values, query);
}

static bool
convert_conditions(Node *node, void *query)
{
	if (node == NULL)
		return false;
	if (IsA(node, List) || IsA(node, FromExpr) || IsA(node, JoinExpr) || is_andclause(node) ||
		is_orclause(node))
		return expression_tree_walker(node, convert_conditions, query);
	if (IsA(node, SubLink))
		convert(query, (SubLink *) node, true);
	return convert_values(node, query);
}

void
wide_in_to_exists(Query *query)
{
	convert_conditions((Node *) query->jointree, query);
	convert_values((Node *) query->targetList, query);
}
