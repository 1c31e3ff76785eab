/*
 * values.h
 *	  The row that a change writes, as the parser and the rewriter would make it.
 */
#ifndef WIDE_EXEC_VALUES_H
#define WIDE_EXEC_VALUES_H

#include "nodes/execnodes.h"

#include "src/exec/change.h"

/* Refuses, with 428C9, to give a value to a column that is always generated. */
extern void wide_check_assignable(Relation rel, const Bitmapset *columns);

/*
 * Stores the change's columns in a slot, and in the others those of an old row,
 * or with NULL their defaults.  New values are in the current memory context.
 */
extern void wide_form_row(Relation rel, const WideChange *change, TupleTableSlot *old,
						  EState *estate, TupleTableSlot *slot);

#endif /* WIDE_EXEC_VALUES_H */
