/*
 * searches.h
 *	  Making a join of a search, in a subquery or an array, for the value that is asked for.
 */
#ifndef WIDE_ADVISE_DESIGN_SEARCHES_H
#define WIDE_ADVISE_DESIGN_SEARCHES_H

#include "src/advise/design/design.h"

/* Changes the asked query, and sets the design's join, functions and identity. */
extern void wide_join_searches(WideDesign *design);

/*
 * Adds the tables of an EXISTS to the query that it is a condition of, and returns
 * its WHERE in that query's terms.  NULL, and no change, if it is more than a join.
 */
extern Node *wide_pull_up(Query *query, const Query *subquery);

/* Whether an entry of FROM returns no row twice for one row of what it reads. */
extern bool wide_unnests_distinct(const RangeTblEntry *entry);

#endif /* WIDE_ADVISE_DESIGN_SEARCHES_H */
