/*
 * connection.h
 *	  A client's connection: frames in, and frames out.
 */
#ifndef WIDE_WIRE_LISTEN_CONNECTION_H
#define WIDE_WIRE_LISTEN_CONNECTION_H

#include "lib/ilist.h"

#include "src/wire/listen/socket.h"
#include "src/wire/protocol/job.h"
#include "src/wire/protocol/response.h"

typedef enum WireStage
{
	WIRE_UNSTARTED,
	WIRE_CHALLENGED,
	WIRE_LOGGING_IN,
	WIRE_SERVING,
	WIRE_REFUSED, /* it is sent what it is owed, and what it sends is dropped */
	WIRE_CLOSED	  /* it is kept only for its requests that workers have */
} WireStage;

typedef enum WireLane
{
	WIRE_READS,
	WIRE_WRITES,
	WIRE_SLOW,
	WIRE_LONG, /* slow ones that have had to make way */
	WIRE_LANES
} WireLane;

/* A connection's requests that wait in one lane. */
typedef struct WireBacklog
{
	dlist_head calls;
	dlist_node in_lane; /* while it has any */
	struct WireConnection *connection;
} WireBacklog;

typedef struct WireConnection
{
	WireSocket socket;
	StringInfoData in; /* the cursors are at what is yet to be taken, or sent */
	StringInfoData out;
	bool compressed;

	WireStage stage;
	TimestampTz deadline; /* of every stage but serving */
	bool wants_events;
	uint64 number;
	int slot;
	WireClient *client; /* has its role and keyspace; changed under the segment's lock */

	int in_flight;
	Size in_flight_size;
	WireBacklog backlogs[WIRE_LANES];

	/* The listener's own. */
	bool touched; /* since it was last served */
	int wait_position;
	uint32 waits_for;
} WireConnection;

/*
 * Takes the next frame, if it is whole and the client is not too far ahead.  The
 * body is not compressed, and lasts until the next call.  A frame that leaves
 * the rest unreadable refuses the connection.
 */
extern bool wire_next_frame(WireConnection *connection, WireHeader *header, const char **body);

/* The header needs no length.  What a closed connection is sent is dropped. */
extern void wire_respond(WireConnection *connection, WireHeader header, WireBytes body);
extern void wire_respond_error(WireConnection *connection, int16 stream, WireErrorCode code,
							   const char *message);

/* Sends a last error. */
extern void wire_refuse(WireConnection *connection, int16 stream, WireErrorCode code,
						const char *message);

/* Sends what the socket will take.  False if the client is gone. */
extern bool wire_flush(WireConnection *connection);

/* Whether its requests should wait for it to read their results; and whether to read more. */
extern bool wire_is_congested(const WireConnection *connection);
extern bool wire_has_room(const WireConnection *connection);

#endif /* WIDE_WIRE_LISTEN_CONNECTION_H */
