/*
 * followable.h
 *	  Which queries an immediate copy can follow.
 */
#ifndef WIDE_QUERY_FOLLOWABLE_H
#define WIDE_QUERY_FOLLOWABLE_H

#include "src/query/grouped.h"
#include "src/query/join.h"

/* A query as its copy sees it: rows that come from a join, and perhaps fall into groups. */
typedef struct WideShape
{
	const char *obstacle;  /* why no copy can be kept right, as a sentence; or NULL */
	const char *remedy;	   /* how the query could avoid that, as a sentence; or NULL */
	WideJoin *join;		   /* of the expanded query, before any grouping; with all its tables */
	WideGrouped *grouping; /* or NULL */
	bool is_one_table;	   /* with no function in FROM, and no subquery */
	bool over_wide;		   /* that table is a wide one */
} WideShape;

/* The query is as analyzed.  Who owns the tables, and the copy's key, are not judged. */
extern WideShape *wide_query_shape(Query *query);

/* Why triggers would miss changes to a table or a partition, whatever its place; or NULL. */
extern const char *wide_storage_obstacle(Oid relid);

/* The same of a table that a query names.  It may be asked of any relation. */
extern const char *wide_table_obstacle(Oid relid);

/* The columns of a table that the query reads, offset as pull_varattnos() does. */
extern Bitmapset *wide_join_columns(const WideJoin *join, Oid relid);

#endif /* WIDE_QUERY_FOLLOWABLE_H */
