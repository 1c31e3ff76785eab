/*
 * elements.c
 *	  Running the set-returning calls in a view's key.
 *
 * The elements are the rows that the source's select list gives.  So the calls
 * of one depth advance together, the shorter ones padded with NULLs, and a call
 * that has another among its arguments runs once for each of that one's values.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"

#include "src/compat.h"
#include "src/view/keyed/elements.h"

/* Its place in the list of calls is the number of its parameter. */
typedef struct Call
{
	Expr *expr;
	int depth; /* 1 if no call is among its arguments */
	SetExprState *state;
	bool ended;
} Call;

struct WideElements
{
	ExprContext *context;
	List *calls;
	int depth; /* of the deepest call */
};

static bool
is_set_call(const Node *node)
{
	return (IsA(node, FuncExpr) && ((const FuncExpr *) node)->funcretset) ||
		   (IsA(node, OpExpr) && ((const OpExpr *) node)->opretset);
}

static int
number_call(WideElements *elements, Expr *expr, int depth)
{
	foreach_ptr(Call, known, elements->calls)
	{
		if (equal(known->expr, expr))
			return foreach_current_index(known);
	}

	Call *call = palloc(sizeof(Call));

	*call = (Call){.expr = expr,
				   .depth = depth,
				   .state = ExecInitFunctionResultSet(expr, elements->context, NULL)};
	elements->calls = lappend(elements->calls, call);
	return list_length(elements->calls) - 1;
}

static Node *
replace_calls(Node *node, WideElements *elements)
{
	if (node == NULL)
		return NULL;
	if (!is_set_call(node))
		return expression_tree_mutator(node, replace_calls, elements);

	int deepest = elements->depth;

	elements->depth = 0;

	Expr *call = (Expr *) expression_tree_mutator(node, replace_calls, elements);
	Param *param = makeNode(Param);

	param->paramkind = PARAM_EXEC;
	param->paramid = number_call(elements, call, ++elements->depth);
	param->paramtype = exprType(node);
	param->paramtypmod = exprTypmod(node);
	param->paramcollid = exprCollation(node);
	param->location = -1;
	elements->depth = Max(elements->depth, deepest);
	return (Node *) param;
}

WideElements *
wide_elements_begin(List **exprs, ExprContext *context)
{
	WideElements *elements = palloc0(sizeof(WideElements));

	elements->context = context;
	if (expression_returns_set((Node *) *exprs))
	{
		*exprs = (List *) replace_calls((Node *) *exprs, elements);
		context->ecxt_param_exec_vals =
			palloc0(list_length(elements->calls) * sizeof(ParamExecData));
	}
	return elements;
}

/* Gives the parameters of one depth their next values.  False if all of its calls have ended. */
static bool
advance(WideElements *elements, int depth, bool first)
{
	ExprContext *context = elements->context;
	bool any = false;

	foreach_ptr(Call, call, elements->calls)
	{
		ParamExecData *param = &context->ecxt_param_exec_vals[foreach_current_index(call)];
		ExprDoneCond done = ExprEndResult;

		if (call->depth != depth)
			continue;
		if (first || !call->ended)
			param->value = ExecMakeFunctionResultSet(
				call->state, context, context->ecxt_per_tuple_memory, &param->isnull, &done);
		call->ended = done != ExprMultipleResult;
		param->isnull |= done == ExprEndResult;
		any |= done != ExprEndResult;
	}
	return any;
}

static void
visit_from(WideElements *elements, int depth, void (*visit)(void *arg), void *arg)
{
	if (depth > elements->depth)
		visit(arg);
	else
		for (bool first = true; advance(elements, depth, first); first = false)
		{
			CHECK_FOR_INTERRUPTS();
			visit_from(elements, depth + 1, visit, arg);
		}
}

void
wide_for_each_element(WideElements *elements, void (*visit)(void *arg), void *arg)
{
	visit_from(elements, 1, visit, arg);
}
