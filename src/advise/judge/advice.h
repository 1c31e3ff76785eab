/*
 * advice.h
 *	  A query judged: its design, whether that is worth building, and its price.
 */
#ifndef WIDE_ADVISE_JUDGE_ADVICE_H
#define WIDE_ADVISE_JUDGE_ADVICE_H

#include "src/advise/judge/verdict.h"

typedef struct WideAdvice
{
	WideDesign *design;
	WideDesignEstimate estimate;
	const char *manual; /* why the copy must be refreshed by hand, or NULL */
	WideVerdict verdict;
	List *upkeep;	  /* WideUpkeep */
	List *contention; /* notes */

	struct WideAdvice *host; /* the advice whose table serves this query: itself, unless shared */
	List *served;			 /* those of which this is the host */

	/* Set by wide_write_out(). */
	char *ddl;
	char *rewritten;
	int rankings; /* how many ordered views a host's table has */
} WideAdvice;

/*
 * This plans and counts, and so may run the query's functions; nothing that is later
 * done with the advice does.  The caller is connected to SPI.
 */
extern WideAdvice *wide_advice_on(Query *query);

/* All of them, once it is written out. */
extern List *wide_advice_notes(const WideAdvice *advice);

#endif /* WIDE_ADVISE_JUDGE_ADVICE_H */
