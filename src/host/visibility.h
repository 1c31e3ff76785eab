/*
 * visibility.h
 *	  Transactions and snapshots, as the engine sees them.
 *
 * The engine stores 64-bit transaction ids, and no hint bits.
 */
#ifndef WIDE_HOST_VISIBILITY_H
#define WIDE_HOST_VISIBILITY_H

#include "utils/rel.h"
#include "utils/snapshot.h"

#include "lsm.h"

typedef struct WideVisibility
{
	LsmView view;
	Snapshot snapshot;
	LsmXid xmax;
	CommandId own_before;  /* of this transaction, it sees the commands before this */
	Relation serializable; /* the store, if reads must report their conflicts */
	LsmXid passed_over;	   /* a running writer that wide_see_latest() did not see */
} WideVisibility;

/* What a snapshot sees.  With a store, reads count under SERIALIZABLE. */
extern void wide_see_snapshot(WideVisibility *visibility, Snapshot snapshot, Relation store);

/* What a snapshot sees, and all that this transaction has written. */
extern void wide_see_snapshot_and_own(WideVisibility *visibility, Snapshot snapshot);

/* All that has committed or is this transaction's.  The snapshot must be held. */
extern void wide_see_latest(WideVisibility *visibility, Snapshot snapshot);

/* The full form of a transaction id that is within two billion of the next. */
extern LsmXid wide_full_xid(TransactionId xid);

/* Assigns one to the present (sub)transaction if need be. */
extern LsmXid wide_current_xid(void);

extern bool wide_is_own_xid(LsmXid xid);

/*
 * Predicate locks, which are on a row, on a partition, or on the store.  To
 * them a token is a page number, and a clustering key a place on that page.
 */
extern void wide_predicate_lock_row(Relation store, const LsmRecord *key, Snapshot snapshot);
extern void wide_predicate_lock_range(Relation store, const LsmRange *range, Snapshot snapshot);

/* To be called once a record is written. */
extern void wide_check_predicate_locks(Relation store, const LsmRecord *record);

#endif /* WIDE_HOST_VISIBILITY_H */
