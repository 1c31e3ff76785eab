/*
 * system_columns.h
 *	  Which system columns a query uses.  A row has a tableoid and a ctid, and no other.
 */
#ifndef WIDE_FDW_PLAN_SYSTEM_COLUMNS_H
#define WIDE_FDW_PLAN_SYSTEM_COLUMNS_H

#include "nodes/pathnodes.h"
#include "nodes/plannodes.h"
#include "utils/rel.h"

/* Refuses, with 0A000, a scan for xmin and its like, or for the row of a cursor. */
extern void wide_check_system_columns(RelOptInfo *rel, Relation table);

/* Refuses, with 0A000, a RETURNING of any system column but tableoid. */
extern void wide_check_returning(const ModifyTable *plan, Relation table);

/* Whether the query itself reads the table's ctid, as opposed to its FOR UPDATE. */
extern bool wide_reads_ctid(PlannerInfo *root, RelOptInfo *rel);

#endif /* WIDE_FDW_PLAN_SYSTEM_COLUMNS_H */
