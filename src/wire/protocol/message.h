/*
 * message.h
 *	  Decoding the frames that clients send.
 *
 * Any bytes are safe to give, and what comes back points into them.  Nothing
 * here allocates or uses PostgreSQL, so it can be fuzzed without a server.
 */
#ifndef WIDE_WIRE_PROTOCOL_MESSAGE_H
#define WIDE_WIRE_PROTOCOL_MESSAGE_H

#include <stdbool.h>
#include <stdint.h>

#include "src/wire/protocol/protocol.h"

#define WIRE_NULL (-1)
#define WIRE_UNSET (-2)

typedef struct WireBytes
{
	const char *data;
	int32_t length; /* or, where the protocol allows it, one of the two above */
} WireBytes;

typedef struct WireHeader
{
	uint8_t flags;
	uint8_t opcode;
	int16_t stream;
	uint32_t length;
} WireHeader;

/* A list whose bytes have been checked, to be taken an item at a time. */
typedef struct WireList
{
	WireBytes rest;
	int count; /* of the items that are left */
	bool named;
} WireList;

/* What a QUERY, a PREPARE or an EXECUTE runs, or one member of a BATCH. */
typedef struct WireQuery
{
	bool prepared;
	WireBytes text; /* or the id */
	WireList values;
} WireQuery;

typedef struct WireMessage
{
	WireQuery query;
	WireList batch;
	int batch_type;
	uint16_t consistency;
	bool skip_metadata;
	int32_t page_size; /* 0 for no paging */
	WireBytes paging_state;
	bool has_timestamp;
	int64_t timestamp;

	/* Of a STARTUP; each is empty if it is not given. */
	WireBytes compression;
	WireBytes driver_name;
	WireBytes driver_version;

	/* Of an AUTH_RESPONSE.  A zero byte follows the user's name, and there is none in either. */
	WireBytes user;
	WireBytes password;

	bool wants_schema_events; /* of a REGISTER */
} WireMessage;

extern WireHeader wire_decode_header(const char *bytes);

/* The size that a compressed body claims to have, or -1; and whether it does. */
extern int32_t wire_inflated_size(WireBytes body);
extern bool wire_inflate(WireBytes body, char *out);

/* Returns NULL, or what is wrong with the body. */
extern const char *wire_decode(WireHeader header, const char *body, WireMessage *message);

/* These take the first item of a list that has one.  A value's name is empty if it has none. */
extern WireBytes wire_next_value(WireList *values, WireBytes *name);
extern WireQuery wire_next_query(WireList *batch);

/* Whether the bytes spell a word, in any case. */
extern bool wire_spells(WireBytes bytes, const char *word);

#endif /* WIDE_WIRE_PROTOCOL_MESSAGE_H */
