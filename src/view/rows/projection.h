/*
 * projection.h
 *	  Expressions over the rows of one table, and over those that they name, evaluated with no plan.
 */
#ifndef WIDE_VIEW_ROWS_PROJECTION_H
#define WIDE_VIEW_ROWS_PROJECTION_H

#include "executor/executor.h"

#include "src/query/join.h"
#include "src/query/query.h"
#include "src/view/rows/ctids.h"

typedef struct WideProjection WideProjection;

/* The expressions and the conditions read only a table of a join, and those of the WideLookups. */
extern WideProjection *wide_projection(const WideJoinTable *table, List *lookups, List *expressions,
									   List *conditions);

/* A snapshot, and the projections that are open.  Most are needed again, under the next snapshot.
 */
typedef struct WideFinder
{
	Snapshot snapshot;
	List *open;
} WideFinder;

/* Gives the rows that come of the versions in the set. */
extern void wide_projection_run_on(const WideProjection *projection, WideCtids *set,
								   WideFinder *finder, WideRowCallback callback, void *arg);
extern void wide_finder_end(WideFinder *finder);

/* A projection at work on the table, or on one of its partitions. */
typedef struct WideProjecting
{
	const WideProjection *projection;
	struct WideSource *sources; /* the table, and then that of each lookup */
	ExprContext *context;		/* its memory lasts for one row of the table */
	ExprState **values;			/* NULL for one that is just a field, or a constant */
	ExprState *filter;
	TupleTableSlot *input;
	TupleTableSlot *output;
} WideProjecting;

/* The rows will come in the slot, which is then the projection's.  Only lookups need a snapshot. */
extern WideProjecting wide_projecting_begin(const WideProjection *projection, Relation rel,
											TupleTableSlot *slot, Snapshot snapshot);
extern void wide_projecting_end(WideProjecting *projecting);

/* Hands on what comes of the row that is in the slot. */
extern void wide_projecting_row(WideProjecting *projecting, WideRowCallback callback, void *arg);

#endif /* WIDE_VIEW_ROWS_PROJECTION_H */
