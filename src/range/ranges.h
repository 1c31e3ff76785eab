/*
 * ranges.h
 *	  The parts of a store that a scan reads, given the values of its conditions.
 */
#ifndef WIDE_RANGE_RANGES_H
#define WIDE_RANGE_RANGES_H

#include "src/catalog/table.h"
#include "src/range/span.h"
#include "src/range/spec.h"

/* A partition and spans of its clustering keys, or no partition and spans of whole keys. */
typedef struct WidePart
{
	LsmSlice partition;
	const WideSpan *spans; /* ascending and apart; at least one */
	int nspans;
	bool one_key; /* the only span starts at a whole clustering key, and holds no other */
} WidePart;

typedef struct WideRanges
{
	WidePart *parts; /* distinct, in the order that the plan asks for */
	int nparts;
	bool exact; /* every row in them passes the conditions that were pushed down */
} WideRanges;

/* Everything is allocated in the current memory context. */
extern WideRanges wide_ranges(const WideScanSpec *spec, const WideTable *table,
							  const NullableDatum *values);
extern WideRanges wide_whole_table(void);

/* What ranges of whole keys have in one of count equal slices of the tokens. */
extern WideRanges wide_ranges_slice(const WideRanges *ranges, uint32 slice, uint32 count);

#endif /* WIDE_RANGE_RANGES_H */
