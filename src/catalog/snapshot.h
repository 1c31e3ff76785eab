/*
 * snapshot.h
 *	  What an old snapshot knows of a table that has since been altered.
 */
#ifndef WIDE_CATALOG_SNAPSHOT_H
#define WIDE_CATALOG_SNAPSHOT_H

#include "utils/snapshot.h"

#include "src/catalog/table.h"

/* The transaction that last wrote a relation's pg_class row, as adding a column does. */
extern TransactionId wide_last_altered_by(Oid relid);

/* How many columns the table had as a snapshot sees it; all, if it does not see the table. */
extern int wide_columns_in_snapshot(const WideTable *table, Snapshot snapshot);

/* Refuses, with 40001, a snapshot that knows the table but not the store that it now has. */
extern void wide_check_store_in_snapshot(Relation rel, const WideTable *table, Snapshot snapshot);

#endif /* WIDE_CATALOG_SNAPSHOT_H */
