/*
 * expand.h
 *	  Bringing a query into the one form that the rest of this folder understands.
 */
#ifndef WIDE_QUERY_EXPAND_H
#define WIDE_QUERY_EXPAND_H

#include "nodes/parsenodes.h"

/*
 * A query with the same result in which, as far as can be done,
 *
 * - views, WITH queries and subqueries in FROM have given way to their tables;
 * - a function that returns a set is in FROM, and not in the select list;
 * - IN (subquery) is EXISTS.
 *
 * One that has none of these is returned as it is.  The argument is not changed.
 */
extern Query *wide_expand_query(Query *query);

#endif /* WIDE_QUERY_EXPAND_H */
