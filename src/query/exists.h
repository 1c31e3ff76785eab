/*
 * exists.h
 *	  Turning IN (subquery) into EXISTS, where its equality shows among the others.
 */
#ifndef WIDE_QUERY_EXISTS_H
#define WIDE_QUERY_EXISTS_H

#include "nodes/parsenodes.h"

/* Changes those of the query's own expressions for which the two mean the same. */
extern void wide_in_to_exists(Query *query);

#endif /* WIDE_QUERY_EXISTS_H */
