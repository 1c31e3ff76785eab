/*
 * vacuum.c
 *	  VACUUM of a store, which maintains it and freezes it.
 */
#include "postgres.h"

#include "access/multixact.h"
#include "access/relation.h"
#include "commands/vacuum.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/autovacuum.h"
#include "storage/bufmgr.h"
#include "utils/timestamp.h"

#include "src/am/routines.h"
#include "src/catalog/link.h"
#include "src/compat.h"
#include "src/host/horizon.h"
#include "src/host/progress.h"
#include "src/host/revisit.h"
#include "src/host/standby.h"
#include "src/host/statistics.h"
#include "src/host/visibility.h"

static LsmXid
freeze_limit(const VacuumParams *params, LsmXid xmin)
{
	int age = params->freeze_min_age >= 0 ? params->freeze_min_age : vacuum_freeze_min_age;

	age = Min(age, autovacuum_freeze_max_age / 2);
	return xmin > (LsmXid) age ? xmin - age : 0;
}

/*
 * Rows that will expire, or whose freezing is delayed, are reported as dead
 * tuples, so that autovacuum keeps returning.  An id is used up so that the
 * horizon can pass this visit's time.
 */
static void
report_vacuum(WideStore *store, const LsmHorizon *horizon, TimestampTz started)
{
	Relation rel = store->rel;
	LsmXid oldest = horizon->xmin;
	bool updated;
	LsmInfo info = wide_store_info(store);

	for (int i = 0; i < info.nlayers; i++)
		if (info.layers[i].min_xid != LSM_FROZEN)
			oldest = Min(oldest, info.layers[i].min_xid);

	bool revisit =
		wide_holds_expiring(store) || (horizon->freeze_age > 0 && oldest < horizon->xmin);

	if (revisit)
		wide_current_xid();

	vac_update_relstats(rel, RelationGetNumberOfBlocks(rel), 0, 0, 0, false, (TransactionId) oldest,
						InvalidMultiXactId, &updated, &updated, false);
	pgstat_report_vacuum(RelationGetRelid(rel), false, wide_row_counts(RelationGetRelid(rel)).live,
						 revisit ? wide_enough_dead_tuples() : 0, started);
}

/* Without the table the runs compress less well, but wraparound is still prevented. */
static void
vacuum_store(Relation rel, VacuumParams *params, BufferAccessStrategy strategy)
{
	TimestampTz started = GetCurrentTimestamp();
	Oid relid = wide_store_table(RelationGetRelid(rel));
	Relation table = wide_try_table_of(RelationGetRelid(rel));
	WideStore *store = table != NULL ? wide_store_open_unchecked(table, NoLock)
									 : wide_store_open_alone(RelationGetRelid(rel), NoLock);
	LsmHorizon horizon = wide_horizon(table, store);

	horizon.keep_length = params->truncate == VACOPTVALUE_DISABLED ||
						  (MyBackendType == B_AUTOVAC_WORKER && wide_spares_standbys(false));
	/* Autovacuum returns after every thousand writes, which is too often for that. */
	horizon.thorough = MyBackendType != B_AUTOVAC_WORKER;
	wide_progress_begin(relid, "vacuum", "bytes");
	wide_store_check(store, lsm_freeze(store->db, &horizon, freeze_limit(params, horizon.xmin)));
	wide_progress_end();
	wide_report_maintenance(relid, store);
	report_vacuum(store, &horizon, started);

	wide_store_close(store);
	if (table != NULL)
		relation_close(table, NoLock);
}

void
wide_add_vacuum_routines(TableAmRoutine *routine)
{
	routine->relation_vacuum = vacuum_store;
}
