/*
 * on_conflict.h
 *	  INSERT ... ON CONFLICT DO UPDATE.
 */
#ifndef WIDE_FDW_RUN_ON_CONFLICT_H
#define WIDE_FDW_RUN_ON_CONFLICT_H

#include "src/exec/modifier.h"

typedef struct WideOnConflict WideOnConflict;

/* Lives in the current memory context.  The modifier inserts only what is new. */
extern WideOnConflict *wide_on_conflict_begin(ModifyTableState *state, ResultRelInfo *target,
											  WideModifier *modifier);

/* The row as it was inserted or updated, or NULL if it was neither. */
extern TupleTableSlot *wide_insert_or_update(WideOnConflict *self, TupleTableSlot *proposed);

#endif /* WIDE_FDW_RUN_ON_CONFLICT_H */
