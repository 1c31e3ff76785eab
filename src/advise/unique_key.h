/*
 * unique_key.h
 *	  Making a design's key unique, so that no two rows of its query merge.
 */
#ifndef WIDE_ADVISE_UNIQUE_KEY_H
#define WIDE_ADVISE_UNIQUE_KEY_H

#include "src/advise/design.h"

/* Appends to the clustering key what it lacks, and says why in a note. */
extern void wide_break_ties(WideDesign *design);

/* Whether rows of the join that agree on the given expressions agree on all the wanted ones. */
extern bool wide_determines(const WideJoin *join, List *given, List *wanted);

/* The origin of each of a list of columns. */
extern List *wide_design_origins(List *columns);

#endif /* WIDE_ADVISE_UNIQUE_KEY_H */
