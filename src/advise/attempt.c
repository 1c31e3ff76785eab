/*
 * attempt.c
 *	  Work whose failure is a finding, and not the end of the call.
 */
#include "postgres.h"

#include "src/advise/attempt.h"
#include "src/host/aside.h"

typedef struct Attempt
{
	void (*work)(void *);
	void *arg;
	MemoryContext context;
} Attempt;

static void
run_in_context(void *arg)
{
	const Attempt *attempt = arg;

	MemoryContextSwitchTo(attempt->context);
	attempt->work(attempt->arg);
}

ErrorData *
wide_attempt(void (*work)(void *), void *arg)
{
	Attempt attempt = {work, arg, CurrentMemoryContext};
	ErrorData *volatile error = NULL;

	PG_TRY();
	{
		wide_run_aside(run_in_context, &attempt);
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(attempt.context);
		error = CopyErrorData();
		FlushErrorState();
	}
	PG_END_TRY();
	if (error != NULL && error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	return error;
}
