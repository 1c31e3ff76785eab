/*
 * separable.c
 *	  Collections whose elements each give a view's keys regardless of the others.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "src/catalog/lookup.h"
#include "src/view/keyed/separable.h"

static bool
lists_elements(const Node *node)
{
	Oid function = IsA(node, FuncExpr) ? ((const FuncExpr *) node)->funcid : InvalidOid;

	return function == F_UNNEST_ANYARRAY || function == F_JSONB_OBJECT_KEYS ||
		   function == F_JSONB_ARRAY_ELEMENTS || function == F_JSONB_ARRAY_ELEMENTS_TEXT;
}

/* Puts a null in place of the first call that lists elements, wherever it occurs. */
static Node *
without_call(Node *node, FuncExpr **call)
{
	if (node == NULL)
		return NULL;
	if (*call == NULL && lists_elements(node))
		*call = (FuncExpr *) node;
	if (equal(node, *call))
		return (Node *) makeNullConst(exprType(node), exprTypmod(node), exprCollation(node));
	return expression_tree_mutator(node, without_call, call);
}

/* A CQL index hashes the elements one by one.  What it hashes whole is frozen, and has one expiry.
 */
static const Node *
collection_of(const FuncExpr *call)
{
	const Node *argument = linitial(call->args);

	if (!IsA(argument, FuncExpr))
		return argument;

	const FuncExpr *inner = (const FuncExpr *) argument;
	bool is_index = wide_is_own_function(inner->funcid, "_index_terms");

	return is_index ? linitial(inner->args) : argument;
}

AttrNumber
wide_separable_column(const WideView *view)
{
	if (!expression_returns_set((Node *) view->keys))
		return InvalidAttrNumber;

	FuncExpr *call = NULL;
	Node *rest = without_call((Node *) list_make2(view->keys, view->filter), &call);
	Bitmapset *read = NULL;

	if (call == NULL || expression_returns_set(rest) || !IsA(collection_of(call), Var))
		return InvalidAttrNumber;

	AttrNumber attnum = ((const Var *) collection_of(call))->varattno;

	pull_varattnos(rest, 1, &read);
	return bms_is_member(attnum - FirstLowInvalidHeapAttributeNumber, read) ? InvalidAttrNumber
																			: attnum;
}

/* Picking some elements out of a value costs a pass over all of them, so it goes by halves. */
List *
wide_split_by_expiry(WideCompound compound, const WideCellType *type)
{
	int64 least = PG_INT64_MAX;
	int64 most = PG_INT64_MIN;
	List *pieces = NIL;

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < compound.count; i++)
	{
		least = Min(least, compound.stamps[i].expiry);
		most = Max(most, compound.stamps[i].expiry);
	}
	if (least >= most)
	{
		WidePiece *piece = palloc(sizeof(WidePiece));

		*piece = (WidePiece){compound.value, most};
		return list_make1(piece);
	}

	int64 middle = least + (int64) (((uint64) most - (uint64) least) / 2);

	for (int later = true; later >= false; later--)
	{
		for (int i = 0; i < compound.count; i++)
			compound.stamps[i].kind =
				(compound.stamps[i].expiry > middle) == later ? LSM_CELL_BYTES : LSM_CELL_NULL;
		pieces =
			list_concat(pieces, wide_split_by_expiry(wide_compound_prune(compound, type), type));
	}
	return pieces;
}
