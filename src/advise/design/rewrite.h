/*
 * rewrite.h
 *	  The query that asks a design's copy what was asked of the tables.
 */
#ifndef WIDE_ADVISE_DESIGN_REWRITE_H
#define WIDE_ADVISE_DESIGN_REWRITE_H

#include "src/advise/design/design.h"

/* The name, quoted already, is that of what it reads.  Adds to the design the columns that it
 * needs. */
extern char *wide_rewrite(WideDesign *design, const char *name);

/* A copy of a query whose parameters keep their types when it is printed. */
extern Query *wide_with_typed_parameters(Query *query);

#endif /* WIDE_ADVISE_DESIGN_REWRITE_H */
