/*
 * worker.c
 *	  Starting the worker of a database's feeds, and its life.
 *
 * There is one while any alarm is set.  It sleeps until the first is due, and only then
 * connects.  After a round it starts its successor and exits, so it is never long in
 * the way of DROP DATABASE, or of copying the database.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/bgworker.h"
#include "postmaster/interrupt.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/feed/expire.h"
#include "src/feed/worker.h"
#include "src/host/revisit.h"
#include "src/host/shared.h"
#include "src/host/worker.h"

#define NAP_MS 500

/* A worker that has not appeared in this time is not going to. */
#define START_TIMEOUT_MS 10000

/* It connects this often even if nothing is due, to learn that its database or feed is gone. */
#define MAX_SLEEP_MS 60000
#define SLEEP_AFTER_ERROR_MS 10000

/* How long one feed's backlog may keep the others waiting. */
#define TURN_MS 5000

static WideFeedSlot *my_slot = NULL;

/* The slot's time while this worker has taken it away for a round; else DT_NOEND. */
static TimestampTz taken = DT_NOEND;
static bool connected = false;

/* ---- Starting one.  The caller holds the lock of the shared state. ---- */

static bool
launch(WideFeedSlot *slot)
{
	BackgroundWorker worker = wide_worker_entry("feeds", "wide_feed_worker_main",
												Int32GetDatum(slot - wide_shared()->feed_workers));
	TimestampTz now = GetCurrentTimestamp();

	memcpy(worker.bgw_extra, &now, sizeof(now));
	if (!RegisterDynamicBackgroundWorker(&worker, NULL))
		return false;
	slot->pid = 0;
	slot->requested = now;
	return true;
}

static WideFeedSlot *
slot_of(Oid database)
{
	for (int i = 0; i < WIDE_MAX_FEED_WORKERS; i++)
		if (wide_shared()->feed_workers[i].database == database)
			return &wide_shared()->feed_workers[i];
	return NULL;
}

static bool
has_worker(const WideFeedSlot *slot)
{
	return slot->pid != 0 ||
		   !TimestampDifferenceExceeds(slot->requested, GetCurrentTimestamp(), START_TIMEOUT_MS);
}

/* A new slot knows nothing of the alarms that there are, so its first round looks at all. */
static bool
want_worker(TimestampTz due)
{
	WideFeedSlot *slot = slot_of(MyDatabaseId);

	if (slot == NULL && due == DT_NOEND)
		return true;
	if (slot == NULL && (slot = slot_of(InvalidOid)) != NULL)
		*slot = (WideFeedSlot){.database = MyDatabaseId, .due = DT_NOBEGIN};
	if (slot == NULL)
		return false;
	slot->due = Min(slot->due, due);
	return has_worker(slot) || launch(slot);
}

void
wide_wake_feed_worker(TimestampTz due)
{
	static bool warned = false;
	WideShared *shared = wide_shared();

	if (IsBinaryUpgrade)
		return;
	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);

	bool served = (!shared->is_private || due == DT_NOEND) && want_worker(due);

	LWLockRelease(&shared->lock);
	if (!served && !warned)
		ereport(WARNING, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				errmsg("could not start a worker to add expiries to feeds"),
				errdetail("They are added when one can be started, and none is lost."),
				errhint("Raise \"max_worker_processes\"."));
	warned |= !served;
}

void
wide_revive_feed_worker(void)
{
	wide_wake_feed_worker(DT_NOEND);
}

static void
on_first_use(bool in_database)
{
	wide_wake_feed_worker(in_database && wide_all_feeds() != NIL ? DT_NOBEGIN : DT_NOEND);
}

void
wide_register_feed_worker(void)
{
	wide_first_use_hook = on_first_use;
}

/* ---- Its life ---- */

/* False if a successor is wanted and cannot be had, so that the slot is still this worker's. */
static bool
hand_over(void)
{
	bool done = true;

	LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);
	my_slot->due = Min(my_slot->due, taken);
	taken = DT_NOEND;
	if (my_slot->due == DT_NOEND)
		my_slot->database = InvalidOid;
	else
		done = launch(my_slot);
	LWLockRelease(&wide_shared()->lock);
	if (done)
		my_slot = NULL;
	return done;
}

/* One that fails as it connects has lost its database.  Any other leaves a successor, if it can. */
static void
on_exit_early(int code, Datum arg)
{
	bool lost_database = code != 0 && !connected;

	LWLockReleaseAll();
	if (my_slot == NULL || (!lost_database && hand_over()))
		return;
	LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);
	my_slot->pid = 0;
	my_slot->requested = 0;
	if (lost_database)
		my_slot->database = InvalidOid;
	LWLockRelease(&wide_shared()->lock);
}

static bool
take_slot(int index)
{
	WideShared *shared = wide_shared();
	WideFeedSlot *slot = &shared->feed_workers[index];
	TimestampTz requested;

	memcpy(&requested, MyBgworkerEntry->bgw_extra, sizeof(requested));
	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	if (OidIsValid(slot->database) && slot->pid == 0 && slot->requested == requested)
	{
		slot->pid = MyProcPid;
		my_slot = slot;
	}
	LWLockRelease(&shared->lock);

	if (my_slot != NULL)
		before_shmem_exit(on_exit_early, (Datum) 0);
	return my_slot != NULL;
}

static void
nap(long milliseconds)
{
	WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, milliseconds,
			  PG_WAIT_EXTENSION);
	ResetLatch(MyLatch);
	if (ShutdownRequestPending)
		proc_exit(0);
	CHECK_FOR_INTERRUPTS();
}

/* The latch may end a nap at once, as a new process's does, and a busy row is always due. */
static void
sleep_until_due(void)
{
	TimestampTz earliest = TimestampTzPlusMilliseconds(GetCurrentTimestamp(), NAP_MS);
	TimestampTz limit = TimestampTzPlusMilliseconds(GetCurrentTimestamp(), MAX_SLEEP_MS);
	TimestampTz due;

	do
	{
		nap(NAP_MS);
		LWLockAcquire(&wide_shared()->lock, LW_SHARED);
		due = Max(my_slot->due, my_slot->resting_until);
		LWLockRelease(&wide_shared()->lock);
	} while (Min(Max(due, earliest), limit) > GetCurrentTimestamp());
}

static void
begin_transaction(void)
{
	SetCurrentStatementStartTimestamp();
	StartTransactionCommand();
	PushActiveSnapshot(GetTransactionSnapshot());
}

static void
commit(void)
{
	PopActiveSnapshot();
	CommitTransactionCommand();
}

/* Returns when the first alarm that it has left is due. */
static TimestampTz
take_turn(Oid feed, TimestampTz from)
{
	WideAlarmRound round = {feed, wide_first_place(WIDE_ALARMS, from), LSM_NEVER};
	TimestampTz started = GetCurrentTimestamp();
	bool more = true;

	while (more && !TimestampDifferenceExceeds(started, GetCurrentTimestamp(), TURN_MS))
	{
		begin_transaction();
		more = wide_answer_alarms(&round);
		commit();
	}
	return more ? Min(round.first_left, round.from.at) : round.first_left;
}

/* One feed's trouble, such as a cast that fails, must not stop the others. */
static TimestampTz
try_turn(Oid feed, TimestampTz from)
{
	MemoryContext caller = CurrentMemoryContext;
	volatile TimestampTz left = from;

	PG_TRY();
	{
		left = take_turn(feed, from);
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(caller);
		EmitErrorReport();
		AbortCurrentTransaction();
		FlushErrorState();
		LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);
		my_slot->resting_until =
			TimestampTzPlusMilliseconds(GetCurrentTimestamp(), SLEEP_AFTER_ERROR_MS);
		LWLockRelease(&wide_shared()->lock);
	}
	PG_END_TRY();
	return left;
}

/* Whoever sets an alarm after the slot's time is taken away puts a time there again. */
static void
run_round(void)
{
	TimestampTz left = DT_NOEND;

	LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);
	taken = my_slot->due;
	my_slot->due = DT_NOEND;
	LWLockRelease(&wide_shared()->lock);

	begin_transaction();

	List *found = wide_all_feeds();

	MemoryContextSwitchTo(TopMemoryContext);

	List *feeds = list_copy(found);

	commit();
	pgstat_report_activity(STATE_RUNNING, "expiring rows");
	foreach_oid(feed, feeds)
	{
		TimestampTz first = try_turn(feed, taken);

		left = Min(left, first);
	}
	pgstat_report_activity(STATE_IDLE, NULL);
	list_free(feeds);
	taken = left;
}

void
wide_feed_worker_main(Datum slot)
{
	pqsignal(SIGTERM, SignalHandlerForShutdownRequest);
	BackgroundWorkerUnblockSignals();
	if (!take_slot(DatumGetInt32(slot)))
		return;
	sleep_until_due();

	pqsignal(SIGTERM, die);
	nap(0);
	SetConfigOption("synchronous_commit", "local", PGC_SUSET, PGC_S_OVERRIDE);
	wide_connect_worker(my_slot->database);
	connected = true;
	for (run_round(); !hand_over(); run_round())
		sleep_until_due();
}
