/*
 * target.c
 *	  The scan of the table that an UPDATE or DELETE changes.
 *
 * PostgreSQL runs no EvalPlanQual for a foreign table, so the scan locks each
 * row itself, and hands on the newest version if that still passes.  It takes
 * the filters over from the executor, so that only rows that pass are locked,
 * and a row that has not changed is tested once.
 */
#include "postgres.h"

#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"

#include "src/compat.h"
#include "src/exec/modifier.h"
#include "src/exec/observer.h"
#include "src/fdw/run/modify.h"
#include "src/fdw/run/scan_state.h"

/* A DELETE that has locked so many rows tries to take the rest at once. */
#define ROWS_BEFORE_SWEEP 2048

static ResultRelInfo *
result_relation(const WideScan *scan)
{
	return scan->node->ss.ps.state->es_result_relations[scan->plan->scan.scanrelid - 1];
}

void
wide_target_begin(WideScan *scan)
{
	PlanState *state = &scan->node->ss.ps;
	Relation rel = scan->node->ss.ss_currentRelation;

	scan->filters = state->qual;
	state->qual = NULL;
	scan->locker =
		wide_observed_locker(rel, state->state->es_snapshot, state->state->es_output_cid);
	if (wide_updates_statics(result_relation(scan), state->state))
		wide_locker_include_statics(scan->locker);
	scan->locked = ExecInitExtraTupleSlot(state->state, RelationGetDescr(rel), &TTSOpsVirtual);
}

/* A sweep that fails leaves the scan to be done again, which nobody must notice. */
static WideSweep *
begin_sweep(const WideScan *scan)
{
	Node *conditions = (Node *) list_make2(scan->plan->scan.plan.qual, scan->plan->fdw_exprs);

	if (scan->spec->command != CMD_DELETE || contain_volatile_functions(conditions) ||
		contain_subplans(conditions))
		return NULL;
	return wide_begin_sweep(result_relation(scan), &scan->node->ss.ps);
}

/* Deletes the row of a key and all that follow.  Or else starts over, and gives the first row. */
static TupleTableSlot *
sweep_the_rest(WideScan *scan, WideKey key)
{
	Instrumentation *instrument = scan->node->ss.ps.instrument;
	WideSweep *sweep = scan->sweep;
	uint64 count;

	wide_sweep_add(sweep, key);
	wide_scan_next(scan);
	scan->sweep = NULL;
	if (!wide_sweep_end(sweep, &count))
	{
		scan->started = false;
		return wide_scan_next(scan);
	}
	wide_count_swept(result_relation(scan), count);
	if (instrument != NULL)
		InstrUpdateTupleCount(instrument, (double) count);
	return NULL;
}

TupleTableSlot *
wide_target_lock(WideScan *scan, TupleTableSlot *row)
{
	WideKey key = wide_scan_key(scan);

	/*
	 * Whether a partition survives a join is known only at the top of the plan,
	 * so there one that has no rows must go up as a row of its own.
	 */
	if (scan->spec->whole_partitions)
	{
		bool joined = scan->spec->joined;

		if (joined)
			wide_delete_statics_with_rows(result_relation(scan));
		else
			wide_delete_statics(result_relation(scan), key);
		if (key.bytes.len == key.partition_len)
			return joined ? row : NULL;
	}

	if (scan->sweep != NULL)
	{
		wide_sweep_add(scan->sweep, key);
		return NULL;
	}
	if (scan->ntargets++ == ROWS_BEFORE_SWEEP && (scan->sweep = begin_sweep(scan)) != NULL)
		return sweep_the_rest(scan, key);

	LockTupleMode mode =
		scan->spec->command == CMD_DELETE ? LockTupleExclusive : LockTupleNoKeyExclusive;
	WideLockResult result =
		wide_lock_row(scan->locker, key, mode, LockWaitBlock, false, scan->locked);

	if (result != WIDE_LOCK_UPDATED)
		return result == WIDE_LOCK_SAME ? row : NULL;

	scan->locked->tts_tableOid = row->tts_tableOid;
	scan->locked->tts_tid = row->tts_tid;
	if (wide_scan_recheck(scan, scan->locked) && wide_scan_check(scan, scan->filters, scan->locked))
		return scan->locked;
	return NULL;
}
