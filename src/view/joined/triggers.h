/*
 * triggers.h
 *	  The triggers by which a copy follows its tables and their partitions.
 */
#ifndef WIDE_VIEW_JOINED_TRIGGERS_H
#define WIDE_VIEW_JOINED_TRIGGERS_H

#include "access/htup.h"
#include "nodes/pg_list.h"

/* What one of them says. */
typedef struct WideFollower
{
	Oid source;
	int root;
} WideFollower;

/* The source view that a trigger's condition names, or InvalidOid.  It may be NULL. */
extern Oid wide_trigger_source(const char *condition);

/* Of a row of pg_trigger.  The source is InvalidOid if the trigger is none of ours. */
extern WideFollower wide_trigger_follower(HeapTuple tuple, TupleDesc desc);

/* A WideFollower for each source that a relation's triggers name.  Takes no lock. */
extern List *wide_followers(Oid relid);

extern void wide_install_trigger_hook(void);

/* Locks writers out of a new copy's tables, which the caller must own, and makes its triggers. */
extern void wide_follow_tables(Oid source);

/* Gives a partition and all under it the triggers that they do not inherit, or takes them away. */
extern void wide_follow_partition(const WideFollower *follower, Oid relid);
extern void wide_leave_partition(const WideFollower *follower, Oid relid);

/* ENABLE TRIGGER leaves them blind to logical replication, which this undoes. */
extern void wide_fire_always(Oid relid);

/* The root of the tree, if a table and its partitions have all their triggers at work; or -1. */
extern int wide_followed_root(Oid source, Oid relid);

#endif /* WIDE_VIEW_JOINED_TRIGGERS_H */
