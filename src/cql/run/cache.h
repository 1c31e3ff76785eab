/*
 * cache.h
 *	  The plans that a backend keeps, by the text of their scripts.
 *
 * A plan leaves the cache while it runs, so that neither a trigger that runs CQL
 * nor an error can free it under its user, or leak it.
 */
#ifndef WIDE_CQL_RUN_CACHE_H
#define WIDE_CQL_RUN_CACHE_H

#include "src/cql/run/plan.h"

/* NULL if there is none.  The plan's memory context becomes a child of the current one. */
extern CqlPlan *cql_take_plan(const char *text, size_t length);

/* Takes over the plan's memory context, and may drop the plan longest unused. */
extern void cql_keep_plan(const char *text, size_t length, CqlPlan *plan);

#endif /* WIDE_CQL_RUN_CACHE_H */
