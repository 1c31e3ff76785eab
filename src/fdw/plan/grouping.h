/*
 * grouping.h
 *	  Recognizing a GROUP BY whose groups lie in stretches of the key's order.
 */
#ifndef WIDE_FDW_PLAN_GROUPING_H
#define WIDE_FDW_PLAN_GROUPING_H

#include "src/fdw/plan/access.h"

/* The rows of a stretch share the first columns of the key, and perhaps a bucket of the next. */
typedef struct WideGrouping
{
	List *exprs; /* of the GROUP BY, which are the same throughout a stretch; or NIL */
	int nkeys;
	Expr *bucket; /* one of them, or NULL */
	WideBucketKind bucket_kind;
	bool whole; /* no group has more than one stretch */
} WideGrouping;

/* False if the query groups by anything else. */
extern bool wide_find_grouping(const WideAccess *access, WideGrouping *grouping);

/* Whether an expression is one of the table's static columns. */
extern bool wide_is_static_column(const WideAccess *access, Expr *expr);

#endif /* WIDE_FDW_PLAN_GROUPING_H */
