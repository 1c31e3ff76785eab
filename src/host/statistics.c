/*
 * statistics.c
 *	  What PostgreSQL's cumulative statistics say of a wide table.
 *
 * A foreign table has an entry of its own, of which PostgreSQL uses only what ANALYZE
 * sets.  So the time of its last vacuum stands for the last flush, and that of its last
 * autovacuum for the last compaction, and its inserts since a vacuum for the detours of
 * reads since that.  They last as long as other statistics do.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "pgstat.h"
#include "utils/pgstat_internal.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/host/revisit.h"
#include "src/host/statistics.h"

static PgStat_EntryRef *
lock_entry(Oid relid, PgStat_StatTabEntry **entry)
{
	PgStat_EntryRef *ref =
		pgstat_get_entry_ref_locked(PGSTAT_KIND_RELATION, MyDatabaseId, relid, false);

	*entry = &((PgStatShared_Relation *) ref->shared_stats)->stats;
	return ref;
}

WideRowCounts
wide_row_counts(Oid store_relid)
{
	PgStat_StatTabEntry *entry;
	PgStat_EntryRef *ref = lock_entry(store_relid, &entry);
	WideRowCounts counts = {wide_stats_live(entry), wide_stats_changes(entry)};

	pgstat_unlock_entry(ref);
	return counts;
}

void
wide_count_rows_read(WideStore *store, int64 count)
{
	if (pgstat_should_count_relation(store->rel))
		wide_stats_returned(store->rel->pgstat_info) += count;
}

void
wide_report_live_rows(WideStore *store, int64 live)
{
	pgstat_report_analyze(store->rel, live, 0, true, GetCurrentTimestamp());

	/* What a backend has counted is added to the statistics after this has set them. */
	if (wide_holds_expiring(store))
		wide_summon_vacuum(store->rel);
}

int64
wide_add_unanalyzed(Oid relid, int64 changes)
{
	PgStat_StatTabEntry *entry;
	PgStat_EntryRef *ref = lock_entry(relid, &entry);
	int64 all = wide_stats_changes(entry) += changes;

	pgstat_unlock_entry(ref);
	return all;
}

int64
wide_add_detours(Oid relid, int64 detours)
{
	PgStat_StatTabEntry *entry;
	PgStat_EntryRef *ref = lock_entry(relid, &entry);
	int64 all = wide_stats_inserts(entry) += detours;

	pgstat_unlock_entry(ref);
	return all;
}

void
wide_report_maintenance(Oid relid, WideStore *store)
{
	LsmWork work = lsm_take_work(store->db);

	if (!OidIsValid(relid) || (!work.flushed && !work.compacted))
		return;

	TimestampTz now = GetCurrentTimestamp();
	PgStat_StatTabEntry *entry;
	PgStat_EntryRef *ref = lock_entry(relid, &entry);

	if (work.flushed)
		wide_stats_vacuumed(entry) = now;
	if (work.compacted)
	{
		wide_stats_autovacuumed(entry) = now;
		wide_stats_inserts(entry) = 0;
	}
	pgstat_unlock_entry(ref);
}
