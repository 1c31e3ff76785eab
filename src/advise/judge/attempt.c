/*
 * attempt.c
 *	  Work whose failure is a finding, and not the end of the call.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"

#include "src/advise/judge/attempt.h"
#include "src/host/aside.h"

typedef struct Attempt
{
	void (*work)(void *);
	void *arg;
	MemoryContext context;
	Oid role; /* or InvalidOid */
} Attempt;

static void
run_in_context(void *arg)
{
	const Attempt *attempt = arg;

	MemoryContextSwitchTo(attempt->context);

	/* The rollback undoes both. */
	if (OidIsValid(attempt->role))
	{
		SetUserIdAndSecContext(attempt->role,
							   SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
		XactReadOnly = true;
	}
	attempt->work(attempt->arg);
}

ErrorData *
wide_attempt(void (*work)(void *), void *arg)
{
	return wide_attempt_as(InvalidOid, work, arg);
}

ErrorData *
wide_attempt_as(Oid role, void (*work)(void *), void *arg)
{
	Attempt attempt = {work, arg, CurrentMemoryContext, role};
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
