/*
 * elements.h
 *	  Writing a collection, or a user-defined type that is not frozen, element by element.
 *
 * The changes are filled, and those to other columns are passed over.
 */
#ifndef WIDE_CQL_RUN_ELEMENTS_H
#define WIDE_CQL_RUN_ELEMENTS_H

#include "src/cql/bind/change.h"
#include "src/row/merge_rules.h"

/* Merges changes to single elements. */
extern void cql_merge_changes(const CqlColumn *column, List *changes, WideElementMerge *merge);

/* Merges the write's own value, which replaces all that is older.  A DELETE also wins a tie. */
extern void cql_merge_assignment(const CqlColumn *column, bool deleting, WideElementMerge *merge);

/* What changes to single elements make of a value, if they are later than all of it. */
extern const CqlValue *cql_changed_elements(const CqlColumn *column, List *changes,
											const CqlValue *before);

#endif /* WIDE_CQL_RUN_ELEMENTS_H */
