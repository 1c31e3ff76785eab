/*
 * feed_link.c
 *	  Recording and finding the feeds of a table.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_class.h"
#include "foreign/foreign.h"
#include "utils/acl.h"
#include "utils/inval.h"
#include "utils/memutils.h"

#include "src/catalog/feed_link.h"
#include "src/catalog/lookup.h"
#include "src/catalog/options.h"
#include "src/catalog/table.h"
#include "src/compat.h"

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
	foreach_oid(whole, wide_bound_relations(relid, DEPENDENCY_AUTO, true))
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

	foreach_oid(part, wide_bound_relations(base, DEPENDENCY_AUTO, false))
		if (wide_is_feed(part))
			feeds = lappend_oid(feeds, part);
	return feeds;
}

List *
wide_all_feeds(void)
{
	List *feeds = NIL;

	foreach_oid(relid, wide_foreign_tables())
		if (wide_is_feed(relid) && OidIsValid(feed_base(relid)))
			feeds = lappend_oid(feeds, relid);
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

/* Grants on columns do not do, since a feed has the values of columns that have been dropped. */
void
wide_check_feed_privileges(Oid relid, Oid role)
{
	WideFeedOptions feed = wide_feed_options(relid);

	if (feed.name == NULL ||
		(OidIsValid(feed.base) ? pg_class_aclcheck(feed.base, role, ACL_SELECT) == ACLCHECK_OK
							   : object_ownercheck(RelationRelationId, relid, role)))
		return;
	ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("permission denied for feed \"%s\"", feed.name),
			errdetail("Reading a feed needs SELECT on the whole of its table."));
}
