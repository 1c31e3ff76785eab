/*
 * control.c
 *	  Starting and stopping the current database's listener, and looking at it.
 */
#include "postgres.h"

#include <signal.h>
#include <unistd.h>

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "postmaster/postmaster.h"
#include "storage/latch.h"
#include "storage/lock.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "src/compat.h"
#include "src/wire/listen/control.h"
#include "src/wire/listen/listener.h"
#include "src/wire/listen/socket.h"

#define POLL_MS 5
#define START_TIMEOUT_MS 60000

/* An advisory lock, which a standby allows too, of a kind that no SQL function takes. */
#define LOCK_KIND 9042

static LOCKTAG
lock_listener(void)
{
	LOCKTAG tag;

	SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, 0, 0, LOCK_KIND);
	LockAcquire(&tag, ExclusiveLock, false, false);
	return tag;
}

static void
nap(void)
{
	WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, POLL_MS, PG_WAIT_EXTENSION);
	ResetLatch(MyLatch);
	CHECK_FOR_INTERRUPTS();
}

static bool
is_running(pid_t pid)
{
	return pid != 0 && kill(pid, 0) == 0;
}

/* The port and the worker's slot are free only once the process is gone. */
static void
stop(void)
{
	wire_remove_config(MyDatabaseId);

	pid_t pid = wire_find_listener(MyDatabaseId).pid;

	if (pid != 0)
		kill(pid, SIGTERM);
	while (is_running(pid))
		nap();
}

void
wire_stop(void)
{
	LOCKTAG tag = lock_listener();

	stop();
	LockRelease(&tag, ExclusiveLock, false);
}

static void
check_config(const WireConfig *config)
{
	bool loopback = wire_is_loopback(&config->address);

	if (GetDatabaseEncoding() != PG_UTF8 && GetDatabaseEncoding() != PG_SQL_ASCII)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot serve CQL from a database in encoding %s", GetDatabaseEncodingName()),
			errdetail("The protocol's text is UTF8."));
	if (!loopback && OidIsValid(config->anonymous))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("anonymous clients are allowed only on a loopback address"));
	if (!loopback && !EnableSSL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("listening on an address that is not loopback needs TLS"),
				errhint("Give the server a certificate, and turn \"ssl\" on."));
}

/* The listener could only log this, and must be told which port is meant by 0. */
static void
try_port(WireAddress *address)
{
	char text[INET6_ADDRSTRLEN];
	pgsocket listening = wire_listen(address);
	int error = errno;

	if (listening != PGINVALID_SOCKET)
	{
		closesocket(listening);
		return;
	}
	wire_print_address(address, text);
	ereport(
		ERROR, errcode(error == EADDRINUSE ? ERRCODE_OBJECT_IN_USE : ERRCODE_SYSTEM_ERROR),
		errmsg("could not listen on %s, port %d: %s", text, wire_port_of(address), strerror(error)),
		error == EADDRINUSE ? errhint("Choose another port, or 0 for any that is free.") : 0);
}

static void
report_no_slots(const WireConfig *config)
{
	ereport(ERROR, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
			errmsg("could not start the CQL listener's %d background workers", config->workers + 2),
			errhint("Raise \"max_worker_processes\", or ask for fewer workers."));
}

static void
launch(const WireConfig *config)
{
	BackgroundWorker entry = wire_listener_entry(config);
	BackgroundWorkerHandle *handle;
	TimestampTz began = GetCurrentTimestamp();
	WideListenerSlot slot;
	pid_t pid;

	if (!RegisterDynamicBackgroundWorker(&entry, &handle))
		report_no_slots(config);
	while (!(slot = wire_find_listener(MyDatabaseId)).ready)
	{
		if (slot.lacks_workers)
			report_no_slots(config);
		if (GetBackgroundWorkerPid(handle, &pid) == BGWH_STOPPED ||
			TimestampDifferenceExceeds(began, GetCurrentTimestamp(), START_TIMEOUT_MS))
			ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_RESOURCES),
					errmsg("could not start the CQL listener"),
					errhint("The server's log has the cause."));
		nap();
	}
}

int
wire_start(WireConfig config)
{
	LOCKTAG tag = lock_listener();
	WideListenerSlot slot = wire_find_listener(MyDatabaseId);

	check_config(&config);
	if (slot.ready)
		ereport(ERROR, errcode(ERRCODE_OBJECT_IN_USE),
				errmsg("this database already has a CQL listener, on port %d", slot.port),
				errhint("wide.stop_cql() stops it."));
	stop();
	try_port(&config.address);
	config.database = MyDatabaseId;
	config.token = GetCurrentTimestamp();
	wire_save_config(&config);
	PG_TRY();
	{
		launch(&config);
	}
	PG_CATCH();
	{
		HOLD_INTERRUPTS();
		stop();
		RESUME_INTERRUPTS();
		PG_RE_THROW();
	}
	PG_END_TRY();
	LockRelease(&tag, ExclusiveLock, false);
	return wire_port_of(&config.address);
}

List *
wire_list_clients(void)
{
	WideListenerSlot slot = wire_find_listener(MyDatabaseId);
	dsm_segment *own = slot.ready ? dsm_find_mapping(slot.segment) : NULL;
	dsm_segment *segment = slot.ready && own == NULL ? dsm_attach(slot.segment) : own;
	List *clients = NIL;

	if (segment == NULL)
		return NIL;

	WireSegment *shared = dsm_segment_address(segment);
	WireClient *copies = palloc(sizeof(shared->clients));

	LWLockAcquire(&shared->lock, LW_SHARED);
	memcpy(copies, shared->clients, sizeof(shared->clients));
	LWLockRelease(&shared->lock);
	if (own == NULL)
		dsm_detach(segment);
	for (int i = 0; i < WIRE_MAX_CONNECTIONS; i++)
		if (copies[i].connected)
			clients = lappend(clients, &copies[i]);
	return clients;
}

void
wire_resume_listeners(void)
{
	if (!process_shared_preload_libraries_in_progress || IsBinaryUpgrade)
		return;

	List *databases = wire_configured_databases();

	foreach_oid(database, databases)
	{
		WireConfig config;

		if (!wire_load_config(database, &config))
			continue;

		BackgroundWorker entry = wire_listener_entry(&config);

		RegisterBackgroundWorker(&entry);
	}
}
