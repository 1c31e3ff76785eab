/*
 * access.h
 *	  The ways to reach a table's rows: by which key, with which clauses.
 */
#ifndef WIDE_FDW_PLAN_ACCESS_H
#define WIDE_FDW_PLAN_ACCESS_H

#include "src/catalog/table.h"
#include "src/fdw/plan/condition.h"
#include "src/host/store.h"

/* What a scan can read: the table itself, or one of its views. */
typedef struct WideSource
{
	WideKeyExprs key;
	WideEstimate size;

	Oid view;		 /* or InvalidOid */
	List *predicate; /* what a query must imply for the view to hold all its rows */
	bool covering;	 /* has every column that the query reads */

	/* In a view with a row for each element: what gives them, and their column of the key. */
	Expr *set;
	int element;
} WideSource;

/* The lists are of RestrictInfos. */
typedef struct WideAccess
{
	const WideSource *source;
	WideCondition *condition; /* an AND: on the key if keyed, or else on the token */
	bool keyed;
	Expr *ctids; /* in place of the condition, or NULL */
	bool ctid_array;
	Bitmapset *bound; /* key columns that the clauses limit to lists, keyed or not */

	List *partition_clauses; /* pushed down, and on the partition key or the token */
	List *clustering_clauses;
	List *filters; /* checked on every row; a clause may be pushed down in part, too */
} WideAccess;

/* RelOptInfo.fdw_private of a wide table. */
typedef struct WideRelInfo
{
	const WideTable *table;
	bool analyzed;
	bool reads_ctid;
	Bitmapset *columns; /* attnums that the rest of the plan reads */
	WideSource *base;
	List *views;		/* WideSources, once they have been looked for */
	WideAccess *access; /* the best one that needs no other relation */
} WideRelInfo;

/* For a table or one of its views.  The caller fills in the expressions of the key. */
extern WideSource *wide_make_source(PlannerInfo *root, RelOptInfo *rel, const WideTable *keyed);

extern WideAccess *wide_access(const WideSource *source, List *clauses);

/* The equalities of the first key columns with other relations, which joininfo leaves out. */
extern List *wide_implied_clauses(const WideKeyExprs *key, int ncolumns);

/* The join clauses that a parameterized scan could push down. */
extern List *wide_join_clauses(const WideKeyExprs *key);

/* The sets of other relations that, given to a scan, bind its partition key. */
extern List *wide_parameterizations(const WideAccess *unparameterized);

/* Adds the attnums that an expression reads; a whole row is all of them. */
extern Bitmapset *wide_add_columns(Bitmapset *columns, RelOptInfo *rel, Node *expr);

#endif /* WIDE_FDW_PLAN_ACCESS_H */
