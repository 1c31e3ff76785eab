/*
 * nulls.h
 *	  Proving that an expression is not NULL, as a key must not be.
 */
#ifndef WIDE_ADVISE_DESIGN_NULLS_H
#define WIDE_ADVISE_DESIGN_NULLS_H

#include "src/advise/design/design.h"

/* Whether each expression is a column that its table declares NOT NULL. */
extern bool wide_are_declared_not_null(const WideDesign *design, List *expressions);

/* In any row of the copy's query, now or later. */
extern bool wide_is_never_null(const WideDesign *design, Expr *expr);

/* Whether the rewritten query's conditions pass no row in which it is NULL. */
extern bool wide_rejects_null(const WideDesign *design, Expr *expr);

/* The expression, with some value of its type in place of NULL.  The type is a key's. */
extern Expr *wide_with_placeholder(Expr *expr);

#endif /* WIDE_ADVISE_DESIGN_NULLS_H */
