/*
 * from.h
 *	  Editing the FROM clause of a query, so that it can still be printed.
 */
#ifndef WIDE_QUERY_FROM_H
#define WIDE_QUERY_FROM_H

#include "nodes/parsenodes.h"

/*
 * Between these two no column refers to a join, and an item of FROM may be
 * replaced by a whole FromExpr.  The result is fit to print, but not to plan.
 */
extern void wide_from_open(Query *query);
extern void wide_from_close(Query *query);

/* Leaves an entry that nothing refers to any more in its place, as one with no columns. */
extern void wide_from_blank(RangeTblEntry *entry);

/* Joins a call that returns a set of scalars, laterally, and returns its column, "element". */
extern Expr *wide_from_add_call(Query *query, Node *call, const char *alias);

/* The range table indexes of the items that an outer join can make NULL. */
extern Bitmapset *wide_from_nullable(Node *item);

#endif /* WIDE_QUERY_FROM_H */
