/*
 * indexes.h
 *	  The btree that would serve a query's reading of one table, and whether it exists.
 */
#ifndef WIDE_ADVISE_JUDGE_INDEXES_H
#define WIDE_ADVISE_JUDGE_INDEXES_H

#include "src/advise/design/design.h"

typedef struct WideIndexColumn
{
	Expr *expr;
	bool descending;
	bool nulls_first;
} WideIndexColumn;

/* Expressions are the query's. */
typedef struct WideIndexNeed
{
	Oid relid;
	Index rti;
	List *equal;	  /* expressions whose values are known when the table is read */
	List *then;		  /* WideIndexColumns that come after those */
	bool ordered;	  /* whether these give the query's order */
	bool ranged;	  /* whether the query has a range on the first of them */
	bool stops;		  /* whether a read in that order ends early */
	List *conditions; /* on this table alone, which a partial index may take for granted */
} WideIndexNeed;

typedef enum WideIndexFit
{
	WIDE_INDEX_USELESS,
	WIDE_INDEX_NARROWS, /* it starts with one of the equalities */
	WIDE_INDEX_FILTERS, /* with all of them */
	WIDE_INDEX_SERVES	/* and goes on as the query needs */
} WideIndexFit;

/* What the query asks of a table of its join, if it is read first of those not read by a unique
 * key. */
extern WideIndexNeed wide_index_need(const WideDesign *design, int table);

/* What it takes to find the rows of a table that join to one of another; or those that a subquery
 * reads. */
extern WideIndexNeed wide_lookup_need(const WideJoin *join, int table, int from);
extern WideIndexNeed wide_subquery_need(const WideJoin *join, int table);

/* The best of the table's indexes.  That of a partitioned table is its worst partition's. */
extern WideIndexFit wide_index_fit(const WideIndexNeed *need, Oid *index);

/* CREATE INDEX, with its semicolon. */
extern char *wide_index_statement(const WideIndexNeed *need);

/* Whether it had rows when it was last vacuumed or analyzed. */
extern bool wide_was_analyzed(Oid relid);

/* Whether the table is so small that the planner reads it whole, whatever its indexes. */
extern bool wide_is_tiny(Oid relid);

#endif /* WIDE_ADVISE_JUDGE_INDEXES_H */
