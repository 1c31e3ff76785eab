/*
 * maintain.h
 *	  Flushing and compacting a store.  Checks no privilege.
 */
#ifndef WIDE_HOST_MAINTAIN_H
#define WIDE_HOST_MAINTAIN_H

#include "src/host/store.h"

/* These cover what has been written; rows still pending in a writer are not. */
extern void wide_flush(Relation table);
extern void wide_compact(Relation table);

/* Flushes the sealed logs. */
extern void wide_flush_sealed(Relation table);

/* Does one step of what is due.  False if nothing was, or somebody else is at it. */
extern bool wide_maintain(Relation table);

/* Opens a wide table and locks its store.  NULL if it is gone, or that would mean a wait. */
extern Relation wide_open_to_maintain(Oid relid);

/* After a write: hands what is due to a worker, or else flushes and owes the rest. */
extern void wide_request_maintenance(Relation table, WideStore *store);

/* After a read: calls for a worker once the table's detours would pay for a compaction. */
extern void wide_note_detours(Oid relid, WideStore *store, uint64 detours);

/* Before a write: does what this process owes, to any table, unless it may hold row locks. */
extern void wide_do_owed_maintenance(Relation table, WideStore *store);

#endif /* WIDE_HOST_MAINTAIN_H */
