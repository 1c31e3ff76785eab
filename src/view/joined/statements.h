/*
 * statements.h
 *	  The prepared statements that keep one denormalized copy in step.
 */
#ifndef WIDE_VIEW_JOINED_STATEMENTS_H
#define WIDE_VIEW_JOINED_STATEMENTS_H

#include "fmgr.h"

#include "src/query/join.h"
#include "src/query/query.h"

/* An edge of the join's tree, taken one way.  Both plans take the ctids of rows of "from". */
typedef struct WideCrossing
{
	int from;
	int to;
	int child;		   /* which of the two is the other's child; it names the edge */
	SPIPlanPtr values; /* the rows' side of each equality */
	SPIPlanPtr rows;   /* the ctids of the rows of "to" that they match */

	/* By equality.  Values that match hash alike, from either side. */
	FmgrInfo *hashes;
	Oid *collations;
} WideCrossing;

/*
 * The plans give rows of the query, followed by the ctid of each of the join's
 * tables.  Both take an array of ctids.
 */
typedef struct WideTableStatements
{
	Bitmapset *columns;	   /* as wide_join_columns() gives them */
	SPIPlanPtr containing; /* the rows that have one of these rows of the table */
	SPIPlanPtr lacking;	   /* those with one of these rows of its parent, and none of it */
} WideTableStatements;

typedef struct WideCopyStatements
{
	Oid copy;
	Oid owner;
	int ncolumns;
	WideJoin *join;
	WideTableStatements *tables;
	List *crossings;
	SPIPlanPtr wanted; /* all rows of the query, in the form above */
} WideCopyStatements;

/*
 * The statements of the copy that a source view defines, with the join's tree under
 * that root.  It is good until the next call.
 */
extern const WideCopyStatements *wide_copy_statements(Oid source, int root);

/* The join that a copy's source view defines.  One that cannot be followed is 0A000. */
extern WideJoin *wide_followed_join(Oid source);

/* Whether a table is the one by which its group hangs from the rest of the join. */
static inline bool
wide_heads_group(const WideJoin *join, int table)
{
	int parent = join->tables[table].parent;

	return parent >= 0 && join->tables[parent].group != join->tables[table].group;
}

#endif /* WIDE_VIEW_JOINED_STATEMENTS_H */
