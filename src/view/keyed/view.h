/*
 * view.h
 *	  The views of a wide table, as the catalogs define them.
 *
 * A view is a wide table whose option "source" names an ordinary view in the
 * same schema and of the same owner, with the same columns in the same order.
 * The source is the definition, so PostgreSQL itself tracks what it depends on,
 * follows renames, and carries it through dumps and upgrades.
 *
 * A view belongs to the table that its source reads only while the two have one
 * owner.  That is what keeps a role from attaching a view to another's table.
 */
#ifndef WIDE_VIEW_KEYED_VIEW_H
#define WIDE_VIEW_KEYED_VIEW_H

#include "datatype/timestamp.h"
#include "nodes/pg_list.h"
#include "nodes/primnodes.h"
#include "utils/rel.h"
#include "utils/snapshot.h"

/*
 * A concurrent build passes through these in turn; any other view is born ready.  To a
 * denormalized view the two in the middle mean what src/view/joined/build.c says.
 */
typedef enum WideViewState
{
	WIDE_VIEW_FILLING,	   /* writers of the base ignore it */
	WIDE_VIEW_CATCHING_UP, /* they keep it in step, but it may lack older changes */
	WIDE_VIEW_CHECKING,	   /* a unique one: they add no duplicate, but it may have some */
	WIDE_VIEW_READY
} WideViewState;

/* What a wide table's options say of it as a view. */
typedef struct WideViewOptions
{
	const char *source; /* NULL if the table is not a view */
	bool manual;
	bool denormalized;	/* the source is any query, and triggers follow it */
	bool all_columns;	/* it gains the columns that its base gains */
	int unique_columns; /* how many of its key's, from the first, are unique; or 0 */
	WideViewState state;
	TimestampTz refreshed; /* when it was last built or refreshed, or DT_NOBEGIN */
} WideViewOptions;

/*
 * A view of one wide table.  Expressions are over the base, as varno 1, and are
 * simplified as an index's are.  Copy them before changing them.
 */
typedef struct WideView
{
	Oid relid;
	Oid base_relid;
	Oid owner;
	bool manual;
	WideViewState state;
	TimestampTz refreshed;

	int natts;
	Expr **exprs; /* by the view's attnum - 1; a plain Var outside the key */
	int base_natts;
	AttrNumber *column_of; /* by the base's attnum - 1: its copy in the view, or 0 */

	int npartition;
	int nunique;  /* so many of the keys must be kept unique; 0 if none, or if all */
	List *keys;	  /* expressions: the partition key, then the clustering key */
	List *filter; /* implicitly ANDed */

	/*
	 * The view holds exactly the rows for which all of these are true: the
	 * filter, and IS NOT NULL for each key expression that can be null.  But
	 * where a key expression returns a set, such a row is there once for each
	 * distinct element that is not null, and so perhaps not at all.
	 */
	List *predicate;
} WideView;

/*
 * The views of an open wide table, manual and half-built ones too, in OID order.
 * The list is good until the end of the transaction.  The views are not locked,
 * and one may be dropped at any time: open it with try_table_open().
 */
extern List *wide_views(Relation base);

typedef struct WideSummaryView
{
	Oid relid;
	Oid source;
} WideSummaryView;

/* The same of its summaries: the immediate denormalized views that group its rows. */
extern List *wide_summaries(Relation base);

/*
 * Whether a snapshot finds in the view all that it would in the base: the view
 * is immediate, and the snapshot sees the end of its build.  A plan that reads
 * a view in place of its base must depend on both.
 */
extern bool wide_view_is_routable(const WideView *view, Snapshot snapshot);

/* Whether an open wide table is no view, or one that is built.  As quick as wide_views(). */
extern bool wide_view_is_ready(Relation rel);

/* Any relation may be asked about. */
extern WideViewOptions wide_view_options(Oid relid);

/* A view's source and the view of a source, or InvalidOid. */
extern Oid wide_view_source(Oid relid);
extern Oid wide_source_view(Oid source_relid);

/*
 * What every read must pass beside the table's own privileges.  A feed or an index takes
 * rights on its base (42501).  A view must be built (55000), and for this snapshot (40001).
 */
extern void wide_check_readable(Relation rel, Oid role, Snapshot snapshot);

#endif /* WIDE_VIEW_KEYED_VIEW_H */
