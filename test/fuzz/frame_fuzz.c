/*
 * frame_fuzz.c
 *	  The frames that clients send: any bytes are refused, or decode to parts that lie within them.
 */
#include <stdlib.h>
#include <string.h>

#include "src/wire/protocol/message.h"

#define MAX_INFLATED 65536

static void
check_within(WireBytes part, WireBytes body)
{
	if (part.length < WIRE_UNSET ||
		(part.length > 0 &&
		 (part.data < body.data || part.data + part.length > body.data + body.length)))
		abort();
}

static void
check_query(WireQuery query, WireBytes body)
{
	check_within(query.text, body);
	while (query.values.count > 0)
	{
		WireBytes name;

		check_within(wire_next_value(&query.values, &name), body);
		check_within(name, body);
	}
}

static void
check_body(WireHeader header, WireBytes body)
{
	WireMessage message;

	header.length = body.length;
	if (wire_decode(header, body.data, &message) != NULL)
		return;

	WireBytes parts[] = {message.paging_state,	 message.compression, message.driver_name,
						 message.driver_version, message.user,		  message.password};

	for (size_t i = 0; i < sizeof(parts) / sizeof(parts[0]); i++)
		check_within(parts[i], body);
	check_query(message.query, body);
	while (message.batch.count > 0)
		check_query(wire_next_query(&message.batch), body);
	if (message.page_size < 0 ||
		(message.user.length > 0 && strlen(message.user.data) != (size_t) message.user.length))
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < WIRE_HEADER_SIZE)
		return 0;

	WireHeader header = wire_decode_header((const char *) data);
	WireBytes body = {(const char *) data + WIRE_HEADER_SIZE, (int32_t) size - WIRE_HEADER_SIZE};
	int32_t inflated = wire_inflated_size(body);

	if (!(header.flags & WIRE_COMPRESSED))
		check_body(header, body);
	else if (inflated >= 0 && inflated <= MAX_INFLATED)
	{
		char *room = malloc(inflated + (inflated == 0));

		if (wire_inflate(body, room))
			check_body(header, (WireBytes){room, inflated});
		free(room);
	}
	return 0;
}
