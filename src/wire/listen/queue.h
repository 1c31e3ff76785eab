/*
 * queue.h
 *	  The requests that wait for a worker.  In each lane, connections take turns.
 */
#ifndef WIDE_WIRE_LISTEN_QUEUE_H
#define WIDE_WIRE_LISTEN_QUEUE_H

#include "src/wire/listen/connection.h"

/* One is always there.  The others start when they are needed, if the server has room. */
#define WIRE_PATIENT_WORKERS 4

/* A request, from its arrival until its answer. */
typedef struct WireCall
{
	dlist_node node; /* in a backlog, or in a worker's turn */
	WireConnection *connection;
	TimestampTz put_off; /* when it first was, or 0 */
	TimestampTz queued;	 /* when it last was */
	int conflicts;
	uint16 consistency;
	WireJob job; /* with all that follows it */
} WireCall;

extern void wire_init_backlogs(WireConnection *connection);

/* Has room for a job of that size, and counts as in flight.  NULL if too much is. */
extern WireCall *wire_new_call(WireConnection *connection, Size size);
extern void wire_free_call(WireCall *call);

/* One that is given back unrun keeps its place.  That of a closed connection is freed. */
extern void wire_enqueue(WireCall *call, WireLane lane, bool given_back);

/* Moves up to so many to the end of a list. */
extern void wire_dequeue(WireLane lane, int most, dlist_head *turn);

/* Takes out one that a worker has put off before that time, and none has had since; or NULL. */
extern WireCall *wire_dequeue_overdue(WireLane lane, TimestampTz time);

/* How many wait; and whether any of them could be run now. */
extern int wire_queue_length(WireLane lane);
extern bool wire_has_work(WireLane lane);

/* Lets the other connections in a lane go first. */
extern void wire_send_to_back(WireConnection *connection, WireLane lane);

extern void wire_drop_backlogs(WireConnection *connection);

#endif /* WIDE_WIRE_LISTEN_QUEUE_H */
