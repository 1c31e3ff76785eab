/*
 * read.h
 *	  Reading a feed's changes, and who may.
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

/*
 * Refuses, with 42501, a role that lacks SELECT on all of the table whose feed this hidden
 * table holds.  Any relation may be asked about, and none is locked.
 */
extern void wide_check_feed_privileges(Oid relid, Oid role);

#endif /* WIDE_FEED_READ_H */
