/*
 * columns.h
 *	  The columns of a design, and their names.
 */
#ifndef WIDE_ADVISE_DESIGN_COLUMNS_H
#define WIDE_ADVISE_DESIGN_COLUMNS_H

#include "src/advise/design/design.h"

/* The column that holds an expression, or NULL; and the same, adding one if need be. */
extern WideDesignColumn *wide_design_find(const WideDesign *design, Expr *expr);
extern WideDesignColumn *wide_design_column(WideDesign *design, Expr *expr);

/* Adds one under that name, or one like it. */
extern WideDesignColumn *wide_design_add(WideDesign *design, Expr *expr, const char *name);

/* Whether the query has an output of that name, and none of them is the expression. */
extern bool wide_names_other_output(const WideDesign *design, const char *name, Expr *expr);

/* Columns as a key option lists them; with their directions or without. */
extern char *wide_design_key_text(List *columns, bool directions);

/* The origin of each of a list of columns. */
extern List *wide_design_origins(List *columns);

/* Whether a list of expressions has this one. */
extern bool wide_is_among(List *expressions, Expr *expr);

#endif /* WIDE_ADVISE_DESIGN_COLUMNS_H */
