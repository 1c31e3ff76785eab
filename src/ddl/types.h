/*
 * types.h
 *	  Changes to the types whose values wide tables store.
 *
 * PostgreSQL guards stored values from these, but takes it that a foreign table
 * has none.  These functions do as it does for an ordinary table.
 */
#ifndef WIDE_DDL_TYPES_H
#define WIDE_DDL_TYPES_H

#include "nodes/parsenodes.h"

/* Refuses a change to the type of a column of a relation, if its rows are stored as values. */
extern void wide_refuse_stored_row_type(Oid relid);

/* Warns if what a statement added to a relation or a type is stored, and not portable. */
extern void wide_check_added_columns(Oid relid, const AlterTableStmt *alter);

/* Checks stored values against a domain's constraints. */
extern void wide_check_domain(Oid domain);

/* After attributes were added to a composite type, or dropped: refuses what would change keys. */
extern void wide_refuse_key_type_change(Oid relid, bool dropped);

#endif /* WIDE_DDL_TYPES_H */
