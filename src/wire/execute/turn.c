/*
 * turn.c
 *	  Running the jobs of a turn, in as few transactions as will do.
 *
 * There are no subtransactions, which every request would pay for.  If a job
 * fails after others have written, those are run again without it, and it is
 * then tried first in a transaction.  So an error is always the job's own.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/wire/execute/error.h"
#include "src/wire/execute/identity.h"
#include "src/wire/execute/patience.h"
#include "src/wire/execute/plans.h"
#include "src/wire/execute/turn.h"
#include "src/wire/execute/warning.h"

typedef struct Turn
{
	const WireJob *jobs[WIRE_MAX_TURN];
	int njobs;
	StringInfo out;
	MemoryContext scratch;

	int settled;	  /* the replies to so many jobs stand, whatever happens next */
	int settled_size; /* of those replies */
	int next;		  /* jobs before it have been run */
	bool committing;
	int stop_before; /* a job that has failed among others */
	int alone_until; /* jobs before it have failed to commit together */
	WireRequest request;
} Turn;

static void
begin_reply(Turn *turn)
{
	turn->request.reply = (WireReply){.header.opcode = WIRE_RESULT};
	enlargeStringInfo(turn->out, MAXALIGN(sizeof(WireReply)));
	turn->out->len += MAXALIGN(sizeof(WireReply));
	turn->request.start = turn->out->len;
}

static void
end_reply(Turn *turn)
{
	WireRequest *request = &turn->request;
	StringInfo out = turn->out;

	if (request->reply.header.opcode == WIRE_RESULT && wire_insert_warnings(out, request->start))
		request->reply.header.flags |= WIRE_HAS_WARNINGS;
	request->reply.header.length = out->len - request->start;
	memcpy(out->data + request->start - MAXALIGN(sizeof(WireReply)), &request->reply,
		   sizeof(WireReply));
	appendStringInfoSpaces(out, (int) MAXALIGN(out->len) - out->len);
}

static void
settle(Turn *turn)
{
	turn->settled = turn->next;
	turn->settled_size = turn->out->len;
}

/* Jobs that are being run again were in time once, and are not given back for being late. */
static bool
is_over(const Turn *turn)
{
	bool may_end = turn->next > turn->stop_before && turn->next >= turn->alone_until;

	return turn->next == turn->njobs ||
		   (may_end && (wire_turn_is_late() || turn->out->len > WIRE_MAX_TURN_SIZE));
}

static void
run_next_job(Turn *turn)
{
	const WireJob *job = turn->jobs[turn->next];

	MemoryContextSwitchTo(turn->scratch);
	MemoryContextReset(turn->scratch);
	SetCurrentStatementStartTimestamp();
	turn->request = (WireRequest){.job = job, .out = turn->out};
	wire_decode(job->header, wire_job_body(job), &turn->request.message);
	wire_forget_warnings();
	begin_reply(turn);

	wire_begin_watch();
	wire_run_as_client(job, wire_answer, &turn->request);
	if (wire_end_watch())
		ereport(ERROR, errcode(ERRCODE_WIRE_PUT_OFF), errmsg("request was put off"));
	end_reply(turn);
	turn->next++;
}

/* A survey must see, and may report, only what is committed. */
static bool
may_join(const Turn *turn)
{
	return !is_over(turn) && turn->next != turn->stop_before && turn->next > turn->alone_until &&
		   turn->jobs[turn->next]->header.opcode != WIRE_SURVEY &&
		   turn->jobs[turn->next - 1]->header.opcode != WIRE_SURVEY;
}

static void
run_transaction(Turn *turn)
{
	turn->committing = false;
	SetCurrentStatementStartTimestamp();
	StartTransactionCommand();

	/* For SQL that a request runs in passing.  Its reads and writes take their own. */
	PushActiveSnapshot(GetTransactionSnapshot());
	do
	{
		run_next_job(turn);
		if (!TransactionIdIsValid(GetTopTransactionIdIfAny()))
			settle(turn);
	} while (may_join(turn));

	turn->committing = true;
	PopActiveSnapshot();
	wire_commit_as_client();
	settle(turn);
}

static void
recover(Turn *turn)
{
	bool put_off = wire_end_watch();

	HOLD_INTERRUPTS();
	MemoryContextSwitchTo(turn->scratch);

	ErrorData *error = CopyErrorData();
	int suspects = turn->next - turn->settled + !turn->committing;

	FlushErrorState();
	wire_abort_as_client();
	RESUME_INTERRUPTS();
	MemoryContextSwitchTo(turn->scratch);

	if (suspects > 1)
		*(turn->committing ? &turn->alone_until : &turn->stop_before) = turn->next;
	turn->next = turn->settled;
	turn->out->len = turn->settled_size;
	if (suspects != 1)
		return;

	if (put_off)
		error->sqlerrcode = ERRCODE_WIRE_PUT_OFF;
	turn->request.job = turn->jobs[turn->next++];
	wire_forget_warnings();
	begin_reply(turn);
	wire_answer_error(&turn->request, error);
	end_reply(turn);
	settle(turn);
}

static void
try_transaction(Turn *turn)
{
	PG_TRY();
	{
		run_transaction(turn);
	}
	PG_CATCH();
	{
		recover(turn);
	}
	PG_END_TRY();
}

void
wire_take_turn(WireBytes jobs, StringInfo out, MemoryContext scratch)
{
	Turn turn = {.out = out, .scratch = scratch};

	for (uint32 at = 0; at < (uint32) jobs.length; at += turn.jobs[turn.njobs++]->size)
		turn.jobs[turn.njobs] = (const WireJob *) (jobs.data + at);

	SetCurrentStatementStartTimestamp();
	pgstat_report_activity(STATE_RUNNING, "CQL requests");
	wire_begin_turn_clock();
	while (!is_over(&turn))
		try_transaction(&turn);
	wire_end_turn_clock();

	MemoryContextSwitchTo(TopMemoryContext);
	MemoryContextReset(scratch);
	wire_trim_plans();
	pgstat_report_activity(STATE_IDLE, NULL);
}
