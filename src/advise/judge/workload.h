/*
 * workload.h
 *	  Judging many queries, each with the rights of the role that ran it.
 */
#ifndef WIDE_ADVISE_JUDGE_WORKLOAD_H
#define WIDE_ADVISE_JUDGE_WORKLOAD_H

#include "src/advise/judge/advice.h"
#include "src/advise/judge/statements.h"

typedef struct WideFinding
{
	const WideStatement *statement;
	WideAdvice *advice; /* written out; or NULL */
	char *refusal;		/* then why, as a note */
} WideFinding;

/*
 * A finding for each of the first so many statements, not counting those recorded
 * ones that turn out to read no table of a user's.  The caller is connected to SPI.
 */
extern List *wide_judge_workload(List *statements, int top);

#endif /* WIDE_ADVISE_JUDGE_WORKLOAD_H */
