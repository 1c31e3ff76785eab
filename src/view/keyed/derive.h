/*
 * derive.h
 *	  The records that a view should hold, worked out from its source.
 */
#ifndef WIDE_VIEW_KEYED_DERIVE_H
#define WIDE_VIEW_KEYED_DERIVE_H

#include "src/row/row.h"
#include "src/view/keyed/view.h"

/* The record is good only during the call. */
typedef void (*WideRecordSink)(void *arg, const LsmRecord *record);

/*
 * For a view of one wide table, whose base the caller has locked.  The records
 * come in no order.  Returns the columns whose cells have the base's write times.
 */
extern Bitmapset *wide_derive_from_base(Relation rel, Snapshot snapshot, WideRecordSink sink,
										void *arg);

/* For a denormalized view.  Two records may have one key. */
extern void wide_derive_from_query(Relation rel, Snapshot snapshot, WideRecordSink sink, void *arg);

/* Turns rows that start with a denormalized view's columns into its records. */
typedef struct WideRowSink
{
	Relation rel;
	const WideTable *table;
	WideRecordSink sink;
	void *arg;
} WideRowSink;

extern WideRowSink wide_row_sink(Relation rel, WideRecordSink sink, void *arg);

/* A WideRowCallback.  A row with a NULL in its key is left out. */
extern void wide_derive_from_row(void *row_sink, TupleTableSlot *slot);

/* Like wide_view_source() and wide_view_base(), but the lack of one is 55000. */
extern Oid wide_require_source(Oid relid);
extern Oid wide_require_base(Oid relid);

#endif /* WIDE_VIEW_KEYED_DERIVE_H */
