/*
 * alter.h
 *	  Keeping views whole through DDL on them, their sources and their bases.
 *
 * PostgreSQL guards what a source depends on.  What is left to do is to keep a
 * view and its source together, and both with the owner of their base.
 */
#ifndef WIDE_VIEW_KEYED_ALTER_H
#define WIDE_VIEW_KEYED_ALTER_H

#include "nodes/nodes.h"

/* For event triggers at the start and the end of any utility statement. */
extern void wide_views_before(Node *statement);
extern void wide_views_after(Node *statement);

/* Drops the view, if there is one, of a source that has just been dropped. */
extern void wide_views_source_dropped(Oid schema, const char *name, bool cascade);

#endif /* WIDE_VIEW_KEYED_ALTER_H */
