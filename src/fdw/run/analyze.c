/*
 * analyze.c
 *	  Sampling a wide table's rows for ANALYZE.
 *
 * A partition's rows lie together, so a sample of blocks would misjudge how many
 * partitions there are.  Every row is read, and a reservoir keeps the sample.
 */
#include "postgres.h"

#include "commands/vacuum.h"
#include "utils/sampling.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/fdw/run/analyze.h"
#include "src/host/statistics.h"
#include "src/row/reader.h"
#include "src/view/keyed/index.h"

static void
report_live_rows(Relation rel, double live)
{
	WideStore *store = wide_store_open(rel, AccessShareLock);

	wide_report_live_rows(store, (int64) live);
	wide_store_close(store);
}

static int
sample_rows(Relation rel, int elevel, HeapTuple *rows, int wanted, double *total, double *dead)
{
	Snapshot snapshot = RegisterSnapshot(GetTransactionSnapshot());
	WideReader *reader = wide_reader_begin(rel, snapshot, &(WideReadOptions){.all_columns = true});
	TupleTableSlot *slot = MakeSingleTupleTableSlot(RelationGetDescr(rel), &TTSOpsVirtual);
	ReservoirStateData reservoir;
	double to_skip = -1;
	int count = 0;

	reservoir_init_selection_state(&reservoir, wanted);
	wide_reader_seek(reader, &(LsmRange){0});
	for (*total = 0; wide_reader_next(reader, slot); *total += 1)
	{
		vacuum_delay_point(true);
		if (count < wanted)
		{
			rows[count++] = ExecCopySlotHeapTuple(slot);
			continue;
		}
		if (to_skip < 0)
			to_skip = reservoir_get_next_S(&reservoir, *total, wanted);
		if (to_skip-- <= 0)
		{
			int victim = (int) (wanted * sampler_random_fract(&reservoir.randstate));

			heap_freetuple(rows[victim]);
			rows[victim] = ExecCopySlotHeapTuple(slot);
		}
	}
	*dead = (double) wide_reader_stats(reader)->tombstones;

	ExecDropSingleTupleTableSlot(slot);
	wide_reader_end(reader);
	UnregisterSnapshot(snapshot);
	report_live_rows(rel, *total);
	ereport(elevel,
			errmsg("\"%s\": table contains %.0f rows and %.0f tombstones; %d rows in sample",
				   RelationGetRelationName(rel), *total, *dead, count));

	/* pg_stats would show an index's values to roles that have no rights on its base. */
	return wide_is_index(rel) ? 0 : count;
}

bool
wide_analyze(Relation rel, AcquireSampleRowsFunc *sample, BlockNumber *pages)
{
	WideEstimate size;

	/* A partitioned table samples nothing from a partition that has no pages. */
	wide_store_estimate(rel, &size);
	*pages = (BlockNumber) Max(size.pages, 1);
	*sample = sample_rows;
	return true;
}
