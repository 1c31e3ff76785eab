/*
 * mend.h
 *	  Bringing a denormalized copy up to date with this transaction's changes.
 */
#ifndef WIDE_DESIGN_MEND_H
#define WIDE_DESIGN_MEND_H

#include "src/design/survey.h"

/*
 * Redoes the rows that the changes affect; with NULL, compares the whole copy
 * with its query.  Runs as the copy's owner, in a command of its own.
 */
extern void wide_mend(const WideRecipe *recipe, const WideChanges *changes);

#endif /* WIDE_DESIGN_MEND_H */
