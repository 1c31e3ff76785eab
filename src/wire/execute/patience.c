/*
 * patience.c
 *	  Stopping a request that would hold up others.
 *
 * Time is counted in the ticks of a timer.  Those that fall while the worker is
 * kept from a core count as one, so a busy machine does not make requests slow.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/ipc.h"
#include "storage/proc.h"
#include "tcop/tcopprot.h"
#include "utils/timeout.h"
#include "utils/timestamp.h"

#include "src/host/progress.h"
#include "src/wire/execute/patience.h"
#include "src/wire/protocol/job.h"

#define QUICK_TICK_MS 1
#define TICKS_PER_REQUEST 20
#define TICKS_PER_TURN 5

/* A patient request waits for at least so long, which lets DDL outlast the turns before it. */
#define PATIENT_TICK_MS 10
#define TICKS_PER_WAIT 5

static pg_atomic_uint32 *urge = NULL;
static TimeoutId timer;
static volatile sig_atomic_t watching = false;
static volatile sig_atomic_t turn_ticks = 0;
static volatile sig_atomic_t ticks = 0; /* of this request; if it is patient, of this wait */
static volatile sig_atomic_t cancels = 0;

bool
wire_is_patient(void)
{
	return urge != NULL;
}

/* A writer that flushes, or waits for a flush, is being slowed on purpose. */
static bool
has_had_enough(void)
{
	bool waits = MyProc->waitLock != NULL;

	if (wide_progress_is_of("flush"))
		return false;
	if (!wire_is_patient())
		return waits || ++ticks > TICKS_PER_REQUEST;
	ticks = waits ? ticks + 1 : 0;
	return pg_atomic_read_u32(urge) >=
		   (ticks > TICKS_PER_WAIT ? WIRE_YIELD_IF_BLOCKED : WIRE_YIELD);
}

/* A worker that is exiting may have lost its PGPROC, and the listener's segment. */
static void
tick(void)
{
	turn_ticks++;
	if (watching && !proc_exit_inprogress && !QueryCancelPending && has_had_enough())
	{
		cancels++;
		QueryCancelPending = true;
		InterruptPending = true;
	}
}

void
wire_handle_cancel(SIGNAL_ARGS)
{
	if (watching)
		StatementCancelHandler(postgres_signal_arg);
}

void
wire_init_patience(pg_atomic_uint32 *listeners_urge)
{
	urge = listeners_urge;
	timer = RegisterTimeout(USER_TIMEOUT, tick);
}

void
wire_begin_turn_clock(void)
{
	int interval = wire_is_patient() ? PATIENT_TICK_MS : QUICK_TICK_MS;

	turn_ticks = 0;
	enable_timeout_every(timer, TimestampTzPlusMilliseconds(GetCurrentTimestamp(), interval),
						 interval);
}

void
wire_end_turn_clock(void)
{
	disable_timeout(timer, false);
}

bool
wire_turn_is_late(void)
{
	return turn_ticks > TICKS_PER_TURN;
}

void
wire_begin_watch(void)
{
	ticks = 0;
	watching = true;
	if (wire_is_patient() && StatementTimeout > 0)
		enable_timeout_after(STATEMENT_TIMEOUT, StatementTimeout);
}

bool
wire_end_watch(void)
{
	watching = false;
	if (wire_is_patient())
		disable_timeout(STATEMENT_TIMEOUT, false);

	/* One that has not been served has come too late to matter. */
	bool served = cancels > (QueryCancelPending ? 1 : 0);

	QueryCancelPending = false;
	cancels = 0;
	return served;
}
