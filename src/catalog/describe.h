/*
 * describe.h
 *	  Reading a wide table's definition from the catalogs.
 */
#ifndef WIDE_CATALOG_DESCRIBE_H
#define WIDE_CATALOG_DESCRIBE_H

#include "src/catalog/table.h"

/* In the current memory context.  A definition that is not valid is an error. */
extern WideTable *wide_describe_table(Relation rel);

#endif /* WIDE_CATALOG_DESCRIBE_H */
