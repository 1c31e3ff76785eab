/*
 * accumulator.h
 *	  The running state of one aggregate, fed by rows or by slabs.
 */
#ifndef WIDE_FDW_RUN_ACCUMULATOR_H
#define WIDE_FDW_RUN_ACCUMULATOR_H

#include "nodes/execnodes.h"
#include "utils/numeric.h"
#include "utils/sortsupport.h"

#include "src/fdw/plan/aggregate_kind.h"
#include "src/row/slab.h"

/* What the values so far come to.  It starts as zeros. */
typedef struct WideTally
{
	int64 count; /* of those that were not null */
	int64 sum;
	Numeric carried; /* what would have overflowed the sum, or NULL */
	float8 real_sum;
	float8 squares; /* as float8_accum() has them, of the values that are huge */
	Datum extreme;
} WideTally;

typedef struct WideAccumulator
{
	WideAggregateKind kind;
	bool partial;		 /* gives a state for the executor to combine */
	AttrNumber column;	 /* the argument, if that is a column */
	ExprState *argument; /* otherwise */
	bool takes_slabs;
	WideOperand operand; /* the argument, if it does */

	Oid type; /* of the argument */
	int16 typlen;
	bool byval;
	SortSupport order; /* in which the extreme is first */

	MemoryContext context; /* of the tally; whoever resets one resets the other */
	WideTally tally;
} WideAccumulator;

/* The argument, NULL for count(*), reads the table's row as the scan tuple. */
extern void wide_accumulator_init(WideAccumulator *accumulator, const Aggref *aggregate,
								  Expr *argument, ScanState *node, MemoryContext context);

extern void wide_accumulate_row(WideAccumulator *accumulator, ExprContext *econtext);

/* Adds those of a mask's rows that lie from first up to end. */
extern void wide_accumulate_slab(WideAccumulator *accumulator, WideSlab *slab, const LsmMask *rows,
								 int first, int end);

/* It may point into the tally, or the current memory context. */
extern NullableDatum wide_accumulator_result(const WideAccumulator *accumulator);

#endif /* WIDE_FDW_RUN_ACCUMULATOR_H */
