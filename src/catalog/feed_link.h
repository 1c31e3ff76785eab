/*
 * feed_link.h
 *	  The link between a wide table and the hidden tables of its feeds.
 *
 * A hidden table has the option "feed".  Like a store's, its link is in pg_depend,
 * where no role can forge it.  src/ddl/feeds.c tells how it passes through a dump.
 */
#ifndef WIDE_CATALOG_FEED_LINK_H
#define WIDE_CATALOG_FEED_LINK_H

#include "nodes/pg_list.h"

typedef struct WideFeedOptions
{
	const char *name; /* NULL if the table is not that of a feed */
	Oid base;		  /* InvalidOid until a restore has linked it */
	bool old_rows;
	const char *epoch; /* differs for each link, and so tells whose a cursor is */
} WideFeedOptions;

/* Any relation may be asked about, and none is locked. */
extern WideFeedOptions wide_feed_options(Oid relid);
extern bool wide_is_feed(Oid relid);

/* The OIDs of the hidden tables of a table's feeds, and of all the database's, ascending. */
extern List *wide_feeds_of(Oid base);
extern List *wide_all_feeds(void);

/* The hidden table of the feed with exactly that name, or InvalidOid. */
extern Oid wide_feed_named(const char *name);

/* The caller has locked both. */
extern void wide_link_feed(Oid relid, Oid base);

/*
 * Refuses, with 42501, a role that lacks SELECT on all of the table whose feed this hidden
 * table holds.  Any relation may be asked about, and none is locked.
 */
extern void wide_check_feed_privileges(Oid relid, Oid role);

#endif /* WIDE_CATALOG_FEED_LINK_H */
