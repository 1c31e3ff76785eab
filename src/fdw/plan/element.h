/*
 * element.h
 *	  Recognizing the clauses that ask for the rows with some element.
 *
 * A view that is keyed by unnest(tags) has a row once for each of its tags.  It
 * can stand in for its table only under one value of that column.
 */
#ifndef WIDE_FDW_PLAN_ELEMENT_H
#define WIDE_FDW_PLAN_ELEMENT_H

#include "src/fdw/plan/condition.h"

/*
 * What stands among a key's expressions for a set-returning one.  That may be
 * in the query's ORDER BY too, where it means something else.
 */
extern Expr *wide_element_placeholder(Expr *set);

/*
 * One element that a set must have for a row to pass a clause, as a condition on
 * the key column that holds the elements.  NULL if the clause names none.
 */
extern WideCondition *wide_element_condition(const WideKeyExprs *key, int index, Expr *set,
											 Expr *clause);

/* A set-returning call over a table's row of which a clause names an element, or NULL. */
extern Expr *wide_set_asked_by(PlannerInfo *root, RelOptInfo *rel, Expr *clause);

#endif /* WIDE_FDW_PLAN_ELEMENT_H */
