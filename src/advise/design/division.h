/*
 * division.h
 *	  Dividing a query's conditions between the copy and the rewritten query.
 */
#ifndef WIDE_ADVISE_DESIGN_DIVISION_H
#define WIDE_ADVISE_DESIGN_DIVISION_H

#include "src/advise/design/design.h"

/* Sets the design's source, conditions and fixed. */
extern void wide_divide_conditions(WideDesign *design);

/* Whether the copy is to hold the result of an expression that has a subquery. */
extern bool wide_copy_runs_subquery(const WideDesign *design, Node *expr);

/* Whether some part of a tree, such as now(), changes though no row does. */
extern bool wide_reads_clock(Node *node);

#endif /* WIDE_ADVISE_DESIGN_DIVISION_H */
