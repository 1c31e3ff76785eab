/*
 * staleness.h
 *	  Finding the manual copies that have fallen behind their sources.
 */
#ifndef WIDE_ADVISE_COMPARE_STALENESS_H
#define WIDE_ADVISE_COMPARE_STALENESS_H

#include "nodes/pg_list.h"

/* Looks at those of the relations that are copies, and at what they are views of. */
extern void wide_warn_of_stale_copies(List *relids);

#endif /* WIDE_ADVISE_COMPARE_STALENESS_H */
