/*
 * custom_index.h
 *	  The class and the options of a new SAI or SASI index.
 */
#ifndef WIDE_CQL_SCHEMA_CUSTOM_INDEX_H
#define WIDE_CQL_SCHEMA_CUSTOM_INDEX_H

#include "src/cql/bind/index.h"

/* Completes an index that has its column and its kind.  Refuses what Cassandra would. */
extern void cql_read_index_class(CqlIndex *index, const CqlDefinition *definition);

#endif /* WIDE_CQL_SCHEMA_CUSTOM_INDEX_H */
