/*
 * missing.h
 *	  What a column that ALTER added holds in the rows that are older than it.
 *
 * A heap has attmissingval for this, but pg_upgrade does not carry it over for a
 * foreign table.  So it is in the column's option "missing".
 */
#ifndef WIDE_CATALOG_MISSING_H
#define WIDE_CATALOG_MISSING_H

#include "utils/snapshot.h"

#include "src/catalog/table.h"

/* The option of a column whose values were computed row by row, and stored. */
#define WIDE_MISSING_COMPUTED "computed"

/* The option for a cell that is not null.  NULL if the value is too long for the catalog. */
extern char *wide_missing_option(const LsmCell *cell);

/* Fills in what the option, which may be NULL, says of a column. */
extern void wide_describe_missing(WideTable *table, AttrNumber attnum, const char *option);

/* A column's option, or NULL. */
extern const char *wide_get_missing(Oid relid, AttrNumber attnum);

/* Sets, or with NULL drops, the option, with no validator or trigger. */
extern void wide_set_missing(Oid relid, AttrNumber attnum, const char *option);

/* The transaction that last wrote a relation's pg_class row, as adding a column does. */
extern TransactionId wide_last_altered_by(Oid relid);

/* How many columns the table had as a snapshot sees it; all, if it does not see the table. */
extern int wide_columns_in_snapshot(const WideTable *table, Snapshot snapshot);

/* Refuses, with 40001, a snapshot that knows the table but not the store that it now has. */
extern void wide_check_store_in_snapshot(Relation rel, const WideTable *table, Snapshot snapshot);

#endif /* WIDE_CATALOG_MISSING_H */
