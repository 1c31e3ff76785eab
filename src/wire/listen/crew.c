/*
 * crew.c
 *	  The listener's workers: starting them, and giving them their turns.
 *
 * A turn costs two context switches and, if it writes, a commit.  So a lane keeps
 * to one worker, and lets requests gather, until that one falls behind.
 */
#include "postgres.h"

#include <signal.h>

#include "miscadmin.h"
#include "storage/proc.h"
#include "storage/shm_mq.h"
#include "utils/timestamp.h"

#include "src/host/worker.h"
#include "src/types/clock.h"
#include "src/wire/listen/crew.h"
#include "src/wire/listen/session.h"

/* A lane is behind if so many wait, or if its latest turn is so old. */
#define BEHIND_CALLS 64
#define BEHIND_MS 2

/* A slow request that has run for so long may have to make way. */
#define SLICE_MS 250

#define RELAUNCH_MS 250
#define SPARE_IDLE_MS 2000
#define MAX_CONFLICTS 20

/* Both ends keep a buffer as large as the largest message, so its worker is replaced. */
#define MAX_KEPT_MESSAGE (32 * WIRE_MB)

typedef enum State
{
	ABSENT,
	STARTING,
	IDLE,
	SENDING,
	RUNNING,
	LEAVING
} State;

typedef struct Worker
{
	State state;
	TimestampTz since; /* it was last launched, or has been idle or busy */
	WirePost post;
	bool is_spare;
	bool lacks_slot;
	WireChannel *channel;
	BackgroundWorkerHandle *handle;
	shm_mq_handle *jobs;
	shm_mq_handle *replies;

	WireLane lane;
	dlist_head turn; /* of WireCall */
	StringInfoData message;
} Worker;

static dsm_handle segment_handle;
static Worker *workers;
static int nworkers = 0;
static int nquick;
static TimestampTz latest_turn[WIRE_LANES];

void
wire_init_crew(dsm_segment *segment, int quick_workers)
{
	WireSegment *shared = dsm_segment_address(segment);

	segment_handle = dsm_segment_handle(segment);
	nquick = quick_workers;
	workers = palloc0(sizeof(Worker) * (nquick + WIRE_PATIENT_WORKERS));
	for (nworkers = 0; nworkers < nquick + WIRE_PATIENT_WORKERS; nworkers++)
	{
		Worker *worker = &workers[nworkers];

		worker->post = (WirePost){nworkers, nworkers >= nquick};
		worker->is_spare = nworkers > nquick;
		worker->channel = &shared->channels[nworkers];
		pg_atomic_init_u32(&worker->channel->urge, WIRE_GO_ON);
		dlist_init(&worker->turn);
		initStringInfo(&worker->message);
	}
}

static void
launch(Worker *worker, TimestampTz now)
{
	if (!wide_has_elapsed(worker->since, now, RELAUNCH_MS))
		return;

	BackgroundWorker entry =
		wide_worker_entry("CQL worker", "wire_worker_main", UInt32GetDatum(segment_handle));
	shm_mq *jobs = shm_mq_create(worker->channel->jobs, WIRE_QUEUE_SIZE);
	shm_mq *replies = shm_mq_create(worker->channel->replies, WIRE_QUEUE_SIZE);

	shm_mq_set_sender(jobs, MyProc);
	shm_mq_set_receiver(replies, MyProc);
	entry.bgw_notify_pid = MyProcPid;
	memcpy(entry.bgw_extra, &worker->post, sizeof(worker->post));
	worker->since = now;
	worker->lacks_slot = !RegisterDynamicBackgroundWorker(&entry, &worker->handle);
	if (worker->lacks_slot)
		return;
	worker->jobs = shm_mq_attach(jobs, NULL, worker->handle);
	worker->replies = shm_mq_attach(replies, NULL, worker->handle);
	worker->state = STARTING;
}

static WireCall *
pop_call(Worker *worker)
{
	return dlist_container(WireCall, node, dlist_pop_head_node(&worker->turn));
}

/* A write that a worker had may have been committed, so it is never run again. */
static void
let_go(Worker *worker)
{
	while (!dlist_is_empty(&worker->turn))
		wire_time_out(pop_call(worker), "the worker that had the request has exited");
	shm_mq_detach(worker->jobs);
	shm_mq_detach(worker->replies);
	pfree(worker->message.data);
	initStringInfo(&worker->message);
	worker->state = LEAVING;
}

static bool
has_waited_too_long(const WireCall *call, TimestampTz now)
{
	return TimestampDifferenceExceeds(call->put_off, now, WIRE_LOCK_SECONDS * 1000);
}

static void
take_reply(const Worker *worker, WireCall *call, const WireReply *reply, TimestampTz now)
{
	if (reply->outcome != WIRE_PUT_OFF &&
		(reply->outcome != WIRE_CONFLICTED || ++call->conflicts > MAX_CONFLICTS))
		wire_hear_reply(call, reply);
	else if (call->put_off != 0 && has_waited_too_long(call, now))
		wire_time_out(call, "the request has waited too long for a lock, and was not run");
	else
	{
		call->put_off = call->put_off ? call->put_off : now;
		call->queued = now;
		wire_enqueue(
			call, pg_atomic_read_u32(&worker->channel->urge) == WIRE_YIELD ? WIRE_LONG : WIRE_SLOW,
			false);
	}
}

static void
take_replies(Worker *worker, const char *replies, Size size, TimestampTz now)
{
	WireConnection *last = NULL;

	for (const char *at = replies; at < replies + size; at += wire_reply_size((WireReply *) at))
	{
		WireCall *call = pop_call(worker);

		last = call->connection;
		take_reply(worker, call, (const WireReply *) at, now);
	}

	/* Whoever used up the turn goes after those who had nothing from it. */
	while (!dlist_is_empty(&worker->turn))
	{
		WireCall *call = dlist_tail_element(WireCall, node, &worker->turn);

		dlist_delete(&call->node);
		wire_enqueue(call, worker->lane, true);
	}
	if (last != NULL)
		wire_send_to_back(last, worker->lane);

	worker->state = IDLE;
	worker->since = now;
	if (size > MAX_KEPT_MESSAGE || worker->message.len > MAX_KEPT_MESSAGE)
		let_go(worker);
}

static void
go_on_sending(Worker *worker)
{
	shm_mq_result result =
		shm_mq_send(worker->jobs, worker->message.len, worker->message.data, true, true);

	worker->state = result == SHM_MQ_SUCCESS ? RUNNING : SENDING;
}

static void
attend(Worker *worker, TimestampTz now)
{
	Size size;
	void *replies;

	if (worker->state == SENDING)
		go_on_sending(worker);

	shm_mq_result result = shm_mq_receive(worker->replies, &size, &replies, true);

	if (result == SHM_MQ_SUCCESS)
		take_replies(worker, replies, size, now);
	else if (result == SHM_MQ_DETACHED || (worker->is_spare && worker->state == IDLE &&
										   wide_has_elapsed(worker->since, now, SPARE_IDLE_MS)))
		let_go(worker);
}

void
wire_collect_replies(TimestampTz now)
{
	for (Worker *worker = workers; worker < workers + nworkers; worker++)
	{
		pid_t pid;

		if (worker->state != ABSENT && worker->state != LEAVING)
			attend(worker, now);

		/* Only then is its channel free for the next. */
		if (worker->state == LEAVING &&
			GetBackgroundWorkerPid(worker->handle, &pid) == BGWH_STOPPED)
		{
			pfree(worker->handle);
			worker->state = ABSENT;
		}
		if (worker->state == ABSENT && !worker->is_spare)
			launch(worker, now);
	}
}

static void
give_turn(Worker *worker, WireLane lane, TimestampTz now)
{
	dlist_iter iterator;

	wire_dequeue(lane, lane >= WIRE_SLOW ? 1 : WIRE_MAX_TURN, &worker->turn);
	resetStringInfo(&worker->message);
	dlist_foreach(iterator, &worker->turn)
	{
		const WireCall *call = dlist_container(WireCall, node, iterator.cur);

		appendBinaryStringInfoNT(&worker->message, (const char *) &call->job, (int) call->job.size);
	}
	pg_atomic_write_u32(&worker->channel->urge, WIRE_GO_ON);
	worker->lane = lane;
	worker->since = now;
	latest_turn[lane] = now;
	go_on_sending(worker);
}

static bool
is_busy(const Worker *worker)
{
	return worker->state == SENDING || worker->state == RUNNING;
}

/*
 * Commits can be slow to flush or to replicate, so writes leave a worker for reads.
 * Returns whether the lane has work that only waits for it to fall behind.
 */
static bool
serve_lane(WireLane lane, TimestampTz now)
{
	while (wire_has_work(lane))
	{
		Worker *idle = NULL;
		int busy = 0;

		for (Worker *worker = workers + nquick - 1; worker >= workers; worker--)
		{
			idle = worker->state == IDLE ? worker : idle;
			busy += is_busy(worker) && worker->lane == lane;
		}
		if (idle == NULL || (lane == WIRE_WRITES && busy > 0 && busy == nquick - 1))
			return false;
		if (busy > 0 && wire_queue_length(lane) < BEHIND_CALLS &&
			!wide_has_elapsed(latest_turn[lane], now, BEHIND_MS))
			return true;
		give_turn(idle, lane, now);
	}
	return false;
}

/* Nobody will read the result of a client that has gone. */
static void
urge(const Worker *worker, WireUrge least, TimestampTz now)
{
	WireCall *call = dlist_container(WireCall, node, worker->turn.head.next);
	bool abandoned = call->connection->stage >= WIRE_REFUSED;
	pid_t pid;

	if (abandoned || has_waited_too_long(call, now))
		least = Max(least, WIRE_YIELD_IF_BLOCKED);
	pg_atomic_write_u32(&worker->channel->urge, least);
	if (abandoned && call->job.is_read &&
		GetBackgroundWorkerPid(worker->handle, &pid) == BGWH_STARTED)
		kill(pid, SIGINT);
}

/* Long requests leave the last patient worker to the others, and the only one while any waits. */
static bool
has_room_for_long(TimestampTz now)
{
	int present = 0;
	int free_soon = 0;

	for (const Worker *worker = workers + nquick; worker < workers + nworkers; worker++)
	{
		present += worker->state == IDLE || is_busy(worker);
		free_soon += worker->state == IDLE || (is_busy(worker) && worker->lane == WIRE_SLOW &&
											   !wide_has_elapsed(worker->since, now, SLICE_MS));
	}
	return present == 1 ? !wire_has_work(WIRE_SLOW) : free_soon > 1;
}

/* Returns whether another patient worker is on its way. */
static bool
call_for_spare(TimestampTz now)
{
	Worker *absent = NULL;

	for (Worker *worker = workers + nworkers - 1; worker >= workers + nquick; worker--)
	{
		if (worker->state == STARTING || worker->state == LEAVING)
			return true;
		absent = worker->state == ABSENT ? worker : absent;
	}
	if (absent != NULL)
		launch(absent, now);
	return absent != NULL && !absent->lacks_slot;
}

/* The one with the least work to lose, if that has had its slice.  No request makes way twice. */
static const Worker *
who_makes_way(TimestampTz now)
{
	const Worker *latest = NULL;

	for (const Worker *worker = workers + nquick; worker < workers + nworkers; worker++)
		if (is_busy(worker) && worker->lane == WIRE_SLOW &&
			(latest == NULL || worker->since > latest->since))
			latest = worker;
	return latest != NULL && wide_has_elapsed(latest->since, now, SLICE_MS) ? latest : NULL;
}

static void
serve_slow_lanes(TimestampTz now)
{
	WireCall *overdue;

	for (WireLane lane = WIRE_SLOW; lane <= WIRE_LONG; lane++)
		while ((overdue = wire_dequeue_overdue(lane, now - (WIRE_QUEUE_SECONDS * USECS_PER_SEC))))
			wire_time_out(overdue, "the request has waited too long for a worker, and was not run");

	for (Worker *worker = workers + nquick; worker < workers + nworkers; worker++)
	{
		if (worker->state == IDLE && wire_has_work(WIRE_LONG) && has_room_for_long(now))
			give_turn(worker, WIRE_LONG, now);
		else if (worker->state == IDLE && wire_has_work(WIRE_SLOW))
			give_turn(worker, WIRE_SLOW, now);
	}

	bool others_wait = wire_has_work(WIRE_SLOW) || wire_has_work(WIRE_LONG);
	const Worker *yielder =
		others_wait && !call_for_spare(now) && wire_has_work(WIRE_SLOW) ? who_makes_way(now) : NULL;

	for (const Worker *worker = workers + nquick; worker < workers + nworkers; worker++)
		if (is_busy(worker))
			urge(worker,
				 worker == yielder ? WIRE_YIELD
				 : others_wait	   ? WIRE_YIELD_IF_BLOCKED
								   : WIRE_GO_ON,
				 now);
}

/* The lane that has waited longer goes first. */
long
wire_hand_out_turns(TimestampTz now)
{
	WireLane first = latest_turn[WIRE_READS] <= latest_turn[WIRE_WRITES] ? WIRE_READS : WIRE_WRITES;
	bool gathering = serve_lane(first, now);

	gathering |= serve_lane(first == WIRE_READS ? WIRE_WRITES : WIRE_READS, now);
	serve_slow_lanes(now);
	return gathering ? BEHIND_MS : RELAUNCH_MS;
}

bool
wire_crew_is_ready(void)
{
	for (int i = 0; i <= nquick; i++)
		if (workers[i].state != IDLE && !is_busy(&workers[i]))
			return false;
	return true;
}

bool
wire_crew_lacks_slots(void)
{
	for (int i = 0; i <= nquick; i++)
		if (workers[i].lacks_slot)
			return true;
	return false;
}

/* One that is idle leaves by itself, and so without a word in the log. */
void
wire_dismiss_crew(bool wait)
{
	for (Worker *worker = workers; worker < workers + nworkers; worker++)
	{
		if (is_busy(worker) || worker->state == STARTING)
			TerminateBackgroundWorker(worker->handle);
		if (worker->state != ABSENT && worker->state != LEAVING)
			shm_mq_detach(worker->jobs);
	}
	for (Worker *worker = workers; wait && worker < workers + nworkers; worker++)
		if (worker->state != ABSENT)
			WaitForBackgroundWorkerShutdown(worker->handle);
	nworkers = 0;
}
