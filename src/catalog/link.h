/*
 * link.h
 *	  The link between a wide table and its store.
 *
 * The link itself is in pg_depend, where no role can forge it.  The table's
 * option "store" only carries it through dumps and upgrades.
 */
#ifndef WIDE_CATALOG_LINK_H
#define WIDE_CATALOG_LINK_H

#include "utils/relcache.h"

/* Whether a relation has the access method of stores, with or without a table. */
extern bool wide_is_store(Oid relid);

/* The store of a wide table and the table of a store, or InvalidOid.  Neither is locked. */
extern Oid wide_table_store(Oid relid);
extern Oid wide_store_table(Oid store_relid);

/* Opens the table of a locked store.  Others lock the table first, so it is NULL if that would
 * wait. */
extern Relation wide_try_table_of(Oid store_relid);

/* The caller has locked both, and found that neither is linked. */
extern void wide_link(Oid relid, Oid store_relid);

/* The caller gives the table another store, and drops this one or gives it away. */
extern void wide_unlink(Oid relid, Oid store_relid);

/* False while a wide table has no store, or nothing in it. */
extern bool wide_was_ever_written(Oid relid);

#endif /* WIDE_CATALOG_LINK_H */
