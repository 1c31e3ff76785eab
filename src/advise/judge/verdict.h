/*
 * verdict.h
 *	  Whether to leave a query alone, give it an index, or build its copy.
 */
#ifndef WIDE_ADVISE_JUDGE_VERDICT_H
#define WIDE_ADVISE_JUDGE_VERDICT_H

#include "src/advise/judge/estimate.h"

/* Groups must have so many rows, on average, for a copy of them to save work. */
#define WIDE_WORTHY_GROUP 2

typedef struct WideVerdict
{
	const char *name;	/* leave, index or copy */
	const char *reason; /* the rest of the note */
} WideVerdict;

/* For a copy, it also notes the indexes that its upkeep lacks. */
extern WideVerdict wide_verdict(WideDesign *design, const WideDesignEstimate *estimate);

#endif /* WIDE_ADVISE_JUDGE_VERDICT_H */
