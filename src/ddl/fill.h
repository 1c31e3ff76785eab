/*
 * fill.h
 *	  What the stored rows get in the columns that an ALTER adds or computes anew.
 */
#ifndef WIDE_DDL_FILL_H
#define WIDE_DDL_FILL_H

#include "nodes/parsenodes.h"

#include "src/ddl/before.h"
#include "src/ddl/revise.h"

/* Undoes or refuses what the statement itself did to the option "missing". */
extern void wide_guard_missing(Relation rel, const WideBefore *before);

/* Puts in the catalog the values that can be kept there, and the others in the revision. */
extern void wide_plan_fills(WideRevision *revision, const WideBefore *before,
							const AlterTableStmt *statement);

#endif /* WIDE_DDL_FILL_H */
