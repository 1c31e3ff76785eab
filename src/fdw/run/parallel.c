/*
 * parallel.c
 *	  Sharing a scan of a whole table among processes.
 *
 * Tokens are hashes, so equal slices of them hold about equal numbers of
 * partitions.  Each process takes the next slice when it has finished one.
 * Workers inherit the leader's snapshot, start times and settings, and so agree
 * with it on what has expired.
 */
#include "postgres.h"

#include "access/parallel.h"
#include "storage/spin.h"

#include "src/compat.h"
#include "src/fdw/run/scan.h"
#include "src/fdw/run/scan_state.h"

/* Enough to even out skew, and few enough that the blocks read twice do not matter. */
#define SLICES 64

struct WideParallelScan
{
	slock_t mutex;
	uint32 next_slice;
	LsmScanStats stats; /* of the workers that have finished */
};

bool
wide_take_slice(WideScan *scan)
{
	SpinLockAcquire(&scan->shared->mutex);

	uint32 slice = scan->shared->next_slice;

	scan->shared->next_slice += slice < SLICES;
	SpinLockRelease(&scan->shared->mutex);
	if (slice == SLICES)
		return false;

	MemoryContext caller = MemoryContextSwitchTo(scan->ranges_context);

	wide_cursor_start(&scan->cursor, wide_ranges_slice(&scan->ranges, slice, SLICES), false);
	MemoryContextSwitchTo(caller);
	return true;
}

static Size
estimate_shared(ForeignScanState *node, ParallelContext *context)
{
	return sizeof(WideParallelScan);
}

static void
attach_worker(ForeignScanState *node, shm_toc *toc, void *shared)
{
	((WideScan *) node->fdw_state)->shared = shared;
}

static void
initialize_shared(ForeignScanState *node, ParallelContext *context, void *memory)
{
	WideParallelScan *shared = memset(memory, 0, sizeof(WideParallelScan));

	SpinLockInit(&shared->mutex);
	((WideScan *) node->fdw_state)->shared = shared;
}

/* No worker is running. */
static void
reinitialize_shared(ForeignScanState *node, ParallelContext *context, void *shared)
{
	((WideParallelScan *) shared)->next_slice = 0;
}

/* A worker leaves its counts for the leader, which must let go of the memory now. */
static void
shutdown_scan(ForeignScanState *node)
{
	WideScan *scan = node->fdw_state;
	WideParallelScan *shared = scan->shared;

	if (shared == NULL)
		return;

	LsmScanStats own = wide_scan_stats(node);

	SpinLockAcquire(&shared->mutex);
	if (IsParallelWorker())
		wide_add_stats(&shared->stats, &own);
	else
		wide_add_stats(&scan->stats, &shared->stats);
	SpinLockRelease(&shared->mutex);
	scan->shared = NULL;
}

void
wide_add_parallel_routines(FdwRoutine *routine)
{
	routine->EstimateDSMForeignScan = estimate_shared;
	routine->InitializeDSMForeignScan = initialize_shared;
	routine->ReInitializeDSMForeignScan = reinitialize_shared;
	routine->InitializeWorkerForeignScan = attach_worker;
	routine->ShutdownForeignScan = shutdown_scan;
}
