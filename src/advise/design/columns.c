/*
 * columns.c
 *	  The columns of a design, and their names.
 */
#include "postgres.h"

#include "catalog/heap.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/advise/design/columns.h"
#include "src/compat.h"
#include "src/query/query.h"

WideDesignColumn *
wide_design_find(const WideDesign *design, Expr *expr)
{
	foreach_ptr(WideDesignColumn, column, design->columns)
		if (exprType((Node *) expr) == exprType((Node *) column->expr) &&
			exprCollation((Node *) expr) == exprCollation((Node *) column->expr) &&
			wide_same_expression(column->expr, expr))
			return column;
	return NULL;
}

bool
wide_names_other_output(const WideDesign *design, const char *name, Expr *expr)
{
	bool in_output = false;

	foreach_node(TargetEntry, target, design->asked->targetList)
		if (!target->resjunk && strcmp(target->resname, name) == 0)
		{
			if (wide_same_expression(target->expr, expr))
				return false;
			in_output = true;
		}
	return in_output;
}

/* The name of another output would mislead, and ORDER BY would take it for that output. */
static bool
name_is_taken(const WideDesign *design, const char *name, Expr *expr)
{
	foreach_ptr(WideDesignColumn, column, design->columns)
		if (strcmp(column->name, name) == 0)
			return true;
	return wide_names_other_output(design, name, expr) || SystemAttributeByName(name) != NULL;
}

/* What the query's own output calls an expression, or NULL. */
static char *
output_name(const WideDesign *design, Expr *expr)
{
	foreach_node(TargetEntry, target, design->asked->targetList)
		if (!target->resjunk && wide_same_expression(target->expr, expr) &&
			strcmp(target->resname, "?column?") != 0)
			return target->resname;
	return NULL;
}

/* What an expression does to its column, in a word; or NULL. */
static const char *
operation_name(Expr *expr)
{
	if (IsA(expr, Var))
		return NULL;
	if (IsA(expr, Aggref))
		return get_func_name(((Aggref *) expr)->aggfnoid);
	if (IsA(expr, NullTest))
		return "is_null";
	if (IsA(expr, FuncExpr) && ((FuncExpr *) expr)->funcformat == COERCE_EXPLICIT_CALL)
		return get_func_name(((FuncExpr *) expr)->funcid);
	return exprType((Node *) expr) == DATEOID ? "date" : NULL;
}

static RangeTblEntry *
first_table(const WideDesign *design, Expr *expr, AttrNumber *attnum)
{
	List *vars = IsA(expr, SubLink) ? NIL : pull_vars_of_level((Node *) expr, 0);

	if (vars == NIL)
		return NULL;
	*attnum = linitial_node(Var, vars)->varattno;
	return rt_fetch(linitial_node(Var, vars)->varno, design->asked->rtable);
}

static const char *
table_name(const RangeTblEntry *entry)
{
	return entry->rtekind == RTE_RELATION ? get_rel_name(entry->relid) : entry->eref->aliasname;
}

static const char *
natural_name(const WideDesign *design, Expr *expr)
{
	const char *name = output_name(design, expr);
	AttrNumber attnum;
	RangeTblEntry *entry = first_table(design, expr, &attnum);

	if (name != NULL)
		return name;
	if (entry == NULL)
		return IsA(expr, Aggref) ? operation_name(expr) : "value";
	if (attnum > list_length(entry->eref->colnames))
		return "ordinality";
	return makeObjectName(attnum == 0 ? table_name(entry) : get_rte_attribute_name(entry, attnum),
						  operation_name(expr), NULL);
}

WideDesignColumn *
wide_design_add(WideDesign *design, Expr *expr, const char *name)
{
	WideDesignColumn *column = palloc(sizeof(WideDesignColumn));
	AttrNumber attnum;
	const RangeTblEntry *entry = first_table(design, expr, &attnum);
	char *unique = pstrdup(name);

	if (entry != NULL && name_is_taken(design, unique, expr))
		unique = makeObjectName(table_name(entry), name, NULL);
	for (int number = 2; name_is_taken(design, unique, expr); number++)
		unique = makeObjectName(name, NULL, psprintf("%d", number));
	*column = (WideDesignColumn){.expr = expr, .origin = expr, .name = unique};
	design->columns = lappend(design->columns, column);
	return column;
}

WideDesignColumn *
wide_design_column(WideDesign *design, Expr *expr)
{
	WideDesignColumn *column = wide_design_find(design, expr);

	return column != NULL ? column : wide_design_add(design, expr, natural_name(design, expr));
}

char *
wide_design_key_text(List *columns, bool directions)
{
	StringInfo text = makeStringInfo();

	foreach_ptr(WideDesignColumn, column, columns)
		appendStringInfo(text, "%s%s%s", text->len > 0 ? ", " : "", quote_identifier(column->name),
						 directions && column->descending ? " DESC" : "");
	return text->data;
}

List *
wide_design_origins(List *columns)
{
	List *origins = NIL;

	foreach_ptr(WideDesignColumn, column, columns)
		origins = lappend(origins, column->origin);
	return origins;
}

bool
wide_is_among(List *expressions, Expr *expr)
{
	foreach_ptr(Expr, other, expressions)
		if (wide_same_expression(other, expr))
			return true;
	return false;
}
