/*
 * keylock.h
 *	  Taking hold of a key and reading its newest version, for lockers and writers.
 */
#ifndef WIDE_ROW_KEYLOCK_H
#define WIDE_ROW_KEYLOCK_H

#include "src/host/store.h"
#include "src/host/visibility.h"
#include "src/row/missing.h"

typedef struct WideKeyAccess
{
	const WideTable *table;
	WideStore *store;
	MemoryContext context;
	WideVisibility snapshot; /* with all of this transaction's writes */
	WideVisibility latest;
	LsmScan *scan; /* by latest, with dead rows; made when first needed */
	WideRecordRoom room;
} WideKeyAccess;

typedef enum WideHold
{
	WIDE_HOLD_SAME,	   /* the snapshot, as it was taken, sees the newest version */
	WIDE_HOLD_CHANGED, /* it does not */
	WIDE_HOLD_BUSY	   /* not locked, for want of waiting */
} WideHold;

/* The access must stay where it is, and lives in the current memory context. */
extern void wide_access_begin(WideKeyAccess *access, Relation rel, Snapshot snapshot);
extern void wide_access_end(WideKeyAccess *access);

static inline LsmRecord
wide_lock_of(WideKey key, LsmKind kind, LsmXid xid, CommandId cid)
{
	return (LsmRecord){.key = key.bytes,
					   .partition_len = key.partition_len,
					   .kind = kind,
					   .xid = xid,
					   .cid = cid,
					   .expiry = LSM_NEVER};
}

/* Writes a lock record.  Above READ COMMITTED, another transaction's change is 40001. */
extern WideHold wide_hold_key(WideKeyAccess *access, const LsmRecord *lock, bool nowait);

/* A key's newest version and then its older ones, or NULL; good until the next call. */
extern const LsmRecord *wide_newest_version(WideKeyAccess *access, WideKey key);
extern const LsmRecord *wide_older_version(WideKeyAccess *access);

/* The newest version in the current memory context, or NULL. */
extern LsmRecord *wide_copy_newest_version(WideKeyAccess *access, WideKey key);

/* An access by which nothing has expired, in the current memory context. */
extern WideKeyAccess *wide_timeless_access(Relation rel, Snapshot snapshot);

/* Whether a row that was read at that time may lack values that it has in the store. */
extern bool wide_has_expired_cells(const LsmRecord *row, int64 now);

/* For an observer: the row that was just replaced, with those values, in the current context. */
extern const LsmRecord *wide_replaced_row(WideKeyAccess *timeless, const LsmRecord *before);

extern void wide_report_concurrent_update(void);
extern void wide_report_triggered_change(void);

#endif /* WIDE_ROW_KEYLOCK_H */
