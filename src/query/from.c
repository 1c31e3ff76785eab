/*
 * from.c
 *	  Editing the FROM clause of a query, so that it can still be printed.
 *
 * The printer needs each join's range table entry to list the columns of its two
 * sides exactly.  So those entries are thrown away before an edit, and made anew after.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/prep.h"
#include "parser/parse_relation.h"
#include "parser/parsetree.h"

#include "src/compat.h"
#include "src/query/from.h"
#include "src/query/join.h"

void
wide_from_blank(RangeTblEntry *entry)
{
	*entry = (RangeTblEntry){
		.type = T_RangeTblEntry, .rtekind = RTE_RESULT, .eref = makeAlias("*RESULT*", NIL)};
}

void
wide_from_open(Query *query)
{
	ungroup_query(query);
	query->targetList = (List *) wide_flatten_aliases(query, (Node *) query->targetList);
	query->havingQual = wide_flatten_aliases(query, query->havingQual);
	query->jointree = (FromExpr *) wide_flatten_aliases(query, (Node *) query->jointree);
	foreach_node(RangeTblEntry, entry, query->rtable)
	{
		entry->subquery = (Query *) wide_flatten_aliases(query, (Node *) entry->subquery);
		entry->functions = (List *) wide_flatten_aliases(query, (Node *) entry->functions);
		entry->values_lists = (List *) wide_flatten_aliases(query, (Node *) entry->values_lists);
		entry->tablefunc = (TableFunc *) wide_flatten_aliases(query, (Node *) entry->tablefunc);
	}

	/* A stored view's OLD and NEW go too. */
	Relids in_from = get_relids_in_jointree((Node *) query->jointree, false, false);

	for (int rti = 1; rti <= list_length(query->rtable); rti++)
		if (!bms_is_member(rti, in_from))
			wide_from_blank(rt_fetch(rti, query->rtable));
}

Expr *
wide_from_add_call(Query *query, Node *call, const char *alias)
{
	RangeTblFunction *function = makeNode(RangeTblFunction);
	RangeTblEntry *entry = makeNode(RangeTblEntry);
	RangeTblRef *item = makeNode(RangeTblRef);

	function->funcexpr = call;
	function->funccolcount = 1;
	entry->rtekind = RTE_FUNCTION;
	entry->functions = list_make1(function);
	entry->lateral = entry->inFromCl = true;
	entry->alias = makeAlias(alias, list_make1(makeString("element")));
	entry->eref = copyObject(entry->alias);
	query->rtable = lappend(query->rtable, entry);
	item->rtindex = list_length(query->rtable);
	query->jointree->fromlist = lappend(query->jointree->fromlist, item);
	return (Expr *) makeVar(item->rtindex, 1, exprType(call), exprTypmod(call), exprCollation(call),
							0);
}

Bitmapset *
wide_from_nullable(Node *item)
{
	Bitmapset *nullable = NULL;

	check_stack_depth();
	if (IsA(item, FromExpr))
	{
		foreach_ptr(Node, member, ((FromExpr *) item)->fromlist)
			nullable = bms_join(nullable, wide_from_nullable(member));
	}
	else if (IsA(item, JoinExpr))
	{
		const JoinExpr *join = (JoinExpr *) item;
		bool full = join->jointype == JOIN_FULL;

		nullable = bms_join(
			full || join->jointype == JOIN_RIGHT ? get_relids_in_jointree(join->larg, false, false)
												 : wide_from_nullable(join->larg),
			full || join->jointype == JOIN_LEFT ? get_relids_in_jointree(join->rarg, false, false)
												: wide_from_nullable(join->rarg));
	}
	return nullable;
}

/* Adds the columns of one side to a join's entry, and returns their numbers in that side. */
static List *
add_side(const Query *query, RangeTblEntry *join, Node *side)
{
	int rti = IsA(side, JoinExpr) ? ((JoinExpr *) side)->rtindex : ((RangeTblRef *) side)->rtindex;
	List *numbers = NIL;
	List *names;
	List *columns;

	expandRTE(rt_fetch(rti, query->rtable), rti, 0, WIDE_EXPAND_OPTIONS, false, &names, &columns);
	foreach_node(Var, column, columns)
		numbers =
			lappend_int(numbers, IsA(side, JoinExpr) ? list_length(numbers) + 1 : column->varattno);
	join->eref->colnames = list_concat(join->eref->colnames, names);
	join->joinaliasvars = list_concat(join->joinaliasvars, columns);
	return numbers;
}

static Node *
make_join(Query *query, JoinType type, Node *left, Node *right, Node *condition)
{
	RangeTblEntry *entry = makeNode(RangeTblEntry);
	JoinExpr *join = makeNode(JoinExpr);

	entry->rtekind = RTE_JOIN;
	entry->jointype = type;
	entry->inFromCl = true;
	entry->eref = makeAlias("unnamed_join", NIL);
	entry->joinleftcols = add_side(query, entry, left);
	entry->joinrightcols = add_side(query, entry, right);
	query->rtable = lappend(query->rtable, entry);

	join->jointype = type;
	join->larg = left;
	join->rarg = right;
	join->quals = condition;
	join->rtindex = list_length(query->rtable);
	return (Node *) join;
}

/* The item as nothing but joins.  The WHERE of a FromExpr in it moves to an ON, or to *where. */
static Node *
rebuild(Query *query, Node *item, Node **where)
{
	check_stack_depth();
	if (IsA(item, RangeTblRef))
		return item;
	if (IsA(item, FromExpr))
	{
		Node *joined = NULL;

		foreach_ptr(Node, member, ((FromExpr *) item)->fromlist)
		{
			Node *next = rebuild(query, member, where);

			joined = joined ? make_join(query, JOIN_INNER, joined, next, NULL) : next;
		}
		*where = make_and_qual(*where, ((FromExpr *) item)->quals);
		return joined;
	}

	const JoinExpr *join = castNode(JoinExpr, item);
	Node *on = join->quals;
	Node *left = rebuild(query, join->larg, join->jointype == JOIN_RIGHT ? &on : where);
	Node *right = rebuild(query, join->rarg, join->jointype == JOIN_LEFT ? &on : where);

	return make_join(query, join->jointype, left, right, on);
}

void
wide_from_close(Query *query)
{
	ListCell *cell;

	foreach(cell, query->jointree->fromlist)
		lfirst(cell) = rebuild(query, lfirst(cell), &query->jointree->quals);

	/* The printer goes by how a column was spelled, which may have been by way of a join. */
	foreach_node(Var, column, pull_vars_of_level((Node *) query, 0))
	{
		column->varnosyn = column->varno;
		column->varattnosyn = column->varattno;
	}
}
