/*
 * key_choice.h
 *	  A design's keys: equalities give the partition, order and ranges the clustering.
 */
#ifndef WIDE_ADVISE_DESIGN_KEY_CHOICE_H
#define WIDE_ADVISE_DESIGN_KEY_CHOICE_H

#include "src/advise/design/design.h"

/* The clustering key may not be unique yet. */
extern void wide_choose_keys(WideDesign *design);

/* Whether a key can hold the expression; and whether it then has an order, as an enum has not. */
extern bool wide_fits_key(Expr *expr);
extern bool wide_sorts_in_key(Expr *expr);

/* The expression itself if a key can hold it, and otherwise its cast to text. */
extern Expr *wide_as_key(Expr *expr);

/* Whether two values of the type are equal just when their casts to text are. */
extern bool wide_equal_as_text(Expr *expr);

#endif /* WIDE_ADVISE_DESIGN_KEY_CHOICE_H */
