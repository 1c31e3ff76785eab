/*
 * truncate.c
 *	  Emptying a table, and its views, by giving each store a new file.
 */
#include "postgres.h"

#include "access/table.h"
#include "commands/tablecmds.h"
#include "pgstat.h"
#include "storage/lmgr.h"
#include "storage/predicate.h"

#include "src/am/file.h"
#include "src/compat.h"
#include "src/ddl/truncate.h"
#include "src/exec/privilege.h"
#include "src/host/store.h"
#include "src/types/clock.h"
#include "src/view/keyed/follow.h"

void
wide_empty_table(Oid relid)
{
	Relation table = table_open(relid, NoLock);
	WideStore *store = wide_store_open_unchecked(table, AccessExclusiveLock);

	CheckTableNotInUse(store->rel, "TRUNCATE");
	CheckTableForSerializableConflictIn(store->rel);
	wide_store_renew(store->rel);
	pgstat_count_truncate(store->rel);
	wide_store_close(store);
	table_close(table, NoLock);
}

void
wide_truncate(List *rels, DropBehavior behavior, bool restart_seqs)
{
	ListCell *rel;
	ListCell *view;

	wide_check_clock_for_write();
	foreach(rel, rels)
	{
		wide_check_not_view(lfirst(rel));
		wide_empty_table(RelationGetRelid((Relation) lfirst(rel)));
		foreach(view, wide_following_views(lfirst(rel)))
		{
			LockRelationOid(lfirst_oid(view), AccessExclusiveLock);
			wide_empty_table(lfirst_oid(view));
		}
	}
}
