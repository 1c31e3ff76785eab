/*
 * request.c
 *	  Answering QUERY, PREPARE, EXECUTE, BATCH and logins.
 */
#include "postgres.h"

#include "common/cryptohash.h"
#include "common/sha2.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "utils/builtins.h"

#include "src/cql/types/binary.h"
#include "src/types/clock.h"
#include "src/wire/execute/error.h"
#include "src/wire/execute/identity.h"
#include "src/wire/execute/patience.h"
#include "src/wire/execute/plans.h"
#include "src/wire/execute/result.h"

static const CqlValue *
marker_value(const CqlMarker *marker, WireBytes bytes)
{
	if (bytes.length == WIRE_UNSET)
		return CQL_UNSET;
	if (bytes.length == WIRE_NULL || marker->type == NULL)
		return NULL;
	return cql_decode(marker->type, bytes.data, bytes.length, marker->receiver);
}

/* Markers may share a name, and so a value. */
static WireBytes
value_named(WireList values, const char *wanted)
{
	CHECK_FOR_INTERRUPTS();
	while (values.count > 0)
	{
		WireBytes name;
		WireBytes value = wire_next_value(&values, &name);

		if ((size_t) name.length == strlen(wanted) && memcmp(name.data, wanted, name.length) == 0)
			return value;
	}
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_PARAMETER),
			errmsg("no value is given for marker :%s", wanted));
}

static const CqlValue *const *
bind_values(const CqlPlan *plan, WireList given)
{
	const CqlValue **values = cql_new_items(plan->nmarkers);
	int64 size = 0;
	WireBytes name;

	if (!given.named && given.count != plan->nmarkers)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_PARAMETER),
				errmsg("the statement has %d markers, but %d values are given", plan->nmarkers,
					   given.count));
	for (int i = 0; i < plan->nmarkers; i++)
	{
		const CqlMarker *marker = &plan->markers[i];
		WireBytes bytes = given.named ? value_named(given, marker->name ? marker->name : "")
									  : wire_next_value(&given, &name);

		size += Max(bytes.length, 0);
		if (size > WIRE_MAX_IN_FLIGHT_SIZE)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("the values of the statement's markers come to more than 64 MB"));
		values[i] = marker_value(marker, bytes);
	}
	return values;
}

static const CqlPlan *
plan_of(const WireRequest *request, WireQuery query)
{
	const CqlPlan *plan = query.prepared ? wire_loaded_plan(query.text)
										 : wire_plan(query.text, NameStr(request->job->keyspace));

	if (wire_is_patient())
		pgstat_report_activity(STATE_RUNNING,
							   pnstrdup(plan->statement->text, plan->statement->length));
	return plan;
}

static CqlCall
call_for(const WireRequest *request, WireRows *rows)
{
	const WireMessage *message = &request->message;

	return (CqlCall){.timestamp = message->has_timestamp ? &message->timestamp : NULL,
					 .page = {.size = message->page_size,
							  .from = {(const uint8 *) message->paging_state.data,
									   message->paging_state.length}},
					 .command = {.sink = &rows->sink, .as_cassandra = true}};
}

/* The members of a batch tie, as in Cassandra, only if they are dated. */
static void
date_batch(CqlCall *call)
{
	int64 *now = palloc(sizeof(int64));

	*now = wide_statement_time() + CQL_EPOCH_USECS;
	call->timestamp = call->timestamp ? call->timestamp : now;
}

static void
answer_query(WireRequest *request)
{
	const WireMessage *message = &request->message;
	const CqlPlan *plan = plan_of(request, message->query);
	WireRows rows = wire_rows(request->out, plan->table,
							  message->skip_metadata && plan->kind == CQL_PLAN_READ &&
								  !request->job->needs_metadata);
	CqlCall call = call_for(request, &rows);

	call.values = bind_values(plan, message->query.values);
	if (plan->kind == CQL_PLAN_SCHEMA)
	{
		/* It takes strong locks, and must not keep them while other requests run. */
		if (!wire_is_patient())
			ereport(ERROR, errcode(ERRCODE_WIRE_PUT_OFF), errmsg("request was put off"));
		wire_define(request, plan, &call);
		return;
	}

	if (plan->statement->kind == CQL_BATCH)
		date_batch(&call);
	cql_execute(plan, &call);
	if (plan->kind == CQL_PLAN_USE)
	{
		request->reply.outcome = WIRE_USED;
		namestrcpy(&request->reply.keyspace, plan->statement->name.name);
		pq_sendint32(request->out, WIRE_SET_KEYSPACE);
		wire_put_string(request->out, plan->statement->name.name);
	}
	else
		wire_end_rows(&rows, call.page.next);
}

static void
answer_batch(WireRequest *request)
{
	WireList batch = request->message.batch;
	int count = batch.count;
	const CqlPlan **plans = (const CqlPlan **) palloc(sizeof(CqlPlan *) * count);
	const CqlValue *const **values = (const CqlValue *const **) palloc(sizeof(void *) * count);

	for (int i = 0; i < count; i++)
	{
		WireQuery query = wire_next_query(&batch);

		CHECK_FOR_INTERRUPTS();
		plans[i] = plan_of(request, query);
		values[i] = bind_values(plans[i], query.values);
	}

	WireRows rows = wire_rows(request->out, count > 0 ? plans[0]->table : NULL, false);
	CqlCall call = call_for(request, &rows);

	date_batch(&call);
	cql_execute_batch((CqlBatchKind) request->message.batch_type, count, plans, values, &call);
	wire_end_rows(&rows, (LsmSlice){0});
}

/* Drivers expect the same id whenever they prepare a statement again, on any server. */
static WireId
id_of(const NameData *keyspace, WireBytes text)
{
	pg_cryptohash_ctx *hash = pg_cryptohash_create(PG_SHA256);
	uint8 digest[PG_SHA256_DIGEST_LENGTH];
	WireId id;

	if (pg_cryptohash_init(hash) < 0 ||
		pg_cryptohash_update(hash, (const uint8 *) keyspace, sizeof(NameData)) < 0 ||
		pg_cryptohash_update(hash, (const uint8 *) text.data, text.length) < 0 ||
		pg_cryptohash_final(hash, digest, sizeof(digest)) < 0)
		elog(ERROR, "could not hash a statement: %s", pg_cryptohash_error(hash));
	pg_cryptohash_free(hash);
	memcpy(&id, digest, sizeof(id));
	return id;
}

static void
answer_prepare(WireRequest *request)
{
	WireQuery query = request->message.query;
	WireReply *reply = &request->reply;

	if (query.text.length > WIRE_MAX_STATEMENT_SIZE)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a statement longer than 1 MB cannot be prepared"));

	const CqlPlan *plan = plan_of(request, query);

	if (plan->nmarkers > PG_UINT16_MAX)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a statement can have at most %d markers", PG_UINT16_MAX));
	if (!wire_is_qualified(plan->statement))
		reply->keyspace = request->job->keyspace;
	reply->outcome = WIRE_WAS_PREPARED;
	reply->id = id_of(&reply->keyspace, query.text);
	reply->shape = wire_shape_of(plan);
	reply->is_read = plan->kind == CQL_PLAN_READ;

	pq_sendint32(request->out, WIRE_PREPARED);
	wire_put_short_bytes(request->out, (WireBytes){reply->id.bytes, WIRE_ID_SIZE});
	wire_put_signature(request->out, plan);
}

static void
answer_login(WireRequest *request)
{
	wire_admit(&request->reply, wire_log_in(request->message.user, request->message.password));
	request->reply.header.opcode = WIRE_AUTH_SUCCESS;
	pq_sendint32(request->out, (uint32) WIRE_NULL);
}

/* False, with the answer given, if a client would misread one of them. */
static bool
load_plans(WireRequest *request)
{
	const WireJob *job = request->job;
	const char *at = wire_job_body(job) + MAXALIGN(job->header.length);

	while (at < (const char *) job + job->size)
	{
		const WireStatement *statement = (const WireStatement *) at;

		CHECK_FOR_INTERRUPTS();
		if (!wire_load_plan(statement))
		{
			request->reply.outcome = WIRE_STALE;
			request->reply.id = statement->id;
			request->reply.shape = statement->shape;
			request->reply.header.opcode = WIRE_ERROR;
			wire_put_unprepared(request->out, (WireBytes){statement->id.bytes, WIRE_ID_SIZE});
			return false;
		}
		at += wire_statement_size(statement);
	}
	return true;
}

void
wire_answer(WireRequest *request)
{
	if (!load_plans(request))
		return;
	switch (request->job->header.opcode)
	{
		case WIRE_BATCH:
			answer_batch(request);
			break;
		case WIRE_PREPARE:
			answer_prepare(request);
			break;
		case WIRE_STARTUP:
			wire_admit(&request->reply, request->job->role);
			request->reply.header.opcode = WIRE_READY;
			break;
		case WIRE_AUTH_RESPONSE:
			answer_login(request);
			break;
		case WIRE_SURVEY:
			wire_survey(request);
			break;
		default:
			answer_query(request);
	}
}
