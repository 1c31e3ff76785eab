/*
 * partition.c
 *	  Checking stored rows against the bounds of a partition.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/partition.h"
#include "catalog/pg_inherits.h"
#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "utils/partcache.h"

#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/ddl/partition.h"
#include "src/ddl/revise.h"

List *
wide_tables_under(Oid relid, LOCKMODE mode)
{
	List *tables = NIL;

	foreach_oid(table, find_all_inheritors(relid, NoLock, NULL))
	{
		if (wide_is_wide(table) && mode != NoLock)
			LockRelationOid(table, mode);

		/* It may have been dropped meanwhile. */
		if (wide_is_wide(table))
			tables = lappend_oid(tables, table);
	}
	return tables;
}

/* A cell that the bounds read must last as long as its row, as under any constraint. */
static bool
is_bounded_by_cells(Relation rel)
{
	const WideTable *table = wide_table(rel);

	for (int i = 0; i < table->natts; i++)
		if (table->columns[i].constrained && table->columns[i].key_index < 0)
			return true;
	return false;
}

static void
check_bounds(Oid relid, bool attached)
{
	Relation rel = table_open(relid, NoLock);
	WideRevision revision = {.rel = rel, .retime = attached && is_bounded_by_cells(rel)};
	List *bounds = RelationGetPartitionQual(rel);
	const char *name = RelationGetRelationName(rel);

	if (bounds != NIL)
		wide_revise_check(
			&revision, make_ands_explicit(bounds), ERRCODE_CHECK_VIOLATION,
			attached
				? psprintf("partition constraint of relation \"%s\" is violated by some row", name)
				: psprintf("updated partition constraint for default partition \"%s\" would be "
						   "violated by some row",
						   name),
			NULL);
	wide_revise(&revision);
	table_close(rel, NoLock);
}

void
wide_check_new_partition(Oid relid)
{
	Oid fallback = get_default_partition_oid(get_partition_parent(relid, false));

	foreach_oid(table, wide_tables_under(relid, AccessExclusiveLock))
		check_bounds(table, true);
	if (OidIsValid(fallback) && fallback != relid)
		foreach_oid(table, wide_tables_under(fallback, AccessExclusiveLock))
			check_bounds(table, false);
}
