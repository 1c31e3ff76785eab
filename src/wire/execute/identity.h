/*
 * identity.h
 *	  Acting as a client's role, and leaving nothing of one client for the next.
 */
#ifndef WIDE_WIRE_EXECUTE_IDENTITY_H
#define WIDE_WIRE_EXECUTE_IDENTITY_H

#include "src/wire/execute/request.h"

/* Deferred triggers fire before it returns.  Only our own code runs for a job that has no role. */
extern void wire_run_as_client(const WireJob *job, void (*work)(WireRequest *),
							   WireRequest *request);

extern void wire_commit_as_client(void);
extern void wire_abort_as_client(void);

/* Checks a password, and returns its role.  Otherwise it is 28P01 or 28000. */
extern Oid wire_log_in(WireBytes user, WireBytes password);

/* Makes the reply admit a client as the role, unless the database allows no connections. */
extern void wire_admit(WireReply *reply, Oid role);

#endif /* WIDE_WIRE_EXECUTE_IDENTITY_H */
