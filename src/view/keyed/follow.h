/*
 * follow.h
 *	  Keeping a table's immediate views in step with its writes.
 */
#ifndef WIDE_VIEW_KEYED_FOLLOW_H
#define WIDE_VIEW_KEYED_FOLLOW_H

#include "utils/rel.h"
#include "utils/snapshot.h"

#include "lsm.h"

typedef struct WideFollower WideFollower;

/* Lives in the current memory context.  NULL if no view needs to follow. */
extern WideFollower *wide_follower_begin(Relation base, Snapshot snapshot, CommandId cid);

/* To be called as WideWriteHooks.changed is. */
extern void wide_follower_changed(WideFollower *follower, const LsmRecord *before,
								  const LsmRecord *after);

/* Writes what is pending.  End the base's writer first. */
extern void wide_follower_end(WideFollower *follower);

/* The OIDs of the views that must be emptied when a table is. */
extern List *wide_following_views(Relation base);

/* Refuses, with 42809, to write to a view. */
extern void wide_check_writable(Relation rel);

/*
 * Lets statements write to one view, or to none with InvalidOid.  Returns the
 * one before, which the caller restores in PG_FINALLY.
 */
extern Oid wide_set_writable_view(Oid relid);

#endif /* WIDE_VIEW_KEYED_FOLLOW_H */
