/*
 * index.h
 *	  Views that are indexes: their rows are readable only with the rights on their base.
 *
 * Nobody thinks of an index when revoking, while GRANT ON ALL TABLES reaches it.
 * A view is one if it has the option base_privileges, or if a column of its base
 * names it in cql_index, which is all that release 1.0.0 recorded.
 */
#ifndef WIDE_VIEW_KEYED_INDEX_H
#define WIDE_VIEW_KEYED_INDEX_H

#include "utils/rel.h"

/* Of an open wide table.  As quick as wide_views(). */
extern bool wide_is_index(Relation rel);

/* The same of any view, from the catalogs.  Takes no lock. */
extern bool wide_is_declared_index(Oid relid);

/*
 * If a wide table is an index, refuses a role that lacks SELECT on a column of
 * the base that it is made from.  The index's own privileges are the caller's to check.
 */
extern void wide_check_index_privileges(Relation rel, Oid role);

#endif /* WIDE_VIEW_KEYED_INDEX_H */
