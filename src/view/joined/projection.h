/*
 * projection.h
 *	  Expressions over the rows of one table, evaluated with no plan.
 */
#ifndef WIDE_VIEW_JOINED_PROJECTION_H
#define WIDE_VIEW_JOINED_PROJECTION_H

#include "executor/executor.h"

#include "src/query/join.h"
#include "src/query/query.h"
#include "src/view/joined/ctids.h"

typedef struct WideProjection
{
	Oid relid;
	int rti;
	List *targets;
	List *filter; /* implicitly ANDed */
	TupleDesc result;
} WideProjection;

/* The expressions and the filter, which may be NULL, read only that table of a join. */
extern WideProjection *wide_projection(const WideJoinTable *table, List *expressions, Node *filter);

/* Gives a row for each version in the set that the snapshot sees and the filter passes. */
extern void wide_projection_run_on(const WideProjection *projection, WideCtids *set,
								   Snapshot snapshot, WideRowCallback callback, void *arg);

/* A projection at work on the table, or on one of its partitions. */
typedef struct WideProjecting
{
	ExprContext *context;
	ExprState *filter;
	ProjectionInfo *targets;
} WideProjecting;

/* The rows will come in the slot, which is then the projection's to drop. */
extern WideProjecting wide_projecting_begin(const WideProjection *projection, Relation rel,
											TupleTableSlot *slot);
extern void wide_projecting_end(WideProjecting *projecting);

/* Hands on the row that is in the slot, if the filter passes it. */
extern void wide_projecting_row(WideProjecting *projecting, WideRowCallback callback, void *arg);

#endif /* WIDE_VIEW_JOINED_PROJECTION_H */
