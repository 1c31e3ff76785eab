/*
 * restriction.h
 *	  What limits who sees a query's rows, and would not limit a copy of them.
 */
#ifndef WIDE_QUERY_RESTRICTION_H
#define WIDE_QUERY_RESTRICTION_H

#include "nodes/parsenodes.h"

/*
 * A sentence for each row security, security barrier and grant of some columns
 * that the query meets, through views too.  NULL if it meets none.
 */
extern char *wide_query_restrictions(Query *query);

#endif /* WIDE_QUERY_RESTRICTION_H */
