/*
 * rewrite.h
 *	  The query that asks a design's copy what was asked of the tables.
 */
#ifndef WIDE_ADVISE_REWRITE_H
#define WIDE_ADVISE_REWRITE_H

#include "src/advise/design.h"

/* The name is quoted already.  Adds to the design every column that the query needs. */
extern char *wide_rewrite(WideDesign *design, const char *name);

#endif /* WIDE_ADVISE_REWRITE_H */
