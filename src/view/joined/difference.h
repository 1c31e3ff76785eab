/*
 * difference.h
 *	  Turning one set of a copy's rows into another, by writing what differs.
 */
#ifndef WIDE_VIEW_JOINED_DIFFERENCE_H
#define WIDE_VIEW_JOINED_DIFFERENCE_H

#include "executor/tuptable.h"
#include "utils/rel.h"
#include "utils/snapshot.h"

/* It spills to disk beyond work_mem. */
typedef struct WideDifference WideDifference;

extern WideDifference *wide_difference_begin(Relation copy);

/*
 * Row callbacks: a row that the copy has, and one that it should have.  A slot
 * starts with the copy's columns.  A row with a NULL in its key is left out.
 */
extern void wide_difference_old_row(void *difference, TupleTableSlot *slot);
extern void wide_difference_new_row(void *difference, TupleTableSlot *slot);

/* Writes the difference and ends the difference.  Two rows with one key are 23505. */
extern void wide_difference_apply(WideDifference *difference, Snapshot snapshot);

/* Ends the difference with nothing written. */
extern void wide_difference_discard(WideDifference *difference);

/* A hash of the difference, whatever the order of the rows.  Only above READ COMMITTED. */
extern uint64 wide_difference_digest(const WideDifference *difference);

#endif /* WIDE_VIEW_JOINED_DIFFERENCE_H */
