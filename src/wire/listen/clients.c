/*
 * clients.c
 *	  The listener's set of connections, and waiting on them.
 */
#include "postgres.h"

#include <unistd.h>

#include "miscadmin.h"
#include "storage/latch.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"
#include "utils/wait_event.h"

#include "src/compat.h"
#include "src/types/clock.h"
#include "src/wire/listen/clients.h"
#include "src/wire/listen/prepared.h"
#include "src/wire/listen/session.h"

#define EVENTS_AT_ONCE 256
#define ACCEPTS_AT_ONCE 32
#define DEAF_MS 1000

static WireSegment *shared;
static pgsocket listening_socket;
static List *connections = NIL; /* with the closed ones that workers still serve */
static uint64 last_number = 0;

/* A set cannot lose a socket, so it is made again when one is closed. */
static WaitEventSet *wait_set = NULL;
static TimestampTz deaf_since = 0; /* when it ran out of files, and stopped accepting */

void
wire_init_clients(WireSegment *segment, pgsocket listening)
{
	shared = segment;
	listening_socket = listening;
}

static void
discard_wait_set(void)
{
	if (wait_set != NULL)
		FreeWaitEventSet(wait_set);
	wait_set = NULL;
}

static void
add_to_wait_set(WireConnection *connection)
{
	connection->wait_position =
		AddWaitEventToSet(wait_set, connection->waits_for, connection->socket.fd, NULL, connection);
}

static void
make_wait_set(void)
{
	wait_set = wide_create_wait_set(WIRE_MAX_CONNECTIONS + 3);
	AddWaitEventToSet(wait_set, WL_EXIT_ON_PM_DEATH, PGINVALID_SOCKET, NULL, NULL);
	AddWaitEventToSet(wait_set, WL_LATCH_SET, PGINVALID_SOCKET, MyLatch, NULL);
	if (deaf_since == 0)
		AddWaitEventToSet(wait_set, WL_SOCKET_READABLE, listening_socket, NULL, NULL);
	foreach_ptr(WireConnection, connection, connections)
	{
		if (connection->stage != WIRE_CLOSED)
			add_to_wait_set(connection);
	}
}

static void
close_connection(WireConnection *connection)
{
	wire_close(&connection->socket);
	connection->stage = WIRE_CLOSED;
	connection->touched = true;
	wire_drop_backlogs(connection);
	wire_forget_slot(connection->slot);
	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	connection->client->connected = false;
	LWLockRelease(&shared->lock);
	discard_wait_set();
}

static void
free_connection(WireConnection *connection)
{
	pfree(connection->in.data);
	pfree(connection->out.data);
	pfree(connection);
}

static void
open_connection(WireSocket socket, const WireAddress *peer)
{
	WireConnection *connection = palloc(sizeof(WireConnection));
	TimestampTz now = GetCurrentTimestamp();
	int slot = 0;

	while (slot < WIRE_MAX_CONNECTIONS && shared->clients[slot].connected)
		slot++;
	*connection = (WireConnection){.socket = socket,
								   .deadline = now + (WIRE_LOGIN_SECONDS * USECS_PER_SEC),
								   .number = ++last_number,
								   .slot = slot,
								   .client = &shared->clients[slot],
								   .waits_for = WL_SOCKET_READABLE};
	initStringInfo(&connection->in);
	initStringInfo(&connection->out);
	if (slot == WIRE_MAX_CONNECTIONS)
	{
		wire_refuse(connection, 0, WIRE_OVERLOADED, "too many clients are connected");
		wire_flush(connection);
		wire_close(&connection->socket);
		free_connection(connection);
		return;
	}

	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	*connection->client = (WireClient){.connected = true, .address = *peer, .since = now};
	pg_atomic_init_u64(&connection->client->requests, 0);
	LWLockRelease(&shared->lock);
	wire_init_backlogs(connection);
	connections = lappend(connections, connection);
	if (wait_set != NULL)
		add_to_wait_set(connection);
}

static void
accept_connections(void)
{
	WireSocket socket;
	WireAddress peer;

	for (int i = 0; i < ACCEPTS_AT_ONCE; i++)
	{
		if (wire_accept(listening_socket, &socket, &peer))
		{
			open_connection(socket, &peer);
			continue;
		}
		if (errno != 0)
		{
			ereport(LOG, errcode_for_socket_access(),
					errmsg("could not accept a CQL connection: %m"));
			deaf_since = GetCurrentTimestamp();
			discard_wait_set();
		}
		return;
	}
}

void
wire_await_clients(long timeout)
{
	WaitEvent events[EVENTS_AT_ONCE];
	bool knocked = false;

	if (wait_set == NULL)
		make_wait_set();

	int count = WaitEventSetWait(wait_set, timeout, events, lengthof(events), PG_WAIT_EXTENSION);

	/* A latch that is already set is all that gets reported, and a busy crew keeps it set. */
	ResetLatch(MyLatch);
	if (count == 1 && (events[0].events & WL_LATCH_SET))
		count = WaitEventSetWait(wait_set, 0, events, lengthof(events), PG_WAIT_EXTENSION);

	for (const WaitEvent *event = events; event < events + count; event++)
	{
		WireConnection *connection = event->user_data;

		knocked |= connection == NULL && (event->events & WL_SOCKET_READABLE);
		if (connection == NULL)
			continue;
		connection->touched = true;
		if ((event->events & WL_SOCKET_CLOSED) ||
			(((event->events & WL_SOCKET_READABLE) || connection->socket.must_write) &&
			 !wire_receive(&connection->socket, &connection->in)))
			close_connection(connection);
	}
	if (knocked)
		accept_connections();
}

static void
serve(WireConnection *connection)
{
	WireHeader header;
	const char *body;
	bool had_room;

	do
	{
		while (wire_next_frame(connection, &header, &body))
			wire_hear_frame(connection, header, body);
		had_room = wire_has_room(connection);
		if (!wire_flush(connection))
		{
			close_connection(connection);
			return;
		}
	} while (!had_room && wire_has_room(connection));

	uint32 wanted = wire_has_room(connection) ? WL_SOCKET_READABLE : WL_SOCKET_CLOSED;

	if (connection->out.cursor < connection->out.len || connection->socket.must_write)
		wanted |= WL_SOCKET_WRITEABLE;
	if (wanted != connection->waits_for && wait_set != NULL)
		ModifyWaitEvent(wait_set, connection->wait_position, wanted, NULL);
	connection->waits_for = wanted;
	connection->touched = false;
}

static long
buffered_by(const WireConnection *connection)
{
	return (long) connection->in.len + connection->out.len;
}

void
wire_serve_clients(TimestampTz now)
{
	WireConnection *fattest = NULL;
	long buffered = 0;
	ListCell *cell;

	foreach(cell, connections)
	{
		WireConnection *connection = lfirst(cell);

		if (connection->touched && connection->stage != WIRE_CLOSED)
			serve(connection);
		if (connection->stage != WIRE_SERVING && connection->stage != WIRE_CLOSED &&
			now > connection->deadline)
			close_connection(connection);
		if (connection->stage == WIRE_CLOSED && connection->in_flight == 0)
		{
			connections = foreach_delete_current(connections, cell);
			free_connection(connection);
		}
		else if (connection->stage != WIRE_CLOSED)
		{
			buffered += buffered_by(connection);
			if (fattest == NULL || buffered_by(connection) > buffered_by(fattest))
				fattest = connection;
		}
	}
	if (buffered > WIRE_MAX_BUFFERED)
		close_connection(fattest);
	if (deaf_since != 0 && wide_has_elapsed(deaf_since, now, DEAF_MS))
	{
		deaf_since = 0;
		discard_wait_set();
	}
}

/* A client that reads nothing would gather events for ever.  It will look afresh when it is back.
 */
void
wire_broadcast(WireBytes event)
{
	foreach_ptr(WireConnection, connection, connections)
	{
		if (!connection->wants_events || connection->stage != WIRE_SERVING)
			continue;
		if (connection->out.len - connection->out.cursor > 2 * WIRE_MAX_RESULT)
			close_connection(connection);
		wire_respond(connection, (WireHeader){.opcode = WIRE_EVENT, .stream = WIRE_EVENT_STREAM},
					 event);
	}
}
