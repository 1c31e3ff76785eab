/*
 * through_view.h
 *	  Giving a table's rows from those of the view that its scan reads.  See plan/route.h.
 */
#ifndef WIDE_FDW_RUN_THROUGH_VIEW_H
#define WIDE_FDW_RUN_THROUGH_VIEW_H

#include "nodes/execnodes.h"

#include "src/row/reader.h"

typedef struct WideRoute
{
	Relation table;
	Relation view;
	AttrNumber *column_of; /* by the table's attnum - 1: its copy in the view, or 0 */

	Bitmapset *copied;	/* attnums of the table to take from the view's rows */
	WideReader *lookup; /* reads the table's own row, where the view's is not enough */
	TupleTableSlot *copy;
	TupleTableSlot *row;
	StringInfoData key;
} WideRoute;

/* NULL if the view is gone, or the statement's snapshot is older than it. */
extern WideRoute *wide_route_begin(Relation table, Oid view, EState *estate);
extern void wide_route_end(WideRoute *route);

/*
 * Prepares to give some columns of the table, and with records the rows' own
 * records too.  Returns the columns of the view to read for that.
 */
extern Bitmapset *wide_route_project(WideRoute *route, const Bitmapset *columns, bool records,
									 Snapshot snapshot);

/* The table's row for a row of the view, or NULL if it has none. */
extern TupleTableSlot *wide_route_row(WideRoute *route, TupleTableSlot *view_row);

#endif /* WIDE_FDW_RUN_THROUGH_VIEW_H */
