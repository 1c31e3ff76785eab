/*
 * route.h
 *	  Answering a query on a table from one of its views.
 */
#ifndef WIDE_FDW_PLAN_ROUTE_H
#define WIDE_FDW_PLAN_ROUTE_H

#include "src/fdw/plan/access.h"

/* Whether a view has a copy of each of these columns of its table. */
extern bool wide_view_covers(const WideTable *table, const AttrNumber *column_of,
							 const Bitmapset *columns);

/* A WideSource for each view that the statement's snapshot may read. */
extern List *wide_view_sources(PlannerInfo *root, RelOptInfo *rel, Relation table);

/* Whether a source has every row that passes the clauses, and gives each once. */
extern bool wide_source_has_all(const WideSource *source, List *clauses);

/*
 * For a refused query: how to be served by a view that has the right key, as the
 * first half of a hint.  NULL if there is no such view.
 */
extern char *wide_advise_on_views(PlannerInfo *root, RelOptInfo *rel, Oid relid);

#endif /* WIDE_FDW_PLAN_ROUTE_H */
