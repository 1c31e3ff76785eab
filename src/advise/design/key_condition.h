/*
 * key_condition.h
 *	  Recognizing the conditions that a key could serve.
 */
#ifndef WIDE_ADVISE_DESIGN_KEY_CONDITION_H
#define WIDE_ADVISE_DESIGN_KEY_CONDITION_H

#include "nodes/primnodes.h"

/* A condition that compares an expression over the tables with something that is not. */
typedef struct WideComparison
{
	Expr *subject; /* NULL if the condition is no such thing */
	Expr *value;   /* one value, or an array; NULL if there are several in another form */
	bool equality;
} WideComparison;

extern WideComparison wide_comparison(Node *condition);

/* The equalities that a condition implies.  An OR, as a tuple IN is, has those of all its arms. */
extern List *wide_implied_equalities(Node *condition);

/* Whether one of the comparisons has this subject. */
extern bool wide_compares(List *comparisons, Expr *subject);

/* Whether the copy could compute the expression for each of its rows. */
extern bool wide_is_subject(Node *expr);

/* An operator's strategy in the default ordering of an expression's type, or 0. */
extern int wide_strategy_of(Oid opno, Expr *subject);

/* What some conditions equate with a single value. */
extern List *wide_fixed_subjects(List *conditions);

/* The immutable expressions that some conditions bound from above or below. */
extern List *wide_range_subjects(List *conditions);

/* The array in 'cats' = ANY (tags) or tags @> $1; or NULL. */
extern Node *wide_searched_array(Node *condition);

#endif /* WIDE_ADVISE_DESIGN_KEY_CONDITION_H */
