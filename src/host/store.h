/*
 * store.h
 *	  Opening the engine on a wide table's store.
 */
#ifndef WIDE_HOST_STORE_H
#define WIDE_HOST_STORE_H

#include "storage/lockdefs.h"

#include "src/catalog/table.h"

/* Cached for each store; open ones are shared within the backend. */
typedef struct WideStore
{
	Relation rel; /* the store itself */
	Lsm *db;
	uint64 judged_epoch;	/* of the manifest, when maintenance was last considered */
	uint64 announced_epoch; /* the same, when autovacuum was last told of expiring rows */
	uint64 detours;			/* of this process's reads, not yet added to the table's */
} WideStore;

/*
 * Opens the store of an open wide table and locks it until the transaction
 * ends: AccessShareLock to read, RowExclusiveLock to write, flush or compact.
 * Checks no privilege.
 */
extern WideStore *wide_store_open(Relation table, LOCKMODE mode);
extern void wide_store_close(WideStore *store);

/* The same without reading the store, for what must work on a damaged one. */
extern WideStore *wide_store_open_unchecked(Relation table, LOCKMODE mode);

/* The same by the store's own OID, for when its table cannot be had. */
extern WideStore *wide_store_open_alone(Oid store_relid, LOCKMODE mode);

/* Frees the memtables of the files that the transaction has dropped or replaced. */
extern void wide_store_before_commit(void);

extern void wide_store_at_end_of_transaction(void);

extern void wide_store_fail(const WideStore *store, LsmStatus status);

/* Turns any status but LSM_OK into an error. */
static inline void
wide_store_check(const WideStore *store, LsmStatus status)
{
	if (unlikely(status != LSM_OK))
		wide_store_fail(store, status);
}

/* In the current memory context. */
extern LsmInfo wide_store_info(WideStore *store);

/* Of every kind, dead ones too. */
extern uint64 wide_store_records(WideStore *store);

/* In between, others can append nothing.  The caller must not wait for a row, nor flush. */
extern void wide_store_hold_writes(WideStore *store);
extern void wide_store_release_writes(WideStore *store);

/* Records the table's present column types in its store. */
extern void wide_store_relabel(Relation table);

/* The engine's arenas are memory contexts. */
static inline LsmArena *
wide_arena(MemoryContext context)
{
	return (LsmArena *) context;
}

/* What the planner can know of a table without ANALYZE. */
typedef struct WideEstimate
{
	double records; /* versions that are not tombstones: at least the rows */
	double partitions;
	double pages;
	int tiers; /* sources that a read of one partition may merge */
} WideEstimate;

extern void wide_store_estimate(Relation table, WideEstimate *estimate);

#endif /* WIDE_HOST_STORE_H */
