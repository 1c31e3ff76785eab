/*
 * missing.h
 *	  What a column that ALTER added holds in the rows that are older than it.
 *
 * A heap has attmissingval for this, but pg_upgrade does not carry it over for a
 * foreign table.  So it is in the column's option "missing".
 */
#ifndef WIDE_CATALOG_MISSING_H
#define WIDE_CATALOG_MISSING_H

#include "src/catalog/table.h"

/* The option of a column whose values were computed row by row, and stored. */
#define WIDE_MISSING_COMPUTED "computed"

/* The option for a cell that is not null.  NULL if the value is too long for the catalog. */
extern char *wide_missing_option(const LsmCell *cell);

/* Fills in what the option, which may be NULL, says of a column. */
extern void wide_describe_missing(WideTable *table, AttrNumber attnum, const char *option);

/* A column's option, or NULL. */
extern const char *wide_get_missing(Oid relid, AttrNumber attnum);

#endif /* WIDE_CATALOG_MISSING_H */
