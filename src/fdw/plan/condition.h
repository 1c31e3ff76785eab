/*
 * condition.h
 *	  Recognizing the clauses of a query that say something about a key.
 */
#ifndef WIDE_FDW_PLAN_CONDITION_H
#define WIDE_FDW_PLAN_CONDITION_H

#include "nodes/pathnodes.h"

#include "src/range/spec.h"
#include "src/types/key.h"

/* The key of a table, or of one of its views, as expressions over the table. */
typedef struct WideKeyExprs
{
	PlannerInfo *root;
	RelOptInfo *rel;
	int npartition;
	int nkeys;
	const WideKeyColumn *columns;
	Expr **exprs;
} WideKeyExprs;

/* Every row that passes a clause passes its condition.  The sets are of key indexes. */
typedef struct WideCondition
{
	WideTerm term;
	Expr *value;
	List *children;

	bool exact;			/* and every row that passes the condition passes the clause */
	Bitmapset *touched; /* mentioned at all */
	Bitmapset *bound;	/* limited to a list of values, whichever alternative holds */
	Bitmapset *single;	/* limited to one */
	double alternatives;
} WideCondition;

/* NULL if the clause says nothing of use about the key's columns, or its token. */
extern WideCondition *wide_key_condition(const WideKeyExprs *key, Expr *clause);
extern WideCondition *wide_token_condition(const WideKeyExprs *key, Expr *clause);

/* Starts an AND, and adds to it unless that would make too many alternatives. */
extern WideCondition *wide_conjunction(void);
extern bool wide_conjoin(const WideKeyExprs *key, WideCondition *all, WideCondition *condition);

/* How many of the key's columns, from the first, are in a set. */
extern int wide_leading_keys(const Bitmapset *keys);

/* The index of the key column that an expression is, or -1. */
extern int wide_key_index(const WideKeyExprs *key, Expr *expr);
extern bool wide_is_token(const WideKeyExprs *key, Expr *expr);

/* Whether a column's fields sort as its values do under a collation. */
extern bool wide_sorts_by_field(const WideKeyColumn *column, Oid collation);
extern Oid wide_key_family(const WideKeyColumn *column);

extern Expr *wide_strip_relabel(Expr *expr);

#endif /* WIDE_FDW_PLAN_CONDITION_H */
