/*
 * ctids.h
 *	  Sets of row versions of one table, which may be partitioned.
 */
#ifndef WIDE_VIEW_ROWS_CTIDS_H
#define WIDE_VIEW_ROWS_CTIDS_H

#include "storage/itemptr.h"

typedef struct WideCtid
{
	Oid relid; /* of the table, or of the partition */
	ItemPointerData place;
} WideCtid;

typedef struct WideCtids
{
	WideCtid *items;
	int count;
	int capacity;
	bool sorted; /* and without repeats */
} WideCtids;

/* The set grows in the memory context that it was made in. */
extern WideCtids *wide_ctids_create(void);
extern void wide_ctids_add(WideCtids *set, WideCtid ctid);
extern bool wide_ctids_contain(WideCtids *set, WideCtid ctid);

/* Sorts the set, and says how many items from the given one on are of one relation. */
extern int wide_ctids_span(WideCtids *set, int first);

#endif /* WIDE_VIEW_ROWS_CTIDS_H */
