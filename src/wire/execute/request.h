/*
 * request.h
 *	  Answering one request, in a transaction and as a role that the caller has chosen.
 */
#ifndef WIDE_WIRE_EXECUTE_REQUEST_H
#define WIDE_WIRE_EXECUTE_REQUEST_H

#include "lib/stringinfo.h"

#include "src/cql/run/plan.h"
#include "src/wire/protocol/job.h"

typedef struct WireRequest
{
	const WireJob *job;
	WireMessage message;
	WireReply reply;
	StringInfo out; /* gains the reply's body, from start */
	int start;
	CqlName creates; /* a keyspace, with an empty name, or a table: for saying that it exists */
} WireRequest;

extern void wire_answer(WireRequest *request);

/* schema.c */

/* Runs a plan that defines something, and says what has changed. */
extern void wire_define(WireRequest *request, const CqlPlan *plan, CqlCall *call);

/* Lists the keyspaces, types and tables, unless nothing has changed since it last did. */
extern void wire_survey(WireRequest *request);

#endif /* WIDE_WIRE_EXECUTE_REQUEST_H */
