/*
 * ctids.h
 *	  Sets of row versions of one table, and running a plan on them.
 */
#ifndef WIDE_VIEW_JOINED_CTIDS_H
#define WIDE_VIEW_JOINED_CTIDS_H

#include "storage/itemptr.h"

#include "src/query/query.h"

typedef struct WideCtids
{
	ItemPointerData *items;
	int count;
	int capacity;
	bool sorted; /* and without repeats */
} WideCtids;

/* The set grows in the memory context that it was made in. */
extern WideCtids *wide_ctids_create(void);
extern void wide_ctids_add(WideCtids *set, ItemPointer ctid);
extern bool wide_ctids_contain(WideCtids *set, ItemPointer ctid);

/* Runs a plan whose one parameter is the set, unless the set is empty. */
extern void wide_ctids_run(WideCtids *set, SPIPlanPtr plan, Snapshot snapshot,
						   WideRowCallback callback, void *arg);

#endif /* WIDE_VIEW_JOINED_CTIDS_H */
