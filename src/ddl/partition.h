/*
 * partition.h
 *	  Wide tables as children and partitions of other tables.
 */
#ifndef WIDE_DDL_PARTITION_H
#define WIDE_DDL_PARTITION_H

#include "nodes/pg_list.h"
#include "storage/lockdefs.h"

/* The OIDs of the wide tables among a locked relation and its descendants, locked too. */
extern List *wide_tables_under(Oid relid, LOCKMODE mode);

/*
 * Given a relation that has just become a partition, checks the rows of the wide
 * tables whose bounds that narrows: those under it, and under the default partition.
 */
extern void wide_check_new_partition(Oid relid);

#endif /* WIDE_DDL_PARTITION_H */
