/*
 * aggregate_kind.h
 *	  Recognizing the aggregates that a scan can compute.
 */
#ifndef WIDE_FDW_PLAN_AGGREGATE_KIND_H
#define WIDE_FDW_PLAN_AGGREGATE_KIND_H

#include "nodes/primnodes.h"

#include "src/row/slab.h"

typedef enum WideAggregateKind
{
	WIDE_AGGREGATE_NONE, /* one that is left to the executor */
	WIDE_COUNT,
	WIDE_SUM,
	WIDE_AVERAGE,
	WIDE_EXTREME /* min or max */
} WideAggregateKind;

extern WideAggregateKind wide_aggregate_kind(const Aggref *aggregate);

/* NULL for count(*). */
extern Expr *wide_aggregate_argument(const Aggref *aggregate);

/* Whether an aggregate can take slabs, and what of them; no column if it counts their rows. */
extern bool wide_aggregate_operand(const WideTable *table, WideAggregateKind kind, Expr *argument,
								   WideOperand *operand);

/* The operator by which a built-in min or max sorts, or InvalidOid. */
extern Oid wide_extreme_operator(const Aggref *aggregate);

#endif /* WIDE_FDW_PLAN_AGGREGATE_KIND_H */
