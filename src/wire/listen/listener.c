/*
 * listener.c
 *	  The background worker that owns a database's port and connections.
 *
 * It runs no request and waits for nothing but its sockets, so nothing that a
 * client does can stall it.  It is connected to no database.
 */
#include "postgres.h"

#include <unistd.h>

#include "access/xact.h"
#include "miscadmin.h"
#include "postmaster/interrupt.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "storage/sinval.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "src/host/worker.h"
#include "src/types/clock.h"
#include "src/wire/listen/clients.h"
#include "src/wire/listen/crew.h"
#include "src/wire/listen/events.h"
#include "src/wire/listen/listener.h"
#include "src/wire/listen/session.h"

#define RETRY_SECONDS 1

static WideListenerSlot *my_slot = NULL;

BackgroundWorker
wire_listener_entry(const WireConfig *config)
{
	BackgroundWorker entry =
		wide_worker_entry("CQL listener", "wire_listener_main", ObjectIdGetDatum(config->database));

	entry.bgw_restart_time = RETRY_SECONDS;
	memcpy(entry.bgw_extra, &config->token, sizeof(config->token));
	return entry;
}

WideListenerSlot
wire_find_listener(Oid database)
{
	WideShared *shared = wide_shared();
	WideListenerSlot found = {0};

	LWLockAcquire(&shared->lock, LW_SHARED);
	for (int i = 0; i < WIDE_MAX_LISTENERS; i++)
		if (shared->listeners[i].database == database)
			found = shared->listeners[i];
	LWLockRelease(&shared->lock);
	return found;
}

static void
publish(WideListenerSlot slot)
{
	LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);
	*my_slot = slot;
	LWLockRelease(&wide_shared()->lock);
}

static void
leave(int code, Datum arg)
{
	LWLockReleaseAll();
	wire_dismiss_crew(false);
	publish((WideListenerSlot){0});
}

static void
take_slot(Oid database)
{
	WideShared *shared = wide_shared();
	bool taken = shared->is_private;

	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	for (WideListenerSlot *slot = shared->listeners; slot < shared->listeners + WIDE_MAX_LISTENERS;
		 slot++)
	{
		taken |= slot->database == database;
		my_slot = slot->pid == 0 ? slot : my_slot;
	}
	if (!taken && my_slot != NULL)
		*my_slot = (WideListenerSlot){.database = database, .pid = MyProcPid};
	LWLockRelease(&shared->lock);

	if (taken || my_slot == NULL)
		ereport(ERROR, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				errmsg("could not find room for another CQL listener"));
	before_shmem_exit(leave, (Datum) 0);
}

/* It is not once it has been stopped, or started afresh. */
static bool
is_wanted(Oid database, WireConfig *config)
{
	return wire_load_config(database, config) &&
		   memcmp(&config->token, MyBgworkerEntry->bgw_extra, sizeof(config->token)) == 0;
}

static bool
database_exists(Oid database)
{
	StartTransactionCommand();

	bool exists = SearchSysCacheExists1(DATABASEOID, ObjectIdGetDatum(database));

	CommitTransactionCommand();
	MemoryContextSwitchTo(TopMemoryContext);
	return exists;
}

/* Returns whether to go on. */
static bool
keep_house(Oid database, TimestampTz now)
{
	static TimestampTz last_look = 0;
	WireConfig config;

	CHECK_FOR_INTERRUPTS();
	if (catchupInterruptPending)
		ProcessCatchupInterrupt();
	MemoryContextSwitchTo(TopMemoryContext);
	if (ConfigReloadPending)
	{
		ConfigReloadPending = false;
		ProcessConfigFile(PGC_SIGHUP);
		wire_configure_tls();
	}
	if (!wide_has_elapsed(last_look, now, RETRY_SECONDS * 1000))
		return !ShutdownRequestPending;

	last_look = now;
	if (!wire_extension_is_gone() && database_exists(database))
		return !ShutdownRequestPending;
	if (is_wanted(database, &config))
		wire_remove_config(database);
	return false;
}

/* After a restart, or on a copy of the server, another process may have the port for now. */
static pgsocket
await_port(WireConfig *config)
{
	for (bool said = false; keep_house(config->database, GetCurrentTimestamp()); said = true)
	{
		pgsocket listening = wire_listen(&config->address);

		if (listening != PGINVALID_SOCKET)
			return listening;
		if (!said)
			ereport(
				LOG, errcode_for_socket_access(),
				errmsg("could not listen for CQL on port %d: %m", wire_port_of(&config->address)),
				errdetail("The listener keeps trying."));
		WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, RETRY_SECONDS * 1000L,
				  PG_WAIT_EXTENSION);
		ResetLatch(MyLatch);
	}
	return PGINVALID_SOCKET;
}

static dsm_segment *
create_segment(const WireConfig *config)
{
	Size head = offsetof(WireSegment, channels);
	dsm_segment *segment =
		dsm_create(head + (sizeof(WireChannel) * (config->workers + WIRE_PATIENT_WORKERS)), 0);
	WireSegment *shared = memset(dsm_segment_address(segment), 0, head);

	shared->database = config->database;
	shared->address = config->address;
	LWLockInitialize(&shared->lock, wide_shared()->tranche);
	return segment;
}

static void
serve(const WireConfig *config, pgsocket listening)
{
	dsm_segment *segment = create_segment(config);
	WideListenerSlot slot = *my_slot;

	if (!wire_configure_tls() && !wire_is_loopback(&config->address))
		ereport(ERROR, errcode(ERRCODE_CONFIG_FILE_ERROR),
				errmsg("could not set up TLS for the CQL listener"));
	wire_init_clients(dsm_segment_address(segment), listening);
	wire_init_sessions(dsm_segment_address(segment), config->anonymous);
	wire_init_events(wire_broadcast);
	wire_init_crew(segment, config->workers);
	slot.segment = dsm_segment_handle(segment);
	slot.port = wire_port_of(&config->address);
	ereport(LOG, errmsg("listening for CQL on port %d", slot.port));

	for (TimestampTz now; keep_house(config->database, now = GetCurrentTimestamp());)
	{
		wire_collect_replies(now);
		wire_serve_clients(now);
		wire_survey_if_due(now);
		if (!slot.ready)
		{
			slot.ready = wire_crew_is_ready() && wire_has_surveyed();
			slot.lacks_workers = wire_crew_lacks_slots();
			publish(slot);
		}
		wire_await_clients(wire_hand_out_turns(now));
	}
	closesocket(listening);
	wire_dismiss_crew(true);
}

void
wire_listener_main(Datum database)
{
	WireConfig config;

	pqsignal(SIGTERM, SignalHandlerForShutdownRequest);
	pqsignal(SIGHUP, SignalHandlerForConfigReload);
	pqsignal(SIGINT, SIG_IGN);
	BackgroundWorkerUnblockSignals();
	if (!is_wanted(DatumGetObjectId(database), &config))
		return;
	BackgroundWorkerInitializeConnection(NULL, NULL, 0);
	MemoryContextSwitchTo(TopMemoryContext);

	/* Whoever stops it removes the config first, and then looks for the slot. */
	take_slot(config.database);

	pgsocket listening =
		is_wanted(config.database, &config) ? await_port(&config) : PGINVALID_SOCKET;

	if (listening != PGINVALID_SOCKET)
		serve(&config, listening);
	proc_exit(is_wanted(config.database, &config) ? 1 : 0);
}
