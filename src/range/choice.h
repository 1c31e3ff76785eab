/*
 * choice.h
 *	  The values of one key column that some tests allow.
 */
#ifndef WIDE_RANGE_CHOICE_H
#define WIDE_RANGE_CHOICE_H

#include "src/range/span.h"
#include "src/range/spec.h"
#include "src/types/key.h"

typedef struct WideValue
{
	LsmSlice field;
	Datum datum;
} WideValue;

/* A list of values, or else a span of fields.  Zeroed, it allows everything. */
typedef struct WideChoice
{
	bool listed;
	int nvalues;
	const WideValue *values; /* distinct, in the order of their fields */
	WideSpan span;
} WideChoice;

/* What a test allows, given its value.  Clears *exact if that is more than passes it. */
extern WideChoice wide_choice(const WideTerm *term, const WideKeyColumn *column,
							  NullableDatum value, StringInfo scratch, bool *exact);

extern WideChoice wide_choice_intersect(const WideChoice *a, const WideChoice *b);

static inline bool
wide_choice_is_empty(const WideChoice *choice)
{
	return choice->listed ? choice->nvalues == 0 : wide_span_is_empty(choice->span);
}

static inline bool
wide_choice_is_open(const WideChoice *choice)
{
	return !choice->listed && choice->span.lower.len == 0 && choice->span.upper.data == NULL;
}

#endif /* WIDE_RANGE_CHOICE_H */
