/*
 * fingerprint.h
 *	  The types of a table's columns, which its stored values depend on.
 */
#ifndef WIDE_CATALOG_FINGERPRINT_H
#define WIDE_CATALOG_FINGERPRINT_H

#include "access/tupdesc.h"

#include "lsm.h"

/* One type for all those whose values are stored, and can be read, alike. */
extern Oid wide_stored_type(Oid type);

/*
 * The types of the columns, as the store keeps them in its label, and
 * a check that rows written under a label can be read as the table is now.
 */
extern LsmSlice wide_table_fingerprint(Relation rel);
extern void wide_table_check_fingerprint(Relation rel, LsmSlice label);

/* Whether rows that were written under a label can be read as these columns. */
extern bool wide_fingerprint_fits(TupleDesc descriptor, LsmSlice label);

#endif /* WIDE_CATALOG_FINGERPRINT_H */
