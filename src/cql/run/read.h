/*
 * read.h
 *	  Reading the rows that a WHERE matches, in Cassandra's order.
 */
#ifndef WIDE_CQL_RUN_READ_H
#define WIDE_CQL_RUN_READ_H

#include "src/cql/bind/where.h"

typedef enum CqlDemand
{
	CQL_WANT_MORE,
	CQL_WANT_NEXT_PARTITION, /* only a hint: a scan still gives the rest of this one */
	CQL_WANT_NO_MORE
} CqlDemand;

/* The row, and the current memory context, last until it returns.  It may not run SQL. */
typedef CqlDemand (*CqlRowHandler)(void *arg, CqlRow row);

/*
 * Reads the scope's fields, under a new snapshot.  A partition with statics but
 * no rows is one row, unless a clustering or a regular column is restricted.
 */
extern void cql_read(CqlScope *scope, const CqlWhere *where, bool reverse, CqlRowHandler handler,
					 void *arg);

/* The first row under a key or its prefix, or NULL. */
extern CqlRow cql_read_first(CqlScope *scope, const CqlValue **key, int nbound);

extern CqlRow cql_copy_row(const CqlScope *scope, CqlRow row);

#endif /* WIDE_CQL_RUN_READ_H */
