/*
 * statements.h
 *	  The prepared statements that keep one denormalized copy in step.
 */
#ifndef WIDE_VIEW_JOINED_STATEMENTS_H
#define WIDE_VIEW_JOINED_STATEMENTS_H

#include "fmgr.h"

#include "src/query/followable.h"
#include "src/view/rows/plan.h"
#include "src/view/rows/projection.h"
#include "src/view/totals/totals.h"

/* An edge of the join's tree, taken one way, from the ctids of rows of "from". */
typedef struct WideCrossing
{
	int from;
	int to;
	int child;				/* which of the two is the other's child; it names the edge */
	WideProjection *values; /* the rows' side of each equality */
	WidePlan *rows;			/* the ctid and the tableoid of the rows of "to" that they match */

	/* By equality.  Values that match hash alike, from either side. */
	FmgrInfo *hashes;
	Oid *collations;
} WideCrossing;

/*
 * The plans take ctids.  They give rows of the join, followed by the ctid and the
 * tableoid of each table that is not hidden.  Either may be NULL.
 */
typedef struct WideTableStatements
{
	Bitmapset *columns;		/* as wide_join_columns() gives them */
	int ctid_column;		/* from 0 */
	WidePlan *containing;	/* the rows that have one of these rows of the table */
	WideProjection *direct; /* the same, if they need no plan */
	WidePlan *anchored;		/* those with one of these rows of its parent, and none of it */
} WideTableStatements;

typedef struct WideCopyStatements
{
	Oid source;
	int root;
	Oid copy;
	Oid owner;
	WideViewState state;
	bool stale; /* the catalogs have changed since these were made */

	WideJoin *join;
	bool over_wide;
	bool runs_user_code;
	WideTableStatements *tables;
	List *crossings;
	WidePlan *wanted; /* all rows of the join */

	/* If the rows are grouped. */
	WideTotalsRules *totals;
	WidePlan *regroup; /* the rows with one of these values in each of some key columns */
	List *regroup_by;  /* the places of those in the copy's key */
} WideCopyStatements;

/* The shape of the query of a copy's source view. */
extern WideShape *wide_source_shape(Oid source);

/* Fills in the fields after stale, in the current memory context.  An obstacle is 0A000. */
extern void wide_prepare_statements(WideCopyStatements *statements, const WideShape *shape);

/* Gives the rows of the join that have one of these rows of a table. */
extern void wide_rows_containing(const WideCopyStatements *statements, int table, WideCtids *rows,
								 WideFinder *finder, WideRowCallback callback, void *arg);

/* Whether a table is the one by which its group hangs from the rest of the join. */
static inline bool
wide_heads_group(const WideJoin *join, int table)
{
	int parent = join->tables[table].parent;

	return parent >= 0 && join->tables[parent].group != join->tables[table].group;
}

#endif /* WIDE_VIEW_JOINED_STATEMENTS_H */
