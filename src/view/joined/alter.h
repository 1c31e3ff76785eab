/*
 * alter.h
 *	  Keeping immediate copies right through DDL on what they read.
 */
#ifndef WIDE_VIEW_JOINED_ALTER_H
#define WIDE_VIEW_JOINED_ALTER_H

#include "nodes/nodes.h"

/* To be called at the start and at the end of each DDL statement. */
extern void wide_copies_before(Node *statement);
extern void wide_copies_after(Node *statement);

/* Why the copies whose triggers a table has cannot follow it, or NULL.  Locks no other table. */
extern const char *wide_follower_obstacle(Oid relid);

#endif /* WIDE_VIEW_JOINED_ALTER_H */
