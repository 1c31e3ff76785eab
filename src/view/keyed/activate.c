/*
 * activate.c
 *	  Putting a view to work, once it has both its table and its source.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/dependency.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"

#include "src/catalog/link.h"
#include "src/catalog/options.h"
#include "src/view/keyed/activate.h"
#include "src/view/keyed/build.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/state.h"

static void
check_view(Oid relid)
{
	if (!OidIsValid(wide_view_base(relid)))
		return;

	Relation base = table_open(wide_view_base(relid), AccessShareLock);
	Relation rel = table_open(relid, AccessShareLock);

	wide_view_check(rel, base);
	table_close(rel, NoLock);
	table_close(base, NoLock);
}

/* A restored view calls itself ready, whatever its base came to hold before the two were linked. */
static void
catch_up_with_base(Oid relid)
{
	WideViewOptions options = wide_view_options(relid);
	Oid base = wide_view_base(relid);

	if (!OidIsValid(base) || options.manual || options.state != WIDE_VIEW_READY)
		return;
	LockRelationOid(base, ShareLock);
	if (!wide_was_ever_written(base) && !wide_was_ever_written(relid))
		return;
	if (OidIsValid(wide_table_store(relid)))
	{
		wide_view_refresh(relid);
		return;
	}

	Relation rel = table_open(relid, ShareUpdateExclusiveLock);

	wide_view_set_state(rel, WIDE_VIEW_FILLING);
	table_close(rel, NoLock);
	ereport(WARNING,
			errmsg("wide view \"%s\" has no store, and will not be used", get_rel_name(relid)),
			errhint("Restore its store, and call wide.refresh_view()."));
}

void
wide_activate_view(Oid relid)
{
	Oid view = get_rel_relkind(relid) == RELKIND_VIEW ? wide_source_view(relid) : relid;
	ObjectAddress whole = {RelationRelationId, view, 0};
	ObjectAddress part = {RelationRelationId, wide_view_source(view), 0};

	if (!OidIsValid(part.objectId))
		return;
	if (wide_source_view(part.objectId) != view)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
				errmsg("\"%s\" is already the source of another wide view",
					   get_rel_name(part.objectId)));
	check_view(view);

	/* For when the view goes with the extension, which takes the event triggers along. */
	deleteDependencyRecordsForClass(RelationRelationId, part.objectId, RelationRelationId,
									DEPENDENCY_AUTO);
	recordDependencyOn(&part, &whole, DEPENDENCY_AUTO);
	catch_up_with_base(view);
}
