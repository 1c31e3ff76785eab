/*
 * clients.h
 *	  The listener's set of connections, and waiting on them.
 */
#ifndef WIDE_WIRE_LISTEN_CLIENTS_H
#define WIDE_WIRE_LISTEN_CLIENTS_H

#include "src/wire/protocol/job.h"

extern void wire_init_clients(WireSegment *segment, pgsocket listening);

/* Waits for the sockets or the latch; then accepts and reads whatever has come. */
extern void wire_await_clients(long timeout);

/* Hears the frames that have been read, sends the responses, and closes what is due. */
extern void wire_serve_clients(TimestampTz now);

/* To every connection that has registered. */
extern void wire_broadcast(WireBytes event);

#endif /* WIDE_WIRE_LISTEN_CLIENTS_H */
