/*
 * response.h
 *	  The parts of responses that both the listener and its workers write.
 */
#ifndef WIDE_WIRE_PROTOCOL_RESPONSE_H
#define WIDE_WIRE_PROTOCOL_RESPONSE_H

#include "libpq/pqformat.h"

#include "src/wire/protocol/message.h"

typedef enum WireChange
{
	WIRE_CREATED,
	WIRE_UPDATED,
	WIRE_DROPPED
} WireChange;

typedef enum WireTarget
{
	WIRE_KEYSPACE,
	WIRE_TYPE,
	WIRE_TABLE
} WireTarget;

static inline WireBytes
wire_bytes(const StringInfoData *buffer)
{
	return (WireBytes){buffer->data, buffer->len};
}

/* Fills in four bytes that were left for a count or a length. */
static inline void
wire_patch_int(StringInfo out, int at, uint32 number)
{
	number = pg_hton32(number);
	memcpy(out->data + at, &number, sizeof(number));
}

/* One that is too long for the protocol is cut short. */
extern void wire_put_string(StringInfo out, const char *string);
extern void wire_put_short_bytes(StringInfo out, WireBytes bytes);

/* The start of an ERROR's body, which for most codes is all of it. */
extern void wire_put_error(StringInfo out, WireErrorCode code, const char *message);
extern void wire_put_unprepared(StringInfo out, WireBytes id);

/* Says of a write that it may or may not have been applied. */
extern void wire_put_timeout(StringInfo out, bool of_read, uint16 consistency, const char *message);

/* As a RESULT and an EVENT both have it.  A keyspace has no other name. */
extern void wire_put_change(StringInfo out, WireChange change, WireTarget target,
							const char *keyspace, const char *name);

#endif /* WIDE_WIRE_PROTOCOL_RESPONSE_H */
