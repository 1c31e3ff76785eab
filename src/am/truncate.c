/*
 * truncate.c
 *	  What TRUNCATE of a store itself means for views and feeds.
 *
 * Test cleaners truncate all of pg_tables, in any order, and a parallel restore
 * truncates each store before it loads it.  Neither may part a view from its
 * source.  So a table's store takes its views along, and the store of a view that
 * is being kept in step keeps its rows, as an index would.  A feed hears of
 * it as of a TRUNCATE of its table, and the feed's own store keeps its rows too.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_trigger.h"
#include "commands/tablecmds.h"
#include "commands/trigger.h"
#include "pgstat.h"
#include "storage/predicate.h"

#include "src/am/access.h"
#include "src/am/file.h"
#include "src/am/truncate.h"
#include "src/catalog/link.h"
#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/feed/observe.h"
#include "src/host/store.h"
#include "src/types/clock.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/follow.h"
#include "src/view/keyed/view.h"

static bool
holds_records(Relation rel)
{
	WideStore *store = wide_store_open_alone(RelationGetRelid(rel), NoLock);
	bool found = false;
	LsmInfo info;

	/* A damaged store can be truncated too. */
	if (lsm_info(store->db, wide_arena(CurrentMemoryContext), &info) != LSM_OK)
		found = true;
	for (int i = 0; !found && i < info.nlayers; i++)
		found = info.layers[i].records > 0;
	wide_store_close(store);
	return found;
}

static bool
is_disabled(Oid trigger)
{
	Relation catalog = table_open(TriggerRelationId, AccessShareLock);
	HeapTuple tuple = get_catalog_object_by_oid(catalog, Anum_pg_trigger_oid, trigger);

	table_close(catalog, AccessShareLock);
	return tuple == NULL || ((Form_pg_trigger) GETSTRUCT(tuple))->tgenabled == TRIGGER_DISABLED;
}

/* Those of a denormalized view depend on its source.  Some cleaners disable all triggers. */
static bool
has_working_triggers(Oid source)
{
	bool any = false;

	foreach_ptr(FormData_pg_depend, user, wide_dependencies_on(RelationRelationId, source))
	{
		if (user->classid == TriggerRelationId && is_disabled(user->objid))
			return false;
		any |= user->classid == TriggerRelationId;
	}
	return any;
}

static bool
is_kept_in_step(Oid relid)
{
	WideViewOptions options = wide_view_options(relid);

	if (OidIsValid(wide_feed_options(relid).base))
		return true;
	if (options.source == NULL || options.state == WIDE_VIEW_FILLING)
		return false;
	return options.denormalized ? OidIsValid(wide_summary_base(relid)) ||
									  has_working_triggers(wide_view_source(relid))
								: OidIsValid(wide_refilling_base(relid));
}

/* A scan of a store holds it twice.  TRUNCATE holds it once, if it names the store too. */
void
wide_empty_table(Relation table)
{
	WideStore *store = wide_store_open_unchecked(table, AccessExclusiveLock);

	if (store->rel->rd_refcnt > 2)
		CheckTableNotInUse(store->rel, "TRUNCATE");
	CheckTableForSerializableConflictIn(store->rel);
	wide_store_renew(store->rel);
	pgstat_count_truncate(store->rel);
	wide_store_close(store);
}

void
wide_empty_view(Oid relid, LOCKMODE mode)
{
	Relation view = try_table_open(relid, mode);

	if (view == NULL)
		return;
	CheckTableNotInUse(view, "TRUNCATE");
	wide_empty_table(view);
	table_close(view, NoLock);
}

bool
wide_prepare_truncation(Relation store)
{
	if (!OidIsValid(wide_store_table(RelationGetRelid(store))))
		return true;

	Relation table = table_open(wide_check_store_writable(store), AccessShareLock);
	List *views = wide_following_views(table);
	bool kept = is_kept_in_step(RelationGetRelid(table));

	wide_check_clock_for_write();

	/* The jobs of a parallel restore would deadlock over the views of an empty table. */
	if (views != NIL && !kept && holds_records(store))
		foreach_oid(view, views)
			wide_empty_view(view, AccessShareLock);
	wide_feeds_truncated(table);
	table_close(table, NoLock);
	return !kept;
}
