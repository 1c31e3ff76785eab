/*
 * select.h
 *	  Running a SELECT, whole or a page at a time.
 */
#ifndef WIDE_CQL_RUN_SELECT_H
#define WIDE_CQL_RUN_SELECT_H

#include "lsm.h"
#include "src/cql/bind/query.h"

/*
 * Each page is read under a snapshot of its own, and nothing is kept between
 * two.  A position is about as long as a key.  It may come from a client: one
 * that is malformed is 22023, and none shows a row that the statement would not.
 */
typedef struct CqlPage
{
	int size;	   /* in rows; 0 for all of them */
	LsmSlice from; /* the next of the page before, with the same values; or empty */
	LsmSlice next; /* set, in the current memory context; empty after the last page */
} CqlPage;

extern void cql_select(const CqlQuery *query, const CqlValue *const *values, CqlPage *page,
					   CqlSink *sink);

#endif /* WIDE_CQL_RUN_SELECT_H */
