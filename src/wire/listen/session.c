/*
 * session.c
 *	  The conversation with a client: what the listener answers itself, and what it passes on.
 */
#include "postgres.h"

#include "src/compat.h"
#include "src/wire/listen/events.h"
#include "src/wire/listen/prepared.h"
#include "src/wire/listen/session.h"

#define AUTHENTICATOR "org.apache.cassandra.auth.PasswordAuthenticator"

static WireSegment *shared;
static Oid anonymous_role;
static StringInfoData answer; /* the body that is being written */

/* Of the job that is being made. */
static uint64 job_number = 0;
static List *attached = NIL; /* of WireStatement */

void
wire_init_sessions(WireSegment *segment, Oid anonymous)
{
	shared = segment;
	anonymous_role = anonymous;
	initStringInfo(&answer);
}

static void
send_answer(WireConnection *connection, int16 stream, WireOpcode opcode)
{
	wire_respond(connection, (WireHeader){.opcode = opcode, .stream = stream}, wire_bytes(&answer));
	resetStringInfo(&answer);
}

static void
answer_options(WireConnection *connection, int16 stream)
{
	static const char *const options[][2] = {
		{"CQL_VERSION", WIRE_CQL_VERSION}, {"COMPRESSION", "lz4"}, {"PROTOCOL_VERSIONS", "4/v4"}};

	pq_sendint16(&answer, lengthof(options));
	for (size_t i = 0; i < lengthof(options); i++)
	{
		wire_put_string(&answer, options[i][0]);
		pq_sendint16(&answer, 1);
		wire_put_string(&answer, options[i][1]);
	}
	send_answer(connection, stream, WIRE_SUPPORTED);
}

static void
note_driver(WireClient *client, WireBytes name, WireBytes version, bool encrypted)
{
	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	client->encrypted = encrypted;
	if (name.length > 0)
		snprintf(client->driver, sizeof(client->driver), "%.*s%s%.*s", name.length, name.data,
				 version.length > 0 ? " " : "", version.length, version.data ? version.data : "");
	for (char *at = client->driver; *at != '\0'; at++)
		if (*at < ' ' || *at > '~')
			*at = '?';
	LWLockRelease(&shared->lock);
}

/* Only a hint: any worker can run anything. */
static bool
looks_like_read(WireBytes text)
{
	int at = 0;

	while (at < text.length && isspace((unsigned char) text.data[at]))
		at++;
	return wire_spells((WireBytes){text.data + at, Min(text.length - at, 6)}, "select");
}

/* Adds a query to the draft of a job.  False if it must be prepared first, which is then said. */
static bool
attach(WireConnection *connection, WireQuery query, WireJob *draft)
{
	if (!query.prepared)
	{
		draft->is_read = looks_like_read(query.text);
		return true;
	}

	WirePrepared *prepared = wire_find_prepared(query.text, connection->slot);

	if (prepared == NULL)
	{
		wire_put_unprepared(&answer, query.text);
		send_answer(connection, draft->header.stream, WIRE_ERROR);
		return false;
	}
	draft->is_read = prepared->is_read;
	draft->needs_metadata = prepared->reshaped;
	if (prepared->last_job != job_number)
	{
		prepared->last_job = job_number;
		attached = lappend(attached, prepared->statement);
		draft->size += wire_statement_size(prepared->statement);
	}
	return true;
}

static void
pass_on(WireConnection *connection, WireHeader header, const char *body, WireMessage *message)
{
	WireJob draft = {.connection = connection->number,
					 .size = MAXALIGN(sizeof(WireJob)) + MAXALIGN(header.length),
					 .role = OidIsValid(anonymous_role) ? anonymous_role : connection->client->role,
					 .keyspace = connection->client->keyspace,
					 .header = header};

	job_number++;
	list_free(attached);
	attached = NIL;
	if (!attach(connection, message->query, &draft))
		return;
	while (message->batch.count > 0)
		if (!attach(connection, wire_next_query(&message->batch), &draft))
			return;
	draft.is_read |= header.opcode == WIRE_PREPARE || connection->stage == WIRE_LOGGING_IN;

	WireCall *call = wire_new_call(connection, draft.size);

	if (call == NULL)
	{
		wire_respond_error(connection, header.stream, WIRE_OVERLOADED,
						   "too many requests are in flight");
		return;
	}

	char *at = wire_job_body(&call->job);

	call->job = draft;
	call->consistency = message->consistency;
	memcpy(at, body, header.length);
	at += MAXALIGN(header.length);
	foreach_ptr(WireStatement, statement, attached)
	{
		memcpy(at, statement, wire_statement_size(statement));
		at += wire_statement_size(statement);
	}
	wire_enqueue(call, draft.is_read ? WIRE_READS : WIRE_WRITES, false);
}

/* Only a worker can tell whether an anonymous client may come in. */
static void
start_up(WireConnection *connection, WireHeader header, const char *body, WireMessage *message)
{
	note_driver(connection->client, message->driver_name, message->driver_version,
				connection->socket.tls != NULL);
	connection->compressed = message->compression.length > 0;
	if (OidIsValid(anonymous_role))
	{
		connection->stage = WIRE_LOGGING_IN;
		pass_on(connection, header, body, message);
		return;
	}
	connection->stage = WIRE_CHALLENGED;
	wire_put_string(&answer, AUTHENTICATOR);
	send_answer(connection, header.stream, WIRE_AUTHENTICATE);
}

/* NULL if the connection has come as far as that request needs, and no further. */
static const char *
out_of_order(WireStage stage, WireOpcode opcode)
{
	if (opcode == WIRE_OPTIONS)
		return NULL;
	if (stage == WIRE_UNSTARTED)
		return opcode == WIRE_STARTUP ? NULL : "STARTUP must come first";
	if (stage == WIRE_CHALLENGED)
		return opcode == WIRE_AUTH_RESPONSE ? NULL : "the client must log in first";
	if (stage == WIRE_LOGGING_IN)
		return "the client must wait for the answer to its login";
	return opcode == WIRE_STARTUP || opcode == WIRE_AUTH_RESPONSE
			   ? "the connection has already started"
			   : NULL;
}

void
wire_hear_frame(WireConnection *connection, WireHeader header, const char *body)
{
	pg_atomic_uint64 *requests = &connection->client->requests;
	WireMessage message;
	const char *fault = wire_decode(header, body, &message);

	if (connection->socket.tls == NULL && !wire_is_loopback(&shared->address))
	{
		wire_refuse(connection, header.stream, WIRE_PROTOCOL_ERROR, "this listener needs TLS");
		return;
	}
	if (fault == NULL)
		fault = out_of_order(connection->stage, header.opcode);

	if (fault != NULL)
		wire_respond_error(connection, header.stream, WIRE_PROTOCOL_ERROR, fault);
	else if (header.opcode == WIRE_OPTIONS)
		answer_options(connection, header.stream);
	else if (header.opcode == WIRE_STARTUP)
		start_up(connection, header, body, &message);
	else if (header.opcode == WIRE_REGISTER)
	{
		connection->wants_events |= message.wants_schema_events;
		send_answer(connection, header.stream, WIRE_READY);
	}
	else
	{
		if (header.opcode == WIRE_AUTH_RESPONSE)
			connection->stage = WIRE_LOGGING_IN;
		else
			pg_atomic_write_u64(requests, pg_atomic_read_u64(requests) + 1);
		pass_on(connection, header, body, &message);
	}
}

static void
admit(const WireCall *call, const WireReply *reply)
{
	int in_role = 0;
	int in_database = 0;

	for (const WireClient *other = shared->clients; other < shared->clients + WIRE_MAX_CONNECTIONS;
		 other++)
	{
		in_role += other->connected && other->role == reply->role;
		in_database += other->connected && OidIsValid(other->role);
	}
	if (in_role >= reply->room_in_role || in_database >= reply->room_in_database)
	{
		wire_refuse(call->connection, call->job.header.stream, WIRE_OVERLOADED,
					in_role >= reply->room_in_role ? "too many connections for the role"
												   : "too many connections for the database");
		return;
	}
	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	call->connection->client->role = reply->role;
	LWLockRelease(&shared->lock);
	call->connection->stage = WIRE_SERVING;
}

static void
apply_outcome(const WireCall *call, const WireReply *reply)
{
	WireConnection *connection = call->connection;
	WireMessage message;

	switch (reply->outcome)
	{
		case WIRE_LOGGED_IN:
			admit(call, reply);
			break;
		case WIRE_USED:
			LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
			connection->client->keyspace = reply->keyspace;
			LWLockRelease(&shared->lock);
			break;
		case WIRE_WAS_PREPARED:
			wire_decode(call->job.header, wire_job_body(&call->job), &message);
			wire_remember_prepared(reply, message.query.text, connection->slot);
			break;
		case WIRE_STALE:
			wire_note_stale(&reply->id, reply->shape);
			break;
		case WIRE_DEFINED:
			wire_hasten_survey();
			break;
		default:
			break;
	}
}

/* A connection has one try at a password. */
static void
finish(WireCall *call, WireHeader header, WireBytes body)
{
	WireConnection *connection = call->connection;

	header.stream = call->job.header.stream;
	wire_respond(connection, header, body);
	if (connection->stage == WIRE_LOGGING_IN)
		connection->stage = WIRE_REFUSED;
	wire_free_call(call);
}

void
wire_hear_reply(WireCall *call, const WireReply *reply)
{
	if (call->job.header.opcode == WIRE_SURVEY)
		wire_hear_survey(reply);
	else if (call->connection->stage < WIRE_REFUSED)
		apply_outcome(call, reply);
	finish(call, reply->header, (WireBytes){wire_reply_body(reply), (int32) reply->header.length});
}

void
wire_time_out(WireCall *call, const char *message)
{
	wire_put_timeout(&answer, call->job.is_read, call->consistency, message);
	finish(call, (WireHeader){.opcode = WIRE_ERROR}, wire_bytes(&answer));
	resetStringInfo(&answer);
}
