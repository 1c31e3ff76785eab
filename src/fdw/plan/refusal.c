/*
 * refusal.c
 *	  The words in which the guard refuses a query, and what it suggests instead.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"
#include "utils/ruleutils.h"

#include "src/compat.h"
#include "src/fdw/plan/element.h"
#include "src/fdw/plan/refusal.h"
#include "src/fdw/plan/route.h"
#include "src/view/keyed/view.h"

/* Writes the partition key columns that are not in a set. */
static void
append_unbound(StringInfo out, const WideKeyExprs *key, Oid relid, const Bitmapset *bound)
{
	Bitmapset *unbound = bms_del_members(bms_add_range(NULL, 0, key->npartition - 1), bound);
	const char *separator = " ";
	int i = -1;

	appendStringInfo(out, "partition key column%s", bms_num_members(unbound) > 1 ? "s" : "");
	while ((i = bms_next_member(unbound, i)) >= 0)
	{
		appendStringInfo(out, "%s\"%s\"", separator,
						 get_attname(relid, key->columns[i].attnum, false));
		separator = ", ";
	}
}

static char *
explain_missing_key(const WideAccess *access, Oid relid)
{
	const WideKeyExprs *key = &access->source->key;
	Bitmapset *bound = bms_copy(access->bound);
	StringInfo detail = makeStringInfo();

	foreach_node(RestrictInfo, clause,
				 list_concat(wide_implied_clauses(key, key->npartition), key->rel->joininfo))
	{
		WideCondition *condition = wide_key_condition(key, clause->clause);

		if (condition != NULL)
			bound = bms_add_members(bound, condition->bound);
	}

	if (wide_leading_keys(bound) < key->npartition)
	{
		appendStringInfoString(detail, "No condition gives a value for ");
		append_unbound(detail, key, relid, bound);
	}
	else
	{
		appendStringInfoString(detail, "No order of the joins gives a value for ");
		append_unbound(detail, key, relid, access->bound);
	}
	appendStringInfoChar(detail, '.');
	return detail->data;
}

/* Whether an expression would mean nothing in the definition of a view. */
static bool
is_of_this_query(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, Var))
		return ((Var *) node)->varattno <= 0;
	if (IsA(node, Param) || IsA(node, SubPlan) || IsA(node, AlternativeSubPlan) ||
		IsA(node, PlaceHolderVar))
		return true;
	return expression_tree_walker(node, is_of_this_query, context);
}

/* Adds an expression to a list if it could be the key of a view of the table. */
static List *
add_view_key(List *keys, const WideKeyExprs *key, Expr *expr)
{
	expr = wide_strip_relabel(expr);
	if (!bms_equal(pull_varnos(key->root, (Node *) expr), key->rel->relids) ||
		contain_mutable_functions((Node *) expr) ||
		wide_key_type(exprType((Node *) expr)) == NULL || is_of_this_query((Node *) expr, NULL))
		return keys;
	return list_append_unique(keys, expr);
}

/* Adds the operands of a clause that it limits to a list of values. */
static List *
add_bound_operands(List *keys, const WideKeyExprs *key, Expr *clause)
{
	List *operands = pull_var_clause((Node *) clause, PVC_RECURSE_PLACEHOLDERS);
	Expr *set = wide_set_asked_by(key->root, key->rel, clause);

	/* A view serves one element at a time. */
	if (set != NULL && !expression_returns_set((Node *) keys))
		keys = add_view_key(keys, key, set);

	if (IsA(clause, OpExpr))
		operands = ((OpExpr *) clause)->args;
	else if (IsA(clause, ScalarArrayOpExpr))
		operands = ((ScalarArrayOpExpr *) clause)->args;

	foreach_ptr(Expr, operand, operands)
	{
		List *candidate = add_view_key(NIL, key, operand);

		if (candidate == NIL)
			continue;

		Expr *expr = linitial(candidate);
		WideKeyColumn column = {.base_type = getBaseType(exprType((Node *) expr)),
								.type = wide_key_type(exprType((Node *) expr))};
		WideKeyExprs view_key = {key->root, key->rel, 1, 1, &column, &expr};
		WideCondition *condition = wide_key_condition(&view_key, clause);

		if (condition != NULL && !bms_is_empty(condition->bound))
			keys = list_append_unique(keys, expr);
	}
	return keys;
}

/* The partition key of a view that would serve the query: its own values first. */
static List *
view_key_for(const WideKeyExprs *key)
{
	List *keys = NIL;

	foreach_node(RestrictInfo, clause, key->rel->baserestrictinfo)
		keys = add_bound_operands(keys, key, clause->clause);
	if (keys != NIL)
		return keys;

	foreach_node(RestrictInfo, clause, key->rel->joininfo)
		keys = add_bound_operands(keys, key, clause->clause);
	foreach_node(EquivalenceClass, class, key->root->eq_classes)
	{
		if (class->ec_has_const || list_length(class->ec_members) < 2 ||
			bms_membership(class->ec_relids) != BMS_MULTIPLE)
			continue;
		foreach_node(EquivalenceMember, member, class->ec_members)
			keys = add_view_key(keys, key, member->em_expr);
	}
	return keys;
}

/* Where a column is cast to its value's type, no key on it serves.  NULL if none is. */
static char *
suggest_cast(const WideKeyExprs *key, Oid relid)
{
	foreach_ptr(Node, expr, view_key_for(key))
	{
		const Var *column = (const Var *) strip_implicit_coercions(expr);

		if (!IsA(expr, Var) && IsA(column, Var) && column->varattno > 0)
			return psprintf("Cast the value that \"%s\" is compared with to %s",
							get_attname(relid, column->varattno, false),
							format_type_be(column->vartype));
	}
	return NULL;
}

/* The call that creates such a view, or NULL if no view would help. */
static char *
suggest_view(const WideKeyExprs *key, Oid relid)
{
	List *keys = view_key_for(key);
	int covered = 0;

	for (int i = 0; i < key->npartition; i++)
		covered += list_member(keys, key->exprs[i]);
	if (keys == NIL || covered == key->npartition || wide_view_options(relid).source != NULL)
		return NULL;

	StringInfo name = makeStringInfo();
	StringInfo columns = makeStringInfo();

	appendStringInfo(name, "%s_by", get_rel_name(relid));
	foreach_ptr(Node, original, keys)
	{
		Node *expr = copyObject(original);
		char *label = IsA(expr, Var) ? get_attname(relid, ((Var *) expr)->varattno, false)
									 : psprintf("key%d", foreach_current_index(original) + 1);

		if (columns->len > 0)
			appendStringInfoString(columns, ", ");
		if (!IsA(expr, Var))
		{
			ChangeVarNodes(expr, (int) key->rel->relid, 1, 0);
			appendStringInfo(columns, "%s AS ",
							 deparse_expression(expr,
												deparse_context_for(get_rel_name(relid), relid),
												false, false));
		}
		appendStringInfoString(columns, quote_identifier(label));
		appendStringInfo(name, "_%s", label);
	}
	name->data[pg_mbcliplen(name->data, name->len, NAMEDATALEN - 1)] = '\0';

	char *base = DatumGetCString(DirectFunctionCall1(regclassout, ObjectIdGetDatum(relid)));

	return psprintf("SELECT wide.create_view(%s, %s, %s)",
					quote_literal_cstr(quote_identifier(name->data)), quote_literal_cstr(base),
					quote_literal_cstr(columns->data));
}

List *
wide_refusal(const WideAccess *access, WideJudgement judgement)
{
	const WideKeyExprs *key = &access->source->key;
	Oid relid = planner_rt_fetch(key->rel->relid, key->root)->relid;
	char *name = get_rel_name(relid);

	if (judgement == WIDE_ALLOWED)
		return NIL;
	if (judgement == WIDE_REFUSED_ANY_JOIN)
		return list_make3(
			makeString(psprintf("cannot join wide table \"%s\"", name)),
			makeString("wide.joins is set to none."),
			makeString(
				"Keep the joined rows in one table with wide.denormalize, or set wide.joins to keyed."));

	bool join = judgement == WIDE_REFUSED_UNKEYED_JOIN;
	const char *setting = join ? "wide.joins to any" : "wide.allow_filtering to on";
	char *advice = wide_advise_on_views(key->root, key->rel, relid);

	if (advice == NULL)
		advice = suggest_cast(key, relid);
	if (advice == NULL)
	{
		char *view = suggest_view(key, relid);

		advice = view ? psprintf("Create a view with %s", view) : "Give the partition key";
	}
	return list_make3(
		makeString(psprintf("cannot %s wide table \"%s\" without its partition key",
							join ? "join" : "filter", name)),
		makeString(explain_missing_key(access, relid)),
		makeString(psprintf("%s, or set %s to read the whole table.", advice, setting)));
}

void
wide_refuse(List *refusal)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("%s", strVal(linitial(refusal))),
			errdetail("%s", strVal(lsecond(refusal))), errhint("%s", strVal(lthird(refusal))));
}
