/*
 * truncate.h
 *	  TRUNCATE of wide tables.
 */
#ifndef WIDE_DDL_TRUNCATE_H
#define WIDE_DDL_TRUNCATE_H

#include "nodes/parsenodes.h"

/* The wrapper's ExecForeignTruncate. */
extern void wide_truncate(List *rels, DropBehavior behavior, bool restart_seqs);

/* Gives a wide table, which the caller has locked exclusively, a new and empty file. */
extern void wide_empty_table(Oid relid);

#endif /* WIDE_DDL_TRUNCATE_H */
