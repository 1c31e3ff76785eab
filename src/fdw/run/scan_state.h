/*
 * scan_state.h
 *	  What the files that execute a scan share.
 */
#ifndef WIDE_FDW_RUN_SCAN_STATE_H
#define WIDE_FDW_RUN_SCAN_STATE_H

#include "executor/executor.h"
#include "foreign/fdwapi.h"

#include "src/fdw/run/rowmark.h"
#include "src/fdw/run/sieve.h"
#include "src/fdw/run/through_view.h"
#include "src/range/cursor.h"
#include "src/row/rowlock.h"

typedef struct WideParallelScan WideParallelScan;
typedef struct WideAggregator WideAggregator;

/* ForeignScanState.fdw_state.  It lives in the query's memory context. */
typedef struct WideScan
{
	ForeignScanState *node;
	const ForeignScan *plan;
	const WideScanSpec *spec;

	int nvalues;
	NullableDatum *values;
	ExprState **value_exprs; /* NULL for a constant */

	MemoryContext ranges_context; /* reset at each start */
	WideRanges ranges;
	bool started; /* since the last rescan */
	bool plain;	  /* started, and the cursor's rows go to the executor as they are */

	WideCursor cursor; /* open from the first start */
	bool open;
	bool can_recheck;	/* it reads the columns of the pushed-down conditions */
	LsmScanStats stats; /* of cursors that have been closed, and of workers */
	TupleTableSlot *slot;

	ExprState *pushed;	/* compiled when first needed */
	ExprState *filters; /* the node's qual, where it is not left to the executor */

	WideSieve *sieve; /* made when first needed */
	int until_sieve; /* rows to read before it is worth setting; 0 if it is set, or never will be */
	bool sifting;	 /* it is set */
	bool takes_slabs; /* the aggregator does, in place of their rows */

	WideRoute *route;
	WideLocker *locker; /* for the target of an UPDATE or DELETE */
	TupleTableSlot *locked;
	uint64 ntargets;		 /* rows that have passed */
	struct WideSweep *sweep; /* takes them, while a DELETE tries that */
	WideRowIds *row_ids;
	WideParallelScan *shared; /* of a parallel scan */
	WideAggregator *aggregator;
} WideScan;

/* The next row that passes, or NULL.  It resets the node's per-tuple memory. */
extern TupleTableSlot *wide_scan_next(WideScan *scan);

/* The steps of that.  The cursor's next row or NULL, and what is left of it after the filters. */
extern void wide_scan_start(WideScan *scan);
extern TupleTableSlot *wide_scan_read(WideScan *scan);
extern TupleTableSlot *wide_scan_admit(WideScan *scan, TupleTableSlot *row);

/* Takes and sifts the slab that follows the cursor's last row.  False if there is none. */
extern bool wide_scan_sift(WideScan *scan);

/* Whether a row passes the conditions that were pushed down. */
extern bool wide_scan_recheck(WideScan *scan, TupleTableSlot *row);

/* The key of the last row that the scan read. */
extern WideKey wide_scan_key(const WideScan *scan);

static inline bool
wide_scan_check(WideScan *scan, ExprState *qual, TupleTableSlot *row)
{
	ExprContext *econtext = scan->node->ss.ps.ps_ExprContext;

	econtext->ecxt_scantuple = row;
	return ExecQual(qual, econtext);
}

/* ---- target.c ---- */

extern void wide_target_begin(WideScan *scan);

/* Locks a row that passed.  Returns its newest version if that passes too, or NULL. */
extern TupleTableSlot *wide_target_lock(WideScan *scan, TupleTableSlot *row);

/* ---- parallel.c ---- */

extern void wide_add_parallel_routines(FdwRoutine *routine);

/* Starts the cursor on a slice that no process has taken.  False if none is left. */
extern bool wide_take_slice(WideScan *scan);

#endif /* WIDE_FDW_RUN_SCAN_STATE_H */
