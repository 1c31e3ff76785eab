/*
 * truncate.h
 *	  TRUNCATE of wide tables.
 */
#ifndef WIDE_DDL_TRUNCATE_H
#define WIDE_DDL_TRUNCATE_H

#include "nodes/parsenodes.h"

/* The wrapper's ExecForeignTruncate. */
extern void wide_truncate(List *rels, DropBehavior behavior, bool restart_seqs);

#endif /* WIDE_DDL_TRUNCATE_H */
