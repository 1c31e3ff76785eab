/*
 * alter.h
 *	  ALTER TABLE, as it reaches one wide table.
 */
#ifndef WIDE_DDL_ALTER_H
#define WIDE_DDL_ALTER_H

#include "nodes/parsenodes.h"

#include "src/ddl/before.h"

extern bool wide_alter_has(const AlterTableStmt *statement, AlterTableType type);

/* Whether the statement may bear on the stored rows of the table, and on those of its children. */
extern bool wide_alter_concerns_rows(const AlterTableStmt *statement);
extern bool wide_alter_recurses(const AlterTableStmt *statement);

/* The caller has locked the table as the statement will. */
extern WideBefore *wide_alter_begin(Oid relid, const AlterTableStmt *statement);

/* Refuses what the statement has done, or makes the stored rows agree with it. */
extern void wide_alter_end(const WideBefore *before, const AlterTableStmt *statement);

/* Drops the option "ttl_column" if a cascade has just taken its column. */
extern void wide_column_dropped(Oid relid);

#endif /* WIDE_DDL_ALTER_H */
