/*
 * analyze.h
 *	  Analyzing a wide table when its store is analyzed.
 */
#ifndef WIDE_AM_ANALYZE_H
#define WIDE_AM_ANALYZE_H

#include "utils/rel.h"

/* To be called within the store's ANALYZE.  The table's comes just before the commit. */
extern void wide_analyze_table_later(Relation store);

#endif /* WIDE_AM_ANALYZE_H */
