/*
 * upkeep.h
 *	  What a copy costs its writers.
 */
#ifndef WIDE_ADVISE_JUDGE_UPKEEP_H
#define WIDE_ADVISE_JUDGE_UPKEEP_H

#include "src/advise/judge/estimate.h"

/* The rows of a copy that one changed row of a table rewrites, on average. */
typedef struct WideUpkeep
{
	Oid relid;
	double table_rows;
	double writes;
	bool at_most; /* a subquery reads it, whose result may stay the same */
} WideUpkeep;

/*
 * One for each table of an immediate copy's flat query, whose join has so many
 * rows; or -1 if that is not known.  The caller is connected to SPI.
 */
extern List *wide_upkeep_of(Query *source, double joined);

/* The copy has so many ordered views.  It is manual if it has no upkeep. */
extern char *wide_cost_note(const WideDesignEstimate *estimate, List *upkeep, int rankings);

/* Such as "1 row", "2.5 rows" or "445,000 rows". */
extern char *wide_rows_text(double rows);

#endif /* WIDE_ADVISE_JUDGE_UPKEEP_H */
