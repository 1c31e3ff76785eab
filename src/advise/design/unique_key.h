/*
 * unique_key.h
 *	  Making a design's key unique, so that no two rows of its query merge.
 */
#ifndef WIDE_ADVISE_DESIGN_UNIQUE_KEY_H
#define WIDE_ADVISE_DESIGN_UNIQUE_KEY_H

#include "src/advise/design/design.h"

/* Appends to the clustering key what it lacks, and says why in a note. */
extern void wide_break_ties(WideDesign *design);

/* Whether rows of the join that agree on the given expressions agree on all the wanted ones. */
extern bool wide_determines(const WideJoin *join, List *given, List *wanted);

/* The range table indexes of the tables of which such rows have one row; and whether that is all.
 */
extern Bitmapset *wide_pinned_tables(const WideJoin *join, List *given);
extern bool wide_pins_all(const WideJoin *join, List *given);

/* Appends to the clustering key, in the direction of the column before. */
extern WideDesignColumn *wide_append_to_key(WideDesign *design, Expr *expr, Expr *origin);

#endif /* WIDE_ADVISE_DESIGN_UNIQUE_KEY_H */
