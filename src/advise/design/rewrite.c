/*
 * rewrite.c
 *	  The query that asks a design's copy what was asked of the tables.
 *
 * It is the query as given, with the copy in place of FROM.  Windows, order and
 * limit stay as they are, and so do the grouping and subqueries that the copy lacks.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/fmgrprotos.h"

#include "src/advise/design/clauses.h"
#include "src/advise/design/columns.h"
#include "src/advise/design/division.h"
#include "src/advise/design/grouping.h"
#include "src/advise/design/rewrite.h"
#include "src/compat.h"
#include "src/query/query.h"

/* The copy does not exist yet, so it is printed as a WITH query of this name, then renamed. */
#define STAND_IN "wide_fdw_stand_in_for_the_copy"

typedef struct Rewriter
{
	WideDesign *design;

	/*
	 * Whether any column, such as the key lower(email), may stand for its expression.
	 * Above a GROUP BY only these may, since it may not have the others.
	 */
	bool use_computed;
	List *grouped;

	int depth; /* of subqueries */
} Rewriter;

/* ---- Expressions ---- */

static Node *
column_reference(const Rewriter *rewriter, WideDesignColumn *column)
{
	Node *expr = (Node *) column->expr;
	AttrNumber attnum = 1;

	while (list_nth(rewriter->design->columns, attnum - 1) != column)
		attnum++;
	column->read = true;
	return (Node *) makeVar(1, attnum, exprType(expr), exprTypmod(expr), exprCollation(expr),
							rewriter->depth);
}

static Node *
stored(const Rewriter *rewriter, Node *expr)
{
	return column_reference(rewriter, wide_design_column(rewriter->design, (Expr *) expr));
}

static Expr *
stored_aggregate(void *rewriter, Aggref *aggregate)
{
	return (Expr *) stored(rewriter, (Node *) aggregate);
}

/* A parameter prints as a bare $1, so it needs its cast back, unless its place gives its type. */
static Node *
typed_parameter(Param *parameter)
{
	return (Node *) makeRelabelType((Expr *) parameter, parameter->paramtype,
									parameter->paramtypmod, parameter->paramcollid,
									COERCE_EXPLICIT_CAST);
}

static Node *
type_parameters(Node *node, void *unused)
{
	if (node != NULL && IsA(node, Param) && ((Param *) node)->paramkind == PARAM_EXTERN)
		return typed_parameter((Param *) node);
	if (node != NULL && IsA(node, Query))
		return (Node *) query_tree_mutator((Query *) node, type_parameters, NULL, 0);
	return expression_tree_mutator(node, type_parameters, NULL);
}

Query *
wide_with_typed_parameters(Query *query)
{
	return (Query *) type_parameters((Node *) query, NULL);
}

static Node *
untyped_parameter(Node *node, Oid implied_type)
{
	if (node == NULL || !IsA(node, RelabelType))
		return node;

	Node *arg = (Node *) ((RelabelType *) node)->arg;

	return IsA(arg, Param) && exprType(arg) == implied_type ? arg : node;
}

static Node *read_from_copy(Node *node, Rewriter *rewriter);

/* A subquery that stays reads its own tables, and the copy in place of the outer query's. */
static Node *
read_in_subquery(Node *node, Rewriter *rewriter)
{
	if (IsA(node, Query))
	{
		rewriter->design->keeps_subquery = true;
		rewriter->depth++;
		node = (Node *) query_tree_mutator((Query *) node, read_from_copy, rewriter, 0);
		rewriter->depth--;
		return node;
	}

	Var *var = copyObject((Var *) node);

	if (var->varlevelsup != (Index) rewriter->depth)
		return (Node *) var;
	var->varlevelsup = 0;
	return stored(rewriter, (Node *) var);
}

/* What the copy has for an expression of the query itself, or NULL. */
static Node *
find_in_copy(Node *node, Rewriter *rewriter)
{
	WideDesign *design = rewriter->design;

	if (IsA(node, SubLink) && contain_aggs_of_level(node, 0))
		wide_design_refuse("One of its subqueries uses an aggregate of the outer query.",
						   "Ask for advice on the query without that column.");
	if (IsA(node, SubLink) && !design->asked->hasAggs && design->asked->groupClause == NIL &&
		wide_copy_runs_subquery(design, node))
		return stored(rewriter, node);
	if (IsA(node, Aggref) && design->grain == WIDE_GROUPED_ALIKE)
		return stored(rewriter, node);
	if (IsA(node, Aggref) && design->grain == WIDE_GROUPED_FINER &&
		((Aggref *) node)->aggdistinct == NIL)
		return (Node *) wide_roll_up((Aggref *) node, stored_aggregate, rewriter);
	if (IsA(node, Const) || IsA(node, WindowFunc) ||
		!(rewriter->use_computed || list_member(rewriter->grouped, node)))
		return NULL;
	foreach_ptr(WideDesignColumn, column, design->columns)
		if (equal(column->expr, node))
			return column_reference(rewriter, column);
	return NULL;
}

static Node *
read_from_copy(Node *node, Rewriter *rewriter)
{
	if (node == NULL)
		return NULL;
	if (IsA(node, Param) && ((Param *) node)->paramkind == PARAM_EXTERN)
		return typed_parameter((Param *) node);
	if (IsA(node, Var) || IsA(node, Query))
		return read_in_subquery(node, rewriter);

	Node *found = rewriter->depth == 0 ? find_in_copy(node, rewriter) : NULL;

	if (found != NULL)
		return found;
	node = expression_tree_mutator(node, read_from_copy, rewriter);
	if (is_opclause(node) && get_rightop(node) != NULL &&
		contain_vars_of_level(get_leftop(node), 0))
		lsecond(((OpExpr *) node)->args) =
			untyped_parameter(get_rightop(node), exprType(get_leftop(node)));
	return node;
}

static List *
conditions_on_copy(WideDesign *design)
{
	Rewriter rewriter = {.design = design, .use_computed = true};
	List *conditions = (List *) read_from_copy((Node *) design->conditions, &rewriter);
	WideDesignColumn *key = linitial(design->partition);

	if (wide_design_is_one_partition(design))
		conditions = lcons(make_opclause(Int4EqualOperator, BOOLOID, false,
										 (Expr *) column_reference(&rewriter, key), key->expr,
										 InvalidOid, InvalidOid),
						   conditions);
	return conditions;
}

/* ---- The query ---- */

static RangeTblEntry *
stand_in(const WideDesign *design)
{
	RangeTblEntry *entry = makeNode(RangeTblEntry);
	List *names = NIL;
	ListCell *cell;

	entry->rtekind = RTE_CTE;
	entry->ctename = STAND_IN;
	entry->inFromCl = true;
	foreach(cell, design->columns)
	{
		const WideDesignColumn *column = lfirst(cell);

		names = lappend(names, makeString(column->name));
		entry->coltypes = lappend_oid(entry->coltypes, exprType((Node *) column->expr));
		entry->coltypmods = lappend_int(entry->coltypmods, exprTypmod((Node *) column->expr));
		entry->colcollations =
			lappend_oid(entry->colcollations, exprCollation((Node *) column->expr));
	}
	entry->eref = makeAlias(STAND_IN, names);
	return entry;
}

/* Prints the query as one of the copy alone, which FROM calls "from". */
static char *
print(const WideDesign *design, Query *query, List *conditions, const char *from, bool aliased)
{
	RangeTblEntry *entry = stand_in(design);
	RangeTblRef *item = makeNode(RangeTblRef);

	item->rtindex = 1;
	query->jointree =
		makeFromExpr(list_make1(item), conditions ? (Node *) make_ands_explicit(conditions) : NULL);
	query->rtable = list_make1(entry);
	query->hasSubLinks =
		checkExprHasSubLink((Node *) list_make3(query->targetList, conditions, query->havingQual));
	query->cteList = query->hasSubLinks ? design->asked->cteList : NIL;
	if (aliased || query->hasSubLinks)
		entry->alias = makeAlias("copy", NIL);
	return TextDatumGetCString(DirectFunctionCall3Coll(
		replace_text, C_COLLATION_OID, CStringGetTextDatum(wide_deparse_query(query, true)),
		CStringGetTextDatum(STAND_IN), CStringGetTextDatum(from)));
}

/* A subquery of the copy's rows that pass, with one for each row of the query. */
static char *
without_repeats(WideDesign *design, List *conditions, const char *name)
{
	Rewriter rewriter = {.design = design, .use_computed = true};
	Query *query = makeNode(Query);

	query->commandType = CMD_SELECT;
	query->hasDistinctOn = true;
	foreach_ptr(Expr, part, (List *) read_from_copy((Node *) design->identity, &rewriter))
		query->distinctClause = lappend(query->distinctClause,
										wide_clause_for(query, wide_add_target(query, part, NULL)));
	foreach_ptr(WideDesignColumn, column, design->columns)
		if (column->read)
			wide_add_target(query, (Expr *) column_reference(&rewriter, column), column->name);
	return psprintf("(%s)", print(design, query, conditions, name, false));
}

char *
wide_rewrite(WideDesign *design, const char *name)
{
	Query *query = copyObject(design->asked);
	bool alike = design->grain == WIDE_GROUPED_ALIKE;
	Rewriter rewriter = {.design = design, .use_computed = alike || query->groupClause == NIL};

	if (design->grain == WIDE_GROUPED_FINER)
		rewriter.grouped = get_sortgrouplist_exprs(query->groupClause, query->targetList);

	/* GROUP BY a primary key covers the rest of its table, but the copy has no primary key. */
	foreach_ptr(Expr, column, wide_dependent_columns(query))
		query->groupClause = lappend(query->groupClause,
									 wide_clause_for(query, wide_add_target(query, column, NULL)));

	query->targetList = (List *) read_from_copy((Node *) query->targetList, &rewriter);
	query->havingQual = read_from_copy(query->havingQual, &rewriter);
	query->limitCount = untyped_parameter(read_from_copy(query->limitCount, &rewriter), INT8OID);
	query->limitOffset = untyped_parameter(read_from_copy(query->limitOffset, &rewriter), INT8OID);

	List *conditions = conditions_on_copy(design);

	if (alike)
	{
		conditions = list_concat(conditions, make_ands_implicit((Expr *) query->havingQual));
		query->havingQual = NULL;
		query->groupClause = NIL;
		query->hasAggs = false;
	}
	if (design->identity != NIL)
		return print(design, query, NIL, without_repeats(design, conditions, name), true);
	return print(design, query, conditions, name, false);
}
