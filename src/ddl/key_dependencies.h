/*
 * key_dependencies.h
 *	  Tying a wide table's fate to that of its key columns.
 */
#ifndef WIDE_DDL_KEY_DEPENDENCIES_H
#define WIDE_DDL_KEY_DEPENDENCIES_H

#include "src/catalog/table.h"

/*
 * Makes a drop that cascades to a key column take the whole table, as it does
 * for the key of a partitioned table.  ALTER COLUMN TYPE cannot cope with those
 * dependencies, so they are lifted while an ALTER runs.
 */
extern void wide_bind_keys(const WideTable *table);
extern void wide_unbind_keys(const WideTable *table);

#endif /* WIDE_DDL_KEY_DEPENDENCIES_H */
