/*
 * aggregate.c
 *	  Computing count, sum, avg, min and max in the scan.
 *
 * Rows come singly, and after each may come a slab of many.  The aggregates take a slab
 * as it is if they and all the filters can work on vectors.  If not, the rows of it that
 * pass the sieve come singly too.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "src/compat.h"
#include "src/fdw/run/accumulator.h"
#include "src/fdw/run/aggregate.h"
#include "src/fdw/run/group.h"

struct WideAggregator
{
	WideGroup *group;	   /* NULL with no GROUP BY */
	MemoryContext context; /* of one result */
	bool open;			   /* there is a result to give */
	bool finished;

	/* What has passed the filters, and is yet to be added. */
	TupleTableSlot *row;
	int slab_row; /* or LSM_SLAB_ROWS */

	int count;
	WideAccumulator accumulators[FLEXIBLE_ARRAY_MEMBER];
};

static void
ask_for_slabs(WideScan *scan)
{
	const WideAggregator *aggregator = scan->aggregator;

	for (int i = 0; i < aggregator->count; i++)
		if (!aggregator->accumulators[i].takes_slabs)
			return;
	if (aggregator->group != NULL && !wide_group_takes_slabs(aggregator->group))
		return;

	scan->sieve = wide_sieve_create(&scan->node->ss);
	scan->takes_slabs = scan->sieve->complete;
	if (!scan->takes_slabs)
		return;
	scan->sieve->slab.one_partition |= aggregator->group != NULL;
	for (int i = 0; i < aggregator->count; i++)
		if (aggregator->accumulators[i].operand.attnum != InvalidAttrNumber)
			wide_slab_use(&scan->sieve->slab, aggregator->accumulators[i].operand.attnum);
}

void
wide_aggregator_begin(WideScan *scan)
{
	ScanState *node = &scan->node->ss;
	List *arguments = wide_plan_exprs(scan->plan, WIDE_EXPRS_ARGUMENTS);
	WideAggregator *aggregator = palloc0(offsetof(WideAggregator, accumulators) +
										 list_length(arguments) * sizeof(WideAccumulator));

	aggregator->context =
		AllocSetContextCreate(CurrentMemoryContext, "wide aggregates", ALLOCSET_SMALL_SIZES);
	foreach_node(TargetEntry, entry, scan->plan->fdw_scan_tlist)
	{
		if (!IsA(entry->expr, Aggref))
			continue;
		wide_accumulator_init(&aggregator->accumulators[aggregator->count], (Aggref *) entry->expr,
							  list_nth(arguments, aggregator->count), node, aggregator->context);
		aggregator->count++;
	}
	if (scan->spec->group_keys > 0)
		aggregator->group = wide_group_create(scan, aggregator->context);

	scan->slot = ExecInitExtraTupleSlot(node->ps.state, RelationGetDescr(node->ss_currentRelation),
										&TTSOpsVirtual);
	scan->aggregator = aggregator;
	ask_for_slabs(scan);
}

static void
open_result(WideScan *scan)
{
	WideAggregator *aggregator = scan->aggregator;

	ExecStoreAllNullTuple(scan->node->ss.ss_ScanTupleSlot);
	MemoryContextReset(aggregator->context);
	for (int i = 0; i < aggregator->count; i++)
		aggregator->accumulators[i].tally = (WideTally){0};
	aggregator->open = true;
}

static TupleTableSlot *
close_result(WideScan *scan)
{
	WideAggregator *aggregator = scan->aggregator;
	TupleTableSlot *slot = scan->node->ss.ss_ScanTupleSlot;
	int first = slot->tts_tupleDescriptor->natts - aggregator->count;

	for (int i = 0; i < aggregator->count; i++)
	{
		NullableDatum result = wide_accumulator_result(&aggregator->accumulators[i]);

		slot->tts_values[first + i] = result.value;
		slot->tts_isnull[first + i] = result.isnull;
	}
	aggregator->open = false;
	return slot;
}

/* Sees that the open result is a key's.  False if another's must be given first. */
static bool
enter_group(WideScan *scan, WideKey key)
{
	WideAggregator *aggregator = scan->aggregator;

	if (aggregator->open)
		return wide_group_has(aggregator->group, key.bytes);
	open_result(scan);
	wide_group_open(aggregator->group, key, scan->slot);
	return true;
}

static inline bool
add_row(WideScan *scan)
{
	WideAggregator *aggregator = scan->aggregator;
	ExprContext *econtext = scan->node->ss.ps.ps_ExprContext;

	if (aggregator->group != NULL && !enter_group(scan, wide_scan_key(scan)))
		return false;
	econtext->ecxt_scantuple = aggregator->row;
	for (int i = 0; i < aggregator->count; i++)
		wide_accumulate_row(&aggregator->accumulators[i], econtext);
	aggregator->row = NULL;
	return true;
}

/* Adds as much of the slab as is in one stretch. */
static bool
add_slab(WideScan *scan)
{
	WideAggregator *aggregator = scan->aggregator;
	WideSlab *slab = &scan->sieve->slab;
	const LsmMask *passed = &scan->sieve->passed;
	int first = aggregator->slab_row;
	int end = slab->rows.count;

	if (aggregator->group != NULL)
	{
		if (!enter_group(scan,
						 (WideKey){wide_slab_key(slab, first), wide_scan_key(scan).partition_len}))
			return false;
		end = wide_group_end(aggregator->group, slab, passed, first);
	}
	for (int i = 0; i < aggregator->count; i++)
		wide_accumulate_slab(&aggregator->accumulators[i], slab, passed, first, end);
	aggregator->slab_row = lsm_mask_find(passed, end, true);
	return true;
}

/* Reads on until there may be something to add.  False at the end. */
static inline bool
read_on(WideScan *scan)
{
	WideAggregator *aggregator = scan->aggregator;

	if (!scan->takes_slabs)
		return (aggregator->row = wide_scan_next(scan)) != NULL;
	if (wide_scan_sift(scan))
	{
		aggregator->slab_row = lsm_mask_find(&scan->sieve->passed, 0, true);
		return true;
	}

	TupleTableSlot *row = wide_scan_read(scan);

	aggregator->row = row != NULL ? wide_scan_admit(scan, row) : NULL;
	return row != NULL;
}

static void
restart(WideScan *scan)
{
	WideAggregator *aggregator = scan->aggregator;

	aggregator->open = aggregator->finished = false;
	aggregator->row = NULL;
	aggregator->slab_row = LSM_SLAB_ROWS;
	if (aggregator->group != NULL)
		wide_group_rescan(aggregator->group);
	else
		open_result(scan);
	wide_scan_start(scan);
}

TupleTableSlot *
wide_aggregator_next(WideScan *scan)
{
	WideAggregator *aggregator = scan->aggregator;
	MemoryContext row_memory = scan->node->ss.ps.ps_ExprContext->ecxt_per_tuple_memory;

	if (!scan->started)
		restart(scan);
	while (!aggregator->finished)
	{
		if (aggregator->row == NULL && aggregator->slab_row == LSM_SLAB_ROWS)
			aggregator->finished = !read_on(scan);
		if (aggregator->row != NULL && !add_row(scan))
			break;
		if (aggregator->slab_row < LSM_SLAB_ROWS && !add_slab(scan))
			break;
		CHECK_FOR_INTERRUPTS();
		if (!row_memory->isReset)
			MemoryContextReset(row_memory);
	}
	return aggregator->open ? close_result(scan) : NULL;
}
