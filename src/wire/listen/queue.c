/*
 * queue.c
 *	  The requests that wait for a worker.  In each lane, connections take turns.
 */
#include "postgres.h"

#include "src/wire/listen/queue.h"

/* Of one connection, before the next has its turn. */
#define CALLS_IN_A_ROW 16

static dlist_head lanes[WIRE_LANES]; /* of WireBacklog */
static int lengths[WIRE_LANES];
static Size total_size = 0;

void
wire_init_backlogs(WireConnection *connection)
{
	for (WireLane lane = 0; lane < WIRE_LANES; lane++)
	{
		dlist_init(&connection->backlogs[lane].calls);
		connection->backlogs[lane].connection = connection;
	}
}

/* A connection with nothing in flight is always heard, unless it asks a lot. */
WireCall *
wire_new_call(WireConnection *connection, Size size)
{
	if (connection->in_flight == WIRE_MAX_IN_FLIGHT ||
		(total_size + size > WIRE_MAX_TOTAL_SIZE &&
		 (connection->in_flight > 0 || size > WIRE_MAX_BODY_BEFORE_LOGIN)))
		return NULL;

	WireCall *call = palloc(offsetof(WireCall, job) + size);

	*call = (WireCall){.connection = connection,
					   .job = {.connection = connection->number, .size = size}};
	connection->in_flight++;
	connection->in_flight_size += size;
	total_size += size;
	return call;
}

void
wire_free_call(WireCall *call)
{
	call->connection->in_flight--;
	call->connection->in_flight_size -= call->job.size;
	call->connection->touched = true;
	total_size -= call->job.size;
	pfree(call);
}

void
wire_enqueue(WireCall *call, WireLane lane, bool given_back)
{
	WireBacklog *backlog = &call->connection->backlogs[lane];

	if (call->connection->stage >= WIRE_REFUSED)
	{
		wire_free_call(call);
		return;
	}
	if (dlist_is_empty(&backlog->calls))
		(given_back ? dlist_push_head : dlist_push_tail)(&lanes[lane], &backlog->in_lane);
	(given_back ? dlist_push_head : dlist_push_tail)(&backlog->calls, &call->node);
	lengths[lane]++;
}

static WireCall *
pop(WireBacklog *backlog, WireLane lane)
{
	WireCall *call = dlist_container(WireCall, node, dlist_pop_head_node(&backlog->calls));

	if (dlist_is_empty(&backlog->calls))
		dlist_delete(&backlog->in_lane);
	lengths[lane]--;
	return call;
}

static WireBacklog *
first_runnable(WireLane lane)
{
	dlist_iter iterator;

	dlist_foreach(iterator, &lanes[lane])
	{
		WireBacklog *backlog = dlist_container(WireBacklog, in_lane, iterator.cur);

		if (!wire_is_congested(backlog->connection))
			return backlog;
	}
	return NULL;
}

void
wire_send_to_back(WireConnection *connection, WireLane lane)
{
	WireBacklog *backlog = &connection->backlogs[lane];

	if (!dlist_is_empty(&backlog->calls))
		dlist_move_tail(&lanes[lane], &backlog->in_lane);
}

void
wire_dequeue(WireLane lane, int most, dlist_head *turn)
{
	WireBacklog *backlog;
	Size size = 0;
	int count = 0;

	while (count < most && (backlog = first_runnable(lane)) != NULL)
	{
		for (int i = 0; i < CALLS_IN_A_ROW && count < most && !dlist_is_empty(&backlog->calls); i++)
		{
			WireCall *call = pop(backlog, lane);

			dlist_push_tail(turn, &call->node);
			count++;
			size += call->job.size;
			if (size >= WIRE_MAX_TURN_SIZE)
				most = count;
		}
		wire_send_to_back(backlog->connection, lane);
	}
}

WireCall *
wire_dequeue_overdue(WireLane lane, TimestampTz time)
{
	dlist_iter iterator;

	dlist_foreach(iterator, &lanes[lane])
	{
		WireBacklog *backlog = dlist_container(WireBacklog, in_lane, iterator.cur);

		if (dlist_head_element(WireCall, node, &backlog->calls)->queued < time)
			return pop(backlog, lane);
	}
	return NULL;
}

int
wire_queue_length(WireLane lane)
{
	return lengths[lane];
}

bool
wire_has_work(WireLane lane)
{
	return first_runnable(lane) != NULL;
}

void
wire_drop_backlogs(WireConnection *connection)
{
	for (WireLane lane = 0; lane < WIRE_LANES; lane++)
		while (!dlist_is_empty(&connection->backlogs[lane].calls))
			wire_free_call(pop(&connection->backlogs[lane], lane));
}
