/*
 * read.h
 *	  Reading the rows that a WHERE matches, in Cassandra's order.
 */
#ifndef WIDE_CQL_RUN_READ_H
#define WIDE_CQL_RUN_READ_H

#include "src/cql/run/keys.h"

/* Where a row is among those that a scan gives.  Any bytes are safe to start from. */
typedef struct CqlPlace
{
	int64 combination; /* of the WHERE's keys; through an index, where its field starts in key */
	LsmSlice key;	   /* sorts as the rows do, and starts with the partition's */
	uint32 partition_len;
	uint32 stored_len; /* so much of it is as the store has it */
} CqlPlace;

typedef enum CqlDemand
{
	CQL_WANT_MORE,
	CQL_WANT_NEXT_PARTITION, /* only a hint: more rows of this one may come */
	CQL_WANT_NO_MORE
} CqlDemand;

typedef struct CqlScan
{
	const CqlScope *scope; /* its fields are read */
	const CqlWhere *where; /* filled */
	bool reverse;
	bool placed;		  /* the handler looks at places */
	const CqlPlace *from; /* no row before this is wanted; or NULL */
	WideSpan within;	  /* a hint: of each partition, only these clustering keys are */

	/* The row, its place and the current memory context last until it returns. */
	CqlDemand (*handler)(void *arg, CqlRow row, const CqlPlace *place);
	void *arg;
} CqlScan;

/*
 * Reads under a new snapshot, or asks the table's own source.  A partition with
 * statics but no rows is one row, unless a clustering or a regular column is restricted.
 */
extern void cql_read(const CqlScan *scan);

/* The first row under a key or its prefix, or NULL. */
extern CqlRow cql_read_first(const CqlScope *scope, const CqlValue **key, int nbound);

extern CqlRow cql_copy_row(const CqlScope *scope, CqlRow row);

#endif /* WIDE_CQL_RUN_READ_H */
