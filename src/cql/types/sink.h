/*
 * sink.h
 *	  Where the rows of a statement go.
 */
#ifndef WIDE_CQL_TYPES_SINK_H
#define WIDE_CQL_TYPES_SINK_H

#include "src/cql/types/value.h"

typedef struct CqlResultColumn
{
	const char *name;
	const CqlType *type;
} CqlResultColumn;

/*
 * A statement that has a result calls begin once, and then row for each row.
 * The columns last until its end, and a row's values until the call returns.
 * Memory that begin allocates lasts as the columns do, and row's as the values.
 */
typedef struct CqlSink
{
	void (*begin)(struct CqlSink *sink, int ncolumns, const CqlResultColumn *columns);
	void (*row)(struct CqlSink *sink, const CqlValue **values);
} CqlSink;

#endif /* WIDE_CQL_TYPES_SINK_H */
