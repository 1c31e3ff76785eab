/*
 * patch.h
 *	  Turning one set of a copy's rows into another, by writing what differs.
 */
#ifndef WIDE_DESIGN_PATCH_H
#define WIDE_DESIGN_PATCH_H

#include "executor/tuptable.h"
#include "utils/rel.h"
#include "utils/snapshot.h"

/* It spills to disk beyond work_mem. */
typedef struct WidePatch WidePatch;

extern WidePatch *wide_patch_begin(Relation copy);

/*
 * Row callbacks: a row that the copy has, and one that it should have.  A slot
 * starts with the copy's columns.  A row with a NULL in its key is left out.
 */
extern void wide_patch_old_row(void *patch, TupleTableSlot *slot);
extern void wide_patch_new_row(void *patch, TupleTableSlot *slot);

/* Writes the difference and ends the patch.  Two rows with one key are 23505. */
extern void wide_patch_apply(WidePatch *patch, Snapshot snapshot);

/* Ends the patch with nothing written. */
extern void wide_patch_discard(WidePatch *patch);

/* A hash of the difference, whatever the order of the rows.  Only above READ COMMITTED. */
extern uint64 wide_patch_digest(const WidePatch *patch);

#endif /* WIDE_DESIGN_PATCH_H */
