/*
 * feeds.h
 *	  Keeping a feed's hidden table with its table through DDL, dumps and upgrades.
 */
#ifndef WIDE_DDL_FEEDS_H
#define WIDE_DDL_FEEDS_H

#include "nodes/parsenodes.h"
#include "utils/rel.h"

/* Refuses a table that the caller may not give a feed of that name, and locks writers out. */
extern Relation wide_open_for_new_feed(Oid relid, const char *name);

/* After CREATE TRIGGER: links a hidden table to the table that the trigger names. */
extern void wide_link_feed_by_trigger(const CreateTrigStmt *statement);

/* After an ALTER of a wide table: its hidden tables take its owner and schema. */
extern void wide_feeds_follow(Oid relid);

/* After a wide table has got a new store, and before the former one is dropped. */
extern void wide_feeds_follow_store(Oid relid, Oid former);

/* Before an ALTER of any relation: refuses most of them for a feed's hidden table. */
extern void wide_protect_feed(Oid relid, const Node *statement);

/* Before a trigger of any relation is made, changed or dropped.  The name may be NULL. */
extern void wide_protect_feed_trigger(const RangeVar *table);

#endif /* WIDE_DDL_FEEDS_H */
