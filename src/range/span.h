/*
 * span.h
 *	  Half-open intervals of byte strings, in memcmp order.
 */
#ifndef WIDE_RANGE_SPAN_H
#define WIDE_RANGE_SPAN_H

#include "lsm.h"

/* From lower up to but not including upper.  Zeroed, it is everything. */
typedef struct WideSpan
{
	LsmSlice lower;
	LsmSlice upper; /* NULL data for no bound */
} WideSpan;

static inline int
wide_bytes_compare(LsmSlice a, LsmSlice b)
{
	size_t common = Min(a.len, b.len);
	int order = common > 0 ? memcmp(a.data, b.data, common) : 0;

	return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

static inline bool
wide_span_is_empty(WideSpan span)
{
	return span.upper.data != NULL && wide_bytes_compare(span.lower, span.upper) >= 0;
}

extern LsmSlice wide_bytes_concat(LsmSlice a, LsmSlice b);

/* The strings that start with a prefix. */
extern WideSpan wide_span_of_prefix(LsmSlice prefix);

/* The strings that are a prefix followed by one in a span. */
extern WideSpan wide_span_under(LsmSlice prefix, WideSpan span);

extern WideSpan wide_span_intersect(WideSpan a, WideSpan b);

/* Sorts spans and joins those that meet, in place.  Returns how many are left. */
extern int wide_spans_coalesce(WideSpan *spans, int count);

#endif /* WIDE_RANGE_SPAN_H */
