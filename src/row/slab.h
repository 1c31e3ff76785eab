/*
 * slab.h
 *	  The columns of many rows at once, as vectors.
 */
#ifndef WIDE_ROW_SLAB_H
#define WIDE_ROW_SLAB_H

#include "lsm_slab.h"
#include "src/row/reader.h"

/* A number that each row may have: a column's value, or the length of its string. */
typedef struct WideOperand
{
	AttrNumber attnum;
	bool length;
} WideOperand;

/* Rows that follow one which a reader gave.  Its vectors are decoded when first asked for. */
typedef struct WideSlab
{
	const WideTable *table;
	MemoryContext context; /* for the vectors */
	bool one_partition;	   /* its rows must share the leader's */

	const TupleTableSlot *leader;
	LsmSlab rows;
	uint64 serial;
	WideReader *reader;
	List *vectors;
	struct WideValues **values; /* by attnum - 1 */
} WideSlab;

/* Whether slabs can give an operand, whose column is of a type of numbers or strings. */
extern bool wide_slab_has_numbers(const WideTable *table, WideOperand operand);
extern bool wide_slab_can_match(const WideTable *table, AttrNumber attnum);

/* Says that a column's values will be asked for.  The reader must be reading it. */
extern void wide_slab_use(WideSlab *slab, AttrNumber attnum);

/* Takes the slab after the reader's last row, which stays in its slot.  False if it is empty. */
extern bool wide_slab_take(WideSlab *slab, WideReader *reader, const TupleTableSlot *leader);

/* The rows in which a column is not null. */
extern const LsmMask *wide_slab_valued(WideSlab *slab, AttrNumber attnum);

/* By row, and arbitrary where the column is null.  Floats of either size are doubles. */
extern const LsmNumber *wide_slab_numbers(WideSlab *slab, WideOperand operand);

/* Of some rows in which a column is not null, keeps those where it has the bytes of a value. */
extern void wide_slab_match(WideSlab *slab, AttrNumber attnum, const LsmCell *value, LsmMask *rows);

/* A row's key, good until the next call on the slab. */
extern LsmSlice wide_slab_key(const WideSlab *slab, int row);

/* What the engine calls an operand.  False unless what it stores is all that there is to it. */
extern bool wide_stored_operand(const WideTable *table, WideOperand operand, LsmOperand *stored);

#endif /* WIDE_ROW_SLAB_H */
