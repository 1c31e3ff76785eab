/*
 * truncate.h
 *	  What TRUNCATE of a store itself means for views and feeds.
 */
#ifndef WIDE_AM_TRUNCATE_H
#define WIDE_AM_TRUNCATE_H

#include "storage/lockdefs.h"
#include "utils/rel.h"

/* Gives the store of a wide table a new and empty file. */
extern void wide_empty_table(Relation table);

/* The same for a view, which it locks, unless that has been dropped. */
extern void wide_empty_view(Oid relid, LOCKMODE mode);

/*
 * Checks the caller's right, empties the views of the store's table and tells its feeds.
 * Returns false if the store must keep its rows.
 */
extern bool wide_prepare_truncation(Relation store);

#endif /* WIDE_AM_TRUNCATE_H */
