/*
 * copy.h
 *	  Copying a table's rows into the relation that is to take its place.
 */
#ifndef WIDE_CONVERT_COPY_H
#define WIDE_CONVERT_COPY_H

#include "utils/rel.h"

/*
 * Fills an empty shadow, and builds its views, while the table's changes are being
 * captured.  On return the two are equal, and the table is locked exclusively.
 */
extern void wide_fill_shadow(Relation rel, Oid shadow_relid);

/* A new heap with the columns and rows of a wide table that is locked exclusively. */
extern Oid wide_copy_to_heap(Relation rel);

/*
 * How many rows have a value in one of these attnums that expires before they
 * do, or with NULL how many have anything that expires.
 */
extern int64 wide_count_expiring(Relation rel, const Bitmapset *columns);

#endif /* WIDE_CONVERT_COPY_H */
