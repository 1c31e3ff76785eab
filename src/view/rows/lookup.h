/*
 * lookup.h
 *	  Reaching the tables of a join from one of them, by unique indexes alone.
 */
#ifndef WIDE_VIEW_ROWS_LOOKUP_H
#define WIDE_VIEW_ROWS_LOOKUP_H

#include "access/skey.h"

#include "src/query/join.h"

/* How to find a table's row from the rows that were found before it. */
typedef struct WideLookup
{
	const WideJoinTable *table;
	Oid index;
	ScanKey keys;	  /* with no arguments yet */
	List *arguments;  /* an expression for each key */
	List *conditions; /* those of the join that the keys stand for */
} WideLookup;

/* A WideLookup for each of the other tables, in the order to make them in; or NIL. */
extern List *wide_find_lookups(const WideJoin *join, int origin);

#endif /* WIDE_VIEW_ROWS_LOOKUP_H */
