/*
 * retype.h
 *	  ALTER COLUMN ... TYPE on a wide table.
 */
#ifndef WIDE_DDL_RETYPE_H
#define WIDE_DDL_RETYPE_H

#include "nodes/parsenodes.h"

#include "src/ddl/before.h"

/*
 * Before the statement: notes its USING expressions, and drops the table's views
 * that read those columns, which PostgreSQL would not let it change.
 */
extern void wide_retype_begin(Relation rel, WideBefore *before, const AlterTableStmt *statement);

/*
 * Takes those expressions out of the statement, since PostgreSQL refuses them on a
 * foreign table.  An event trigger has the very tree that is then run, and that is
 * a copy if it came from a cached plan.
 */
extern void wide_hide_using(AlterTableStmt *statement);

/* After it: converts the stored values.  False if they needed nothing. */
extern bool wide_retype_rows(Relation rel, const WideBefore *before);

/* Last, with the table closed: makes those views again. */
extern void wide_retype_end(const WideBefore *before);

#endif /* WIDE_DDL_RETYPE_H */
