/*
 * truncate.c
 *	  Emptying a table, and its views, by giving each store a new file.
 */
#include "postgres.h"

#include "src/am/truncate.h"
#include "src/compat.h"
#include "src/ddl/truncate.h"
#include "src/exec/privilege.h"
#include "src/feed/observe.h"
#include "src/replicate/send.h"
#include "src/types/clock.h"
#include "src/view/keyed/follow.h"

void
wide_truncate(List *rels, DropBehavior behavior, bool restart_seqs)
{
	wide_check_clock_for_write();
	foreach_ptr(RelationData, rel, rels)
	{
		wide_check_not_derived(rel);
		wide_empty_table(rel);
		wide_feeds_truncated(rel);
		wide_send_truncate(rel);
		foreach_oid(view, wide_following_views(rel))
			wide_empty_view(view, AccessExclusiveLock);
	}
}
