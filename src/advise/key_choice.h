/*
 * key_choice.h
 *	  A design's keys: equalities give the partition, order and ranges the clustering.
 */
#ifndef WIDE_ADVISE_KEY_CHOICE_H
#define WIDE_ADVISE_KEY_CHOICE_H

#include "src/advise/design.h"

extern void wide_choose_partition_key(WideDesign *design);
extern void wide_choose_clustering_key(WideDesign *design);

/* The expression itself if a key can hold it, and otherwise its cast to text. */
extern Expr *wide_as_key(Expr *expr);

/* Whether the expression is a column that its table declares NOT NULL. */
extern bool wide_is_declared_not_null(const WideDesign *design, Expr *expr);

#endif /* WIDE_ADVISE_KEY_CHOICE_H */
