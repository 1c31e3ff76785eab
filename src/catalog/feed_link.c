/*
 * feed_link.c
 *	  Recording and finding the feeds of a table.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_class.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_foreign_table.h"
#include "foreign/foreign.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/memutils.h"

#include "src/catalog/feed_link.h"
#include "src/catalog/options.h"
#include "src/catalog/table.h"
#include "src/compat.h"

/* The relations that go with this one or, with upward, that it goes with. */
static List *
companions(Oid relid, bool upward)
{
	Relation catalog = table_open(DependRelationId, AccessShareLock);
	List *found = NIL;
	ScanKeyData keys[2];
	HeapTuple tuple;

	ScanKeyInit(&keys[0], upward ? Anum_pg_depend_classid : Anum_pg_depend_refclassid,
				BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(RelationRelationId));
	ScanKeyInit(&keys[1], upward ? Anum_pg_depend_objid : Anum_pg_depend_refobjid,
				BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(relid));

	SysScanDesc scan = systable_beginscan(
		catalog, upward ? DependDependerIndexId : DependReferenceIndexId, true, NULL, 2, keys);

	while ((tuple = systable_getnext(scan)) != NULL)
	{
		Form_pg_depend form = (Form_pg_depend) GETSTRUCT(tuple);

		if (form->deptype == DEPENDENCY_AUTO && form->classid == form->refclassid)
			found = lappend_oid(found, upward ? form->refobjid : form->objid);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	list_sort(found, list_oid_cmp);
	return found;
}

static const char *
feed_name(Oid relid)
{
	return wide_is_wide(relid) ? wide_option(GetForeignTable(relid)->options, "feed") : NULL;
}

bool
wide_is_feed(Oid relid)
{
	return feed_name(relid) != NULL;
}

/* A partition goes with its parent too, but that is no wide table. */
static Oid
feed_base(Oid relid)
{
	foreach_oid(whole, companions(relid, true))
		if (wide_is_wide(whole))
			return whole;
	return InvalidOid;
}

WideFeedOptions
wide_feed_options(Oid relid)
{
	if (!wide_is_feed(relid))
		return (WideFeedOptions){0};

	List *options = GetForeignTable(relid)->options;

	return (WideFeedOptions){.name = wide_option(options, "feed"),
							 .base = feed_base(relid),
							 .old_rows = wide_bool_option(options, "old_rows"),
							 .epoch = wide_option(options, "epoch")};
}

List *
wide_feeds_of(Oid base)
{
	List *feeds = NIL;

	foreach_oid(part, companions(base, false))
		if (wide_is_feed(part))
			feeds = lappend_oid(feeds, part);
	return feeds;
}

List *
wide_all_feeds(void)
{
	Relation catalog = table_open(ForeignTableRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, ForeignTableRelidIndexId, true, NULL, 0, NULL);
	List *feeds = NIL;
	HeapTuple tuple;

	while ((tuple = systable_getnext(scan)) != NULL)
	{
		Oid relid = ((Form_pg_foreign_table) GETSTRUCT(tuple))->ftrelid;

		if (wide_is_feed(relid) && OidIsValid(feed_base(relid)))
			feeds = lappend_oid(feeds, relid);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return feeds;
}

static Oid
find_among(List *feeds, const char *name)
{
	foreach_oid(relid, feeds)
	{
		const char *its_name = feed_name(relid);

		if (its_name != NULL && strcmp(its_name, name) == 0 && OidIsValid(feed_base(relid)))
			return relid;
	}
	return InvalidOid;
}

/* Those that were found before are tried first, so that a poll does not go through every table. */
Oid
wide_feed_named(const char *name)
{
	static List *found_before = NIL;
	Oid relid = find_among(found_before, name);

	if (OidIsValid(relid))
		return relid;

	List *feeds = wide_all_feeds();
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
	List *kept = list_copy(feeds);

	MemoryContextSwitchTo(caller);
	list_free(found_before);
	found_before = kept;
	return find_among(feeds, name);
}

void
wide_link_feed(Oid relid, Oid base)
{
	recordDependencyOn(&(ObjectAddress){RelationRelationId, relid, 0},
					   &(ObjectAddress){RelationRelationId, base, 0}, DEPENDENCY_AUTO);
	CacheInvalidateRelcacheByRelid(relid);
	CacheInvalidateRelcacheByRelid(base);
	CommandCounterIncrement();
}
