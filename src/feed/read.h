/*
 * read.h
 *	  Reading a feed's changes.
 */
#ifndef WIDE_FEED_READ_H
#define WIDE_FEED_READ_H

#include "utils/snapshot.h"
#include "utils/tuplestore.h"

#include "src/feed/layout.h"

/*
 * Adds to a tuplestore, as the rows of wide.changes(), up to so many of the changes that
 * a snapshot sees and a cursor has not.  Without one it starts at the oldest that is retained.
 */
extern void wide_read_changes(WideFeed *feed, const char *after, int max_rows, Snapshot snapshot,
							  Tuplestorestate *rows, TupleDesc descriptor);

#endif /* WIDE_FEED_READ_H */
