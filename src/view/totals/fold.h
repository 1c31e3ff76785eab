/*
 * fold.h
 *	  The state of one aggregate in one group, which values can join and leave.
 *
 * A state depends only on which values it has, and not on those that came and went.
 */
#ifndef WIDE_VIEW_TOTALS_FOLD_H
#define WIDE_VIEW_TOTALS_FOLD_H

#include "fmgr.h"

#include "src/query/grouped.h"

typedef struct WideSumRules WideSumRules;

/* How an aggregate is worked out. */
typedef struct WideFold
{
	WideFoldKind kind;
	Oid input_type;
	const WideSumRules *sum; /* of a sum or an average */
	FmgrInfo precedes;		 /* of an extreme */
	Oid collation;
} WideFold;

enum
{
	WIDE_STATE_COUNT, /* of the values */
	WIDE_STATE_VALUE, /* the total of those that are finite, or the extreme */
	WIDE_STATE_NOTE,  /* a census of the values of a total, or how many equal the extreme */
	WIDE_STATE_SIZE
};

/* Lives in the current memory context.  Gives the types of the state's fields too. */
extern void wide_fold_define(WideFold *aggregate, const Aggref *call, Oid *state_types);

/*
 * A state is all NULL while it has no value.  Adds one, or with a sign of -1 takes one
 * away.  A field that changes may come to point to the value, or to new memory.
 */
extern void wide_fold(WideFold *aggregate, NullableDatum *state, Datum value, int sign);

/* False if the extreme has left, or more values than there were.  The group must be read again. */
extern bool wide_state_is_known(const WideFold *aggregate, const NullableDatum *state);

extern NullableDatum wide_state_result(const WideFold *aggregate, const NullableDatum *state);

#endif /* WIDE_VIEW_TOTALS_FOLD_H */
