/*
 * grouping.h
 *	  Designs whose copy holds groups, with their aggregates.
 */
#ifndef WIDE_ADVISE_DESIGN_GROUPING_H
#define WIDE_ADVISE_DESIGN_GROUPING_H

#include "src/advise/design/design.h"

/* Sets the design's grain and groups, unless the query cannot be answered from groups. */
extern void wide_choose_groups(WideDesign *design);

/* Appends to the clustering key what it takes to tell the groups apart. */
extern void wide_key_groups(WideDesign *design);

/* Sets the design's ranking, if the query takes the first groups in the order of an aggregate. */
extern void wide_choose_ranking(WideDesign *design);

/* The columns that a query selects on the strength of a primary key in its GROUP BY. */
extern List *wide_dependent_columns(Query *query);

/* Those of a type such as json cannot be added to GROUP BY, so this makes aggregates of them. */
extern void wide_aggregate_ungroupable(Query *query);

/* Makes a column of the copy of an aggregate, and returns a reference to it. */
typedef Expr *(*WideStoreAggregate)(void *arg, Aggref *aggregate);

/* An expression over finer groups that has the aggregate's value. */
extern Expr *wide_roll_up(const Aggref *aggregate, WideStoreAggregate store, void *arg);

#endif /* WIDE_ADVISE_DESIGN_GROUPING_H */
