/*
 * job.h
 *	  What the listener and its workers share, and say to each other.
 *
 * A turn is one message of jobs.  Its answer is one message with a reply for
 * each of the first few; the others have left no trace, and are given again.
 * A worker's first message is empty, and says that it is ready.
 */
#ifndef WIDE_WIRE_PROTOCOL_JOB_H
#define WIDE_WIRE_PROTOCOL_JOB_H

#include "datatype/timestamp.h"
#include "port/atomics.h"
#include "storage/lwlock.h"

#include "src/wire/protocol/address.h"
#include "src/wire/protocol/message.h"

#define WIRE_MAX_TURN 256 /* jobs */
#define WIRE_MAX_TURN_SIZE WIRE_MB
#define WIRE_QUEUE_SIZE (256 * 1024L)

/* In place of an opcode, for the listener's own job: to list the schema. */
#define WIRE_SURVEY 0xFF

typedef struct WireId
{
	char bytes[WIRE_ID_SIZE];
} WireId;

/* All that a worker needs to prepare a statement again. */
typedef struct WireStatement
{
	WireId id;
	uint32 shape;	   /* a hash of what its clients were told of its markers and columns */
	NameData keyspace; /* empty if it needs none */
	int32 length;
	char text[FLEXIBLE_ARRAY_MEMBER];
} WireStatement;

/* The frame's body follows, and then each prepared statement that it names, all aligned. */
typedef struct WireJob
{
	uint64 connection; /* a number that no other has had */
	uint32 size;
	Oid role;
	NameData keyspace; /* empty before USE */
	WireHeader header;
	bool is_read;		 /* as far as the listener can tell */
	bool needs_metadata; /* even if the client thinks that it has it */
	bool thorough;		 /* a survey lists the schema even if it seems unchanged */
} WireJob;

typedef enum WireOutcome
{
	WIRE_ANSWERED,
	WIRE_LOGGED_IN,	   /* as role, if there is room */
	WIRE_USED,		   /* keyspace */
	WIRE_WAS_PREPARED, /* as id, with shape and is_read, in keyspace */
	WIRE_STALE,		   /* the statement id has another shape now */
	WIRE_DEFINED,	   /* the schema has changed */
	WIRE_SURVEYED,	   /* the body is an array of WireObject */

	/* These have no body, and the job has left no trace. */
	WIRE_PUT_OFF,	/* it takes long, or waits for a lock */
	WIRE_CONFLICTED /* it lost a deadlock, or the like */
} WireOutcome;

/* The response's body follows. */
typedef struct WireReply
{
	WireHeader header; /* but for the stream */
	WireOutcome outcome;
	Oid role;
	int room_in_role; /* for so many of the listener's clients, by CONNECTION LIMIT */
	int room_in_database;
	WireId id;
	uint32 shape;
	bool is_read;
	NameData keyspace;
} WireReply;

/* A keyspace, type or table.  Surveys are in the order of memcmp() up to the version. */
typedef struct WireObject
{
	uint8 target;
	NameData keyspace;
	NameData name;
	uint32 version;
} WireObject;

/* A row of wide.cql_clients. */
typedef struct WireClient
{
	bool connected;
	bool encrypted;
	WireAddress address;
	TimestampTz since;
	Oid role; /* InvalidOid before login */
	NameData keyspace;
	char driver[128];
	pg_atomic_uint64 requests;
} WireClient;

/* What a patient worker is to do with its job. */
typedef enum WireUrge
{
	WIRE_GO_ON,
	WIRE_YIELD_IF_BLOCKED,
	WIRE_YIELD
} WireUrge;

/* Between the listener and one worker. */
typedef struct WireChannel
{
	pg_atomic_uint32 urge; /* a WireUrge */
	pg_attribute_aligned(MAXIMUM_ALIGNOF) char jobs[WIRE_QUEUE_SIZE];
	char replies[WIRE_QUEUE_SIZE];
} WireChannel;

/* A listener's segment of shared memory. */
typedef struct WireSegment
{
	Oid database;
	WireAddress address;
	LWLock lock; /* guards the clients */
	WireClient clients[WIRE_MAX_CONNECTIONS];
	WireChannel channels[FLEXIBLE_ARRAY_MEMBER];
} WireSegment;

/* In a worker's bgw_extra.  Its argument is the segment's handle. */
typedef struct WirePost
{
	int channel;
	bool patient;
} WirePost;

static inline char *
wire_job_body(const WireJob *job)
{
	return (char *) job + MAXALIGN(sizeof(WireJob));
}

static inline Size
wire_statement_size(const WireStatement *statement)
{
	return MAXALIGN(offsetof(WireStatement, text) + statement->length);
}

static inline char *
wire_reply_body(const WireReply *reply)
{
	return (char *) reply + MAXALIGN(sizeof(WireReply));
}

static inline Size
wire_reply_size(const WireReply *reply)
{
	return MAXALIGN(sizeof(WireReply)) + MAXALIGN(reply->header.length);
}

#endif /* WIDE_WIRE_PROTOCOL_JOB_H */
