/*
 * query.h
 *	  A SELECT that has been checked against its table.
 */
#ifndef WIDE_CQL_BIND_QUERY_H
#define WIDE_CQL_BIND_QUERY_H

#include "src/cql/bind/where.h"

typedef struct CqlOutput
{
	const CqlExpr *expr;
	const char *key; /* as JSON, with what comes before and after it */
	int key_length;
} CqlOutput;

typedef struct CqlQuery
{
	CqlScope scope;
	CqlWhere *where;
	int noutputs;
	CqlOutput *outputs;
	bool reverse;
	bool distinct;

	/* Rows that agree in the first ngrouped columns of the key make one. */
	bool grouping;
	int ngrouped;

	int64 partition_limit; /* PG_INT64_MAX for none */
	int64 limit;

	/* The clustering columns by which the rows of several partitions are merged. */
	List *merge_by;
} CqlQuery;

extern CqlQuery *cql_bind_query(CqlScript *script, const CqlStatement *statement);

#endif /* WIDE_CQL_BIND_QUERY_H */
