/*
 * analyze.c
 *	  Analyzing a wide table when its store is analyzed.
 *
 * Autovacuum, and ANALYZE with no names, pass over foreign tables but come to their
 * stores.  One ANALYZE cannot run within another, so the table's waits for the commit.
 *
 * A store claims to have no tuples (see revisit.c), and so autovacuum analyzes it after
 * a few changes.  Those are summed until they would be enough for the table.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "commands/vacuum.h"
#include "miscadmin.h"
#include "postmaster/autovacuum.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/am/analyze.h"
#include "src/compat.h"
#include "src/host/statistics.h"

typedef struct Visit
{
	Oid store_relid;
	WideRowCounts counts; /* before the store's ANALYZE, which finds no rows, has cleared it */
} Visit;

static List *visits = NIL; /* in TopTransactionContext */

static bool
is_due(Relation table, const WideRowCounts *counts)
{
	int64 changes = wide_add_unanalyzed(RelationGetRelid(table), counts->changes);

	return MyBackendType != B_AUTOVAC_WORKER ||
		   changes >
			   autovacuum_anl_thresh + autovacuum_anl_scale * Max(table->rd_rel->reltuples, 0);
}

static void
finish_visit(const Visit *visit)
{
	Relation table = wide_try_table_of(visit->store_relid);

	if (table == NULL)
		return;

	WideStore *store = wide_store_open_unchecked(table, NoLock);
	VacuumParams params = {.options = VACOPT_ANALYZE | VACOPT_SKIP_LOCKED, .log_min_duration = -1};

	wide_report_live_rows(store, visit->counts.live);
	wide_store_close(store);
	if (is_due(table, &visit->counts))
	{
		PushActiveSnapshot(GetTransactionSnapshot());
		analyze_rel(RelationGetRelid(table), NULL, &params, NIL, true, NULL);
		PopActiveSnapshot();
		CommandCounterIncrement();
	}
	relation_close(table, NoLock);
}

static void
at_end_of_transaction(XactEvent event, void *arg)
{
	List *due = visits;

	visits = NIL;
	if (event == XACT_EVENT_PRE_COMMIT)
		foreach_ptr(Visit, visit, due)
			finish_visit(visit);
}

void
wide_analyze_table_later(Relation store)
{
	static bool registered = false;
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	Visit *visit = palloc(sizeof(Visit));

	if (!registered)
		RegisterXactCallback(at_end_of_transaction, NULL);
	registered = true;
	*visit = (Visit){RelationGetRelid(store), wide_row_counts(RelationGetRelid(store))};
	visits = lappend(visits, visit);
	MemoryContextSwitchTo(caller);
}
