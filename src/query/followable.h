/*
 * followable.h
 *	  Which queries an immediate copy can follow.
 */
#ifndef WIDE_QUERY_FOLLOWABLE_H
#define WIDE_QUERY_FOLLOWABLE_H

#include "src/query/join.h"

/* Why triggers cannot keep a copy of the query right, as a sentence; or NULL. */
extern const char *wide_join_obstacle(WideJoin *join);

/* The same of one table, whatever the query.  It may be asked of any relation. */
extern const char *wide_table_obstacle(Oid relid);

/* The columns of a table that the query reads, offset as pull_varattnos() does. */
extern Bitmapset *wide_join_columns(const WideJoin *join, Oid relid);

#endif /* WIDE_QUERY_FOLLOWABLE_H */
