/*
 * estimate.h
 *	  How many partitions a design would have, and how big.
 */
#ifndef WIDE_ADVISE_JUDGE_ESTIMATE_H
#define WIDE_ADVISE_JUDGE_ESTIMATE_H

#include "src/advise/design/design.h"

typedef struct WideDesignEstimate
{
	double rows;
	double joined; /* the rows that they are groups of, or else the same */
	double partitions;
	double largest;	  /* rows of the largest partition */
	double heaviest;  /* the most rows of the join that one partition may come from */
	double row_bytes; /* before compression */

	/* The first clustering column that is a time, or NULL; and the seconds that it spans. */
	const WideDesignColumn *time;
	double span;
} WideDesignEstimate;

/* The caller is connected to SPI, and needs the right to run the design's query. */
extern WideDesignEstimate wide_design_estimate(const WideDesign *design);

/* Notes what is wrong with partitions like these. */
extern void wide_design_warn(WideDesign *design, const WideDesignEstimate *estimate);

extern bool wide_is_time(Expr *expr);

#endif /* WIDE_ADVISE_JUDGE_ESTIMATE_H */
