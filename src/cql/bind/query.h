/*
 * query.h
 *	  A SELECT that has been checked against its table.
 */
#ifndef WIDE_CQL_BIND_QUERY_H
#define WIDE_CQL_BIND_QUERY_H

#include "src/cql/bind/where.h"
#include "src/cql/types/sink.h"

typedef struct CqlQuery
{
	CqlScope scope;
	CqlWhere *where;
	int noutputs;
	const CqlExpr **outputs;
	CqlResultColumn *columns;
	bool reverse;
	bool distinct;

	/* Rows that agree in the first ngrouped columns of the key make one. */
	bool grouping;
	int ngrouped;

	const CqlExpr *partition_limit; /* or NULL */
	const CqlExpr *limit;

	/* The rows of several partitions are merged by the clustering columns before this; or 0. */
	int merge_end;
} CqlQuery;

/* The name of the one column of a SELECT JSON.  An alias may spell it, but is not this pointer. */
extern const char *const cql_json_column;

extern const CqlQuery *cql_bind_query(const CqlTable *table, CqlMarker *markers,
									  const CqlStatement *statement);

#endif /* WIDE_CQL_BIND_QUERY_H */
