/*
 * design.c
 *	  A query-first design: the wide table that would serve one query.
 */
#include "postgres.h"

#include "catalog/heap.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/advise/design.h"
#include "src/advise/key_choice.h"
#include "src/advise/unique_key.h"
#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/query/query.h"

void
wide_design_refuse(const char *detail, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot serve this query from a partition of a wide table"),
			errdetail_internal("%s", detail), errhint("%s", hint));
}

void
wide_design_note(WideDesign *design, const char *format, ...)
{
	StringInfo note = makeStringInfo();
	int needed = 0;

	do
	{
		va_list args;

		enlargeStringInfo(note, needed);
		va_start(args, format);
		needed = appendStringInfoVA(note, format, args);
		va_end(args);
	} while (needed > 0);
	design->notes = lappend(design->notes, note->data);
}

/* ---- Columns ---- */

WideDesignColumn *
wide_design_find(const WideDesign *design, Expr *expr)
{
	ListCell *cell;

	foreach(cell, design->columns)
	{
		WideDesignColumn *column = lfirst(cell);

		if (exprType((Node *) expr) == exprType((Node *) column->expr) &&
			exprCollation((Node *) expr) == exprCollation((Node *) column->expr) &&
			wide_same_expression(column->expr, expr))
			return column;
	}
	return NULL;
}

/* The name of another output would mislead, and ORDER BY would take it for that output. */
static bool
name_is_taken(const WideDesign *design, const char *name, Expr *expr)
{
	ListCell *cell;
	bool ours = false;
	bool in_output = false;

	foreach(cell, design->asked->targetList)
	{
		TargetEntry *target = lfirst(cell);

		if (!target->resjunk && strcmp(target->resname, name) == 0)
		{
			in_output = true;
			ours = ours || wide_same_expression(target->expr, expr);
		}
	}
	if (in_output && !ours)
		return true;
	foreach(cell, design->columns)
		if (strcmp(((WideDesignColumn *) lfirst(cell))->name, name) == 0)
			return true;
	return SystemAttributeByName(name) != NULL;
}

/* What the query's own output calls an expression, or NULL. */
static char *
output_name(const WideDesign *design, Expr *expr)
{
	ListCell *cell;

	foreach(cell, design->asked->targetList)
	{
		TargetEntry *target = lfirst(cell);

		if (!target->resjunk && wide_same_expression(target->expr, expr) &&
			strcmp(target->resname, "?column?") != 0)
			return target->resname;
	}
	return NULL;
}

/* What an expression does to its column, in a word; or NULL. */
static const char *
operation_name(Expr *expr)
{
	if (IsA(expr, FuncExpr) && ((FuncExpr *) expr)->funcformat == COERCE_EXPLICIT_CALL)
		return get_func_name(((FuncExpr *) expr)->funcid);
	return exprType((Node *) expr) == DATEOID ? "date" : NULL;
}

static char *
choose_name(const WideDesign *design, Expr *expr)
{
	List *vars = IsA(expr, SubLink) ? NIL : pull_vars_of_level((Node *) expr, 0);
	char *name = output_name(design, expr);
	const char *table = NULL;

	if (vars != NIL)
	{
		const Var *var = linitial(vars);
		RangeTblEntry *entry = rt_fetch(var->varno, design->asked->rtable);

		table =
			entry->rtekind == RTE_RELATION ? get_rel_name(entry->relid) : entry->eref->aliasname;
		if (name == NULL)
			name = makeObjectName(var->varattno == 0 ? table
													 : get_rte_attribute_name(entry, var->varattno),
								  IsA(expr, Var) ? NULL : operation_name(expr), NULL);
	}
	if (name == NULL)
		name = IsA(expr, WindowFunc) ? "row_number" : "value";

	char *unique = name;

	if (table != NULL && name_is_taken(design, unique, expr))
		unique = makeObjectName(table, name, NULL);
	for (int number = 2; name_is_taken(design, unique, expr); number++)
		unique = makeObjectName(name, NULL, psprintf("%d", number));
	return unique;
}

WideDesignColumn *
wide_design_column(WideDesign *design, Expr *expr)
{
	WideDesignColumn *column = wide_design_find(design, expr);

	if (column == NULL)
	{
		column = palloc(sizeof(WideDesignColumn));
		*column = (WideDesignColumn){expr, expr, choose_name(design, expr), false};
		design->columns = lappend(design->columns, column);
	}
	return column;
}

Query *
wide_design_source(const WideDesign *design)
{
	Query *source = copyObject(design->source);
	ListCell *cell;

	foreach(cell, design->columns)
	{
		WideDesignColumn *column = lfirst(cell);

		source->targetList =
			lappend(source->targetList,
					makeTargetEntry(column->expr, (AttrNumber) (foreach_current_index(cell) + 1),
									column->name, false));
	}
	source->hasSubLinks =
		checkExprHasSubLink((Node *) list_make2(source->targetList, source->jointree));
	source->hasWindowFuncs = source->windowClause != NIL;
	return source;
}

char *
wide_design_key_text(List *columns, bool directions)
{
	StringInfo text = makeStringInfo();
	ListCell *cell;

	foreach(cell, columns)
	{
		const WideDesignColumn *column = lfirst(cell);

		appendStringInfo(text, "%s%s%s", text->len > 0 ? ", " : "", quote_identifier(column->name),
						 directions && column->descending ? " DESC" : "");
	}
	return text->data;
}

/* ---- Dividing the conditions ---- */

static bool
has_constant(Node *node, void *unused)
{
	return node != NULL && (IsA(node, Const) || expression_tree_walker(node, has_constant, NULL));
}

static bool
has_subquery_parameter(Node *node, void *unused)
{
	if (node != NULL && IsA(node, SubLink))
		return wide_has_parameter(node);
	return expression_tree_walker(node, has_subquery_parameter, NULL);
}

/*
 * A constant may be only an example of the values that will be asked for, so a
 * condition that has one is left to the rewritten query, unless it joins tables.
 */
static bool
copy_applies(Node *condition)
{
	if (wide_has_parameter(condition))
		return false;
	return checkExprHasSubLink(condition) || bms_num_members(wide_tables_read(condition)) > 1 ||
		   (wide_is_immutable(condition) && !has_constant(condition, NULL));
}

static List *
keep_applied(WideDesign *design, Node *condition, List *kept)
{
	ListCell *cell;

	check_stack_depth();
	if (condition == NULL)
		return kept;
	if (is_andclause(condition))
	{
		foreach(cell, ((BoolExpr *) condition)->args)
			kept = keep_applied(design, lfirst(cell), kept);
		return kept;
	}

	Node *flat = wide_flatten_aliases(design->asked, condition);

	if (has_subquery_parameter(flat, NULL))
		wide_design_refuse("One of its conditions has a parameter within a subquery.",
						   "Write the subquery as a join.");
	if (copy_applies(flat))
		return lappend(kept, condition);
	design->conditions = lappend(design->conditions, flat);
	return kept;
}

static void
divide_condition(WideDesign *design, Node **condition)
{
	List *kept = keep_applied(design, *condition, NIL);

	*condition = kept == NIL ? NULL : (Node *) make_ands_explicit(kept);
}

/* An inner join's ON is as good as WHERE, unless an outer join can make its rows NULL. */
static void
divide_join(WideDesign *design, Node *item)
{
	if (!IsA(item, JoinExpr))
		return;

	JoinExpr *join = (JoinExpr *) item;

	if (join->jointype == JOIN_INNER || join->jointype == JOIN_LEFT)
		divide_join(design, join->larg);
	if (join->jointype == JOIN_INNER || join->jointype == JOIN_RIGHT)
		divide_join(design, join->rarg);
	if (join->jointype == JOIN_INNER && join->usingClause == NIL && !join->isNatural)
		divide_condition(design, &join->quals);
}

static void
divide_conditions(WideDesign *design)
{
	const Query *asked = design->asked;
	Query *source = design->source = makeNode(Query);
	ListCell *cell;

	source->commandType = CMD_SELECT;
	source->canSetTag = true;
	source->cteList = asked->cteList;
	source->hasRecursive = asked->hasRecursive;
	source->rtable = asked->rtable;
	source->jointree = copyObject(asked->jointree);
	foreach(cell, source->jointree->fromlist)
		divide_join(design, lfirst(cell));
	divide_condition(design, &source->jointree->quals);
}

static void
check_query(const Query *query)
{
	ListCell *cell;

	if (query->setOperations != NULL)
		wide_design_refuse("It has UNION, INTERSECT or EXCEPT.",
						   "Ask for advice on each of its parts.");
	if (query->jointree->fromlist == NIL)
		wide_design_refuse("It reads no table.", "Give a query over ordinary tables.");
	if (checkExprHasSubLink((Node *) list_make2(query->limitCount, query->limitOffset)))
		wide_design_refuse("Its LIMIT or OFFSET is a subquery.", "Use a parameter there.");
	if (has_subquery_parameter((Node *) list_make2(query->targetList, query->havingQual), NULL))
		wide_design_refuse("One of its columns has a parameter within a subquery.",
						   "Refer to a column of the outer query there instead.");
	foreach(cell, query->rtable)
	{
		const RangeTblEntry *entry = lfirst(cell);

		if (entry->rtekind == RTE_RELATION && wide_is_wide(entry->relid))
			wide_design_refuse(
				psprintf("\"%s\" is a wide table already.", get_rel_name(entry->relid)),
				"To read it by another key, call wide.create_view.");
	}
}

WideDesign *
wide_design(Query *query)
{
	WideDesign *design = palloc0(sizeof(WideDesign));

	check_query(query);
	ungroup_query(query);
	query->targetList = (List *) wide_flatten_aliases(query, (Node *) query->targetList);
	query->havingQual = wide_flatten_aliases(query, query->havingQual);
	design->asked = query;
	design->join = wide_join(query);

	divide_conditions(design);
	if (wide_has_parameter((Node *) design->source))
		wide_design_refuse("It has a parameter in FROM, or in the condition of an outer join.",
						   "Compare the parameter with a column in the outermost WHERE.");
	wide_choose_partition_key(design);
	wide_choose_clustering_key(design);
	wide_break_ties(design);
	return design;
}
