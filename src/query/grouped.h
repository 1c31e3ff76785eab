/*
 * grouped.h
 *	  A grouped query in two halves: the rows that it groups, and what it makes of a group.
 */
#ifndef WIDE_QUERY_GROUPED_H
#define WIDE_QUERY_GROUPED_H

#include "nodes/parsenodes.h"

/* Each aggregate keeps a few cells in its group's record, as does each value. */
#define WIDE_MAX_AGGREGATES 64
#define WIDE_MAX_GROUP_VALUES 128

typedef enum WideFoldKind
{
	WIDE_FOLD_OTHER,
	WIDE_FOLD_COUNT,
	WIDE_FOLD_SUM,
	WIDE_FOLD_AVG,
	WIDE_FOLD_EXTREME /* the first value in some order: min, max, bool_and or bool_or */
} WideFoldKind;

typedef struct WideGrouped
{
	const char *obstacle; /* why groups cannot be kept by their changes, as a sentence; or NULL */

	/*
	 * The query before it groups.  Its columns are the values, and then an input
	 * for each aggregate, which is NULL where the aggregate passes over the row.
	 */
	Query *rows;

	/* Values are the same in all rows of a group.  The first ones tell groups apart. */
	int nvalues;
	List *equalities; /* the operators of those */
	List *aggregates; /* of Aggref */

	/* Over a row, as varno 1, of the values and then the aggregates' results. */
	List *columns;
	Expr *having; /* or NULL */
} WideGrouped;

/* NULL if the query has no GROUP BY, aggregate or DISTINCT. */
extern WideGrouped *wide_grouped(Query *query);

/* For an extreme, *order is the operator by which it comes first. */
extern WideFoldKind wide_fold_kind(const Aggref *aggregate, Oid *order);

/* Whether a column of the grouping reads the result of an aggregate. */
extern bool wide_reads_aggregate(const WideGrouped *grouping, Expr *column);

#endif /* WIDE_QUERY_GROUPED_H */
