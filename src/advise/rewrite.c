/*
 * rewrite.c
 *	  The query that asks a design's copy what was asked of the tables.
 *
 * It is the query as given, with the copy in place of FROM.  Grouping, windows,
 * order and limit stay as they are.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_clause.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/fmgrprotos.h"

#include "src/advise/rewrite.h"
#include "src/query/query.h"

/* The copy does not exist yet, so it is printed as a WITH query of this name, then renamed. */
#define STAND_IN "wide_fdw_stand_in_for_the_copy"

typedef struct Rewriter
{
	WideDesign *design;

	/* Whether a key such as lower(email) may stand for its expression: GROUP BY may not have it. */
	bool use_computed;
} Rewriter;

/* ---- Expressions ---- */

static Node *
column_reference(const WideDesign *design, const WideDesignColumn *column)
{
	Node *expr = (Node *) column->expr;
	AttrNumber attnum = 1;

	while (list_nth(design->columns, attnum - 1) != column)
		attnum++;
	return (Node *) makeVar(1, attnum, exprType(expr), exprTypmod(expr), exprCollation(expr), 0);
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
untyped_parameter(Node *node, Oid implied_type)
{
	if (node == NULL || !IsA(node, RelabelType))
		return node;

	Node *arg = (Node *) ((RelabelType *) node)->arg;

	return IsA(arg, Param) && exprType(arg) == implied_type ? arg : node;
}

static Node *
read_from_copy(Node *node, Rewriter *rewriter)
{
	WideDesign *design = rewriter->design;

	if (node == NULL)
		return NULL;
	if (IsA(node, Param))
		return typed_parameter((Param *) node);
	if (IsA(node, SubLink) && contain_aggs_of_level(node, 0))
		wide_design_refuse("One of its subqueries uses an aggregate of the outer query.",
						   "Ask for advice on the query without that column.");
	if (IsA(node, Var) || IsA(node, SubLink))
		return column_reference(design, wide_design_column(design, (Expr *) node));

	ListCell *cell;

	foreach(cell, design->columns)
		if (rewriter->use_computed && !IsA(node, WindowFunc) &&
			equal(((WideDesignColumn *) lfirst(cell))->expr, node))
			return column_reference(design, lfirst(cell));

	node = expression_tree_mutator(node, read_from_copy, rewriter);
	if (is_opclause(node) && get_rightop(node) != NULL && contain_var_clause(get_leftop(node)))
		lsecond(((OpExpr *) node)->args) =
			untyped_parameter(get_rightop(node), exprType(get_leftop(node)));
	return node;
}

/* ---- Grouping ---- */

static void
group_by(Query *query, Var *var)
{
	TargetEntry *target = makeTargetEntry(
		(Expr *) var, (AttrNumber) (list_length(query->targetList) + 1), NULL, true);
	SortGroupClause *clause = makeNode(SortGroupClause);

	query->targetList = lappend(query->targetList, target);
	clause->tleSortGroupRef = assignSortGroupRef(target, query->targetList);
	query->groupClause = lappend(query->groupClause, clause);
}

/* GROUP BY a primary key covers the rest of its table, but the copy has no primary key. */
static void
group_by_dependent_columns(Query *query)
{
	List *grouped = get_sortgrouplist_exprs(query->groupClause, query->targetList);
	List *seen = list_copy(grouped);
	ListCell *cell;

	foreach(cell, pull_var_clause((Node *) list_make2(query->targetList, query->havingQual),
								  PVC_INCLUDE_AGGREGATES | PVC_RECURSE_WINDOWFUNCS))
	{
		Var *var = lfirst(cell);
		List *constraints = NIL;

		if (!IsA(var, Var) || list_member(seen, var))
			continue;

		const RangeTblEntry *entry = rt_fetch(var->varno, query->rtable);

		if (entry->rtekind == RTE_RELATION &&
			check_functional_grouping(entry->relid, var->varno, 0, grouped, &constraints))
		{
			group_by(query, var);
			seen = lappend(seen, var);
		}
	}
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

char *
wide_rewrite(WideDesign *design, const char *name)
{
	Query *query = copyObject(design->asked);
	RangeTblRef *from = makeNode(RangeTblRef);
	Rewriter rewriter = {design, query->groupClause == NIL};

	if (query->constraintDeps != NIL)
		group_by_dependent_columns(query);

	query->targetList = (List *) read_from_copy((Node *) query->targetList, &rewriter);
	query->havingQual = read_from_copy(query->havingQual, &rewriter);
	query->limitCount = untyped_parameter(read_from_copy(query->limitCount, &rewriter), INT8OID);
	query->limitOffset = untyped_parameter(read_from_copy(query->limitOffset, &rewriter), INT8OID);

	rewriter.use_computed = true;
	from->rtindex = 1;
	query->jointree =
		makeFromExpr(list_make1(from),
					 read_from_copy((Node *) make_ands_explicit(design->conditions), &rewriter));
	query->rtable = list_make1(stand_in(design));
	query->cteList = NIL;
	query->hasSubLinks = false;

	return TextDatumGetCString(DirectFunctionCall3Coll(
		replace_text, C_COLLATION_OID, CStringGetTextDatum(wide_deparse_query(query, true)),
		CStringGetTextDatum(STAND_IN), CStringGetTextDatum(name)));
}
