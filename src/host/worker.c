/*
 * worker.c
 *	  Starting a worker for a table, and its life.
 *
 * A worker starts on demand, takes a transaction for each step, and exits when
 * nothing is due.  It also exits when DDL waits for its locks: maintenance can
 * stop at any point, and keeps the runs that it has finished.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/ipc.h"
#include "storage/lmgr.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "src/host/env.h"
#include "src/host/maintain.h"
#include "src/host/shared.h"
#include "src/host/worker.h"
#include "src/settings.h"

/* A slot whose worker has not appeared in this time is taken to be free. */
#define START_TIMEOUT_MS 10000

#define CHECKS_PER_LOOK 64
#define LOOK_INTERVAL_MS 100

static WideWorkerSlot *my_slot = NULL;
static Oid my_store = InvalidOid;

static bool
is_free(const WideWorkerSlot *slot, TimestampTz now)
{
	return !OidIsValid(slot->table) ||
		   (slot->pid == 0 && TimestampDifferenceExceeds(slot->requested, now, START_TIMEOUT_MS));
}

BackgroundWorker
wide_worker_entry(const char *job, const char *function, Datum argument)
{
	BackgroundWorker entry = {.bgw_flags =
								  BGWORKER_SHMEM_ACCESS | BGWORKER_BACKEND_DATABASE_CONNECTION,
							  .bgw_start_time = BgWorkerStart_ConsistentState,
							  .bgw_restart_time = BGW_NEVER_RESTART,
							  .bgw_library_name = "$libdir/wide_fdw",
							  .bgw_main_arg = argument};

	snprintf(entry.bgw_name, BGW_MAXLEN, "wide_fdw %s", job);
	strlcpy(entry.bgw_type, entry.bgw_name, BGW_MAXLEN);
	strlcpy(entry.bgw_function_name, function, BGW_MAXLEN);
	return entry;
}

static bool
launch(int slot, TimestampTz requested)
{
	BackgroundWorker worker =
		wide_worker_entry("maintenance", "wide_worker_main", Int32GetDatum(slot));

	worker.bgw_start_time = BgWorkerStart_RecoveryFinished;
	memcpy(worker.bgw_extra, &requested, sizeof(requested));
	return RegisterDynamicBackgroundWorker(&worker, NULL);
}

/* A worker that is compacting will not flush for a while, so a flush gets another. */
bool
wide_request_worker(Oid table, bool flush_due)
{
	WideShared *shared = wide_shared();
	TimestampTz now = GetCurrentTimestamp();
	bool served = false;
	int vacant = -1;

	if (shared->is_private)
		return false;
	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	for (int i = 0; i < wide_max_workers; i++)
	{
		const WideWorkerSlot *slot = &shared->workers[i];

		if (is_free(slot, now))
			vacant = i;
		else if (slot->database == MyDatabaseId && slot->table == table)
			served |= !flush_due || !slot->compacting;
	}
	if (!served && vacant >= 0 && launch(vacant, now))
	{
		shared->workers[vacant] =
			(WideWorkerSlot){.database = MyDatabaseId, .table = table, .requested = now};
		served = true;
	}
	LWLockRelease(&shared->lock);
	return served;
}

static void
free_slot(int code, Datum arg)
{
	LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);
	my_slot->table = InvalidOid;
	LWLockRelease(&wide_shared()->lock);
}

static bool
take_slot(int index)
{
	WideShared *shared = wide_shared();
	WideWorkerSlot *slot = &shared->workers[index];
	TimestampTz requested;

	memcpy(&requested, MyBgworkerEntry->bgw_extra, sizeof(requested));
	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	if (OidIsValid(slot->table) && slot->pid == 0 && slot->requested == requested)
	{
		slot->pid = MyProcPid;
		my_slot = slot;
	}
	LWLockRelease(&shared->lock);

	if (my_slot != NULL)
		before_shmem_exit(free_slot, (Datum) 0);
	return my_slot != NULL;
}

static bool
somebody_waits(void)
{
	LockData *data = GetLockStatusData();
	bool waits = false;

	for (int i = 0; i < data->nelements; i++)
	{
		const LockInstanceData *lock = &data->locks[i];
		const LOCKTAG *tag = &lock->locktag;

		waits |= lock->waitLockMode >= ShareLock && tag->locktag_type == LOCKTAG_RELATION &&
				 tag->locktag_field1 == MyDatabaseId &&
				 (tag->locktag_field2 == my_slot->table || tag->locktag_field2 == my_store);
	}
	pfree(data->locks);
	pfree(data);
	return waits;
}

static void
yield_to_ddl(void)
{
	static unsigned checks = 0;
	static TimestampTz last_look = 0;

	if (++checks % CHECKS_PER_LOOK != 0)
		return;

	TimestampTz now = GetCurrentTimestamp();

	if (!TimestampDifferenceExceeds(last_look, now, LOOK_INTERVAL_MS))
		return;
	last_look = now;
	if (somebody_waits())
		proc_exit(0);
}

static void
set_compacting(bool compacting)
{
	LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);
	my_slot->compacting = compacting;
	LWLockRelease(&wide_shared()->lock);
}

static void
report_activity(const char *job, Relation table)
{
	pgstat_report_activity(STATE_RUNNING,
						   psprintf("%s of \"%s\"", job, RelationGetRelationName(table)));
}

static bool
take_step(void)
{
	bool worked = false;

	SetCurrentStatementStartTimestamp();
	StartTransactionCommand();

	Relation table = wide_open_to_maintain(my_slot->table);

	if (table != NULL)
	{
		my_store = wide_table(table)->store_relid;

		/* With the description cached, a long job need not hold back the horizon. */
		wide_store_close(wide_store_open(table, RowExclusiveLock));
		InvalidateCatalogSnapshot();

		set_compacting(false);
		report_activity("flush", table);
		wide_flush_sealed(table);
		set_compacting(true);
		report_activity("compaction", table);
		worked = wide_maintain(table);
		relation_close(table, NoLock);
	}
	CommitTransactionCommand();
	return worked;
}

/* These are set first, and outrank what the database and the role then bring. */
void
wide_connect_worker(Oid database)
{
	static const char *const settings[][2] = {
		{"statement_timeout", "0"},
		{"lock_timeout", "0"},
		{"transaction_timeout", "0"},
		{"idle_in_transaction_session_timeout", "0"},
		{"default_transaction_isolation", "read committed"},
		{"default_transaction_read_only", "off"},
		{"zero_damaged_pages", "off"},
		{"search_path", ""},
		{"wide.clock_offset", "0"},
	};

	for (size_t i = 0; i < lengthof(settings); i++)
		if (GetConfigOption(settings[i][0], true, false) != NULL)
			SetConfigOption(settings[i][0], settings[i][1], PGC_SUSET, PGC_S_OVERRIDE);
	BackgroundWorkerInitializeConnectionByOid(database, InvalidOid, BGWORKER_BYPASS_ALLOWCONN);
}

void
wide_worker_main(Datum slot)
{
	pqsignal(SIGTERM, die);
	BackgroundWorkerUnblockSignals();
	if (!take_slot(DatumGetInt32(slot)))
		return;

	/* Nothing that maintenance commits needs to wait for a synchronous standby. */
	SetConfigOption("synchronous_commit", "local", PGC_SUSET, PGC_S_OVERRIDE);
	wide_connect_worker(my_slot->database);
	wide_check_hook = yield_to_ddl;
	while (take_step())
		CHECK_FOR_INTERRUPTS();
}
