/*
 * connection.c
 *	  A client's connection: frames in, and frames out.
 */
#include "postgres.h"

#include <lz4.h>
#include <sys/socket.h>

#include "utils/timestamp.h"

#include "src/wire/listen/connection.h"

/* So much that is unsent stops a connection's requests from running. */
#define MAX_UNSENT WIRE_MB

/* A buffer that has grown past this is given back once it is empty. */
#define KEPT_SIZE (256 * 1024)

#define MIN_COMPRESSED_SIZE 512

static int
unsent(const WireConnection *connection)
{
	return connection->out.len - connection->out.cursor;
}

static long
max_body(const WireConnection *connection)
{
	return connection->stage == WIRE_SERVING ? WIRE_MAX_BODY : WIRE_MAX_BODY_BEFORE_LOGIN;
}

bool
wire_is_congested(const WireConnection *connection)
{
	return unsent(connection) > MAX_UNSENT;
}

/* A client may well write all its requests before it reads, so congestion alone is no bar. */
bool
wire_has_room(const WireConnection *connection)
{
	return connection->in_flight_size < WIRE_MAX_IN_FLIGHT_SIZE &&
		   unsent(connection) < max_body(connection);
}

/* Drops what lies before the cursor, once that is no less than what must be moved. */
static void
compact(StringInfo buffer)
{
	int rest = buffer->len - buffer->cursor;

	if (buffer->cursor < rest)
		return;
	memmove(buffer->data, buffer->data + buffer->cursor, rest);
	buffer->len = rest;
	buffer->cursor = 0;
	if (rest < KEPT_SIZE / 2 && buffer->maxlen > KEPT_SIZE)
	{
		buffer->data = repalloc(buffer->data, KEPT_SIZE);
		buffer->maxlen = KEPT_SIZE;
	}
}

/* Room that the next call takes back. */
static char *
borrow(int size)
{
	static char *room = NULL;

	if (room != NULL)
		pfree(room);
	return room = palloc(size);
}

static void
refuse_size(WireConnection *connection, WireHeader header)
{
	bool serving = connection->stage == WIRE_SERVING;

	wire_refuse(connection, header.stream, serving ? WIRE_INVALID : WIRE_PROTOCOL_ERROR,
				serving ? "request is larger than 16 MB"
						: "request before login is larger than 64 kB");
}

static bool
inflate(WireConnection *connection, WireHeader *header, const char **body)
{
	WireBytes packed = {*body, (int32) header->length};
	int32 size = wire_inflated_size(packed);
	char *room = size >= 0 && size <= max_body(connection) ? borrow(size) : NULL;

	if (!connection->compressed)
		wire_refuse(connection, header->stream, WIRE_PROTOCOL_ERROR,
					"the frame is compressed, but STARTUP has named no compression");
	else if (size > max_body(connection))
		refuse_size(connection, *header);
	else if (room == NULL || !wire_inflate(packed, room))
		wire_refuse(connection, header->stream, WIRE_PROTOCOL_ERROR, "the frame is not valid LZ4");
	*body = room;
	header->length = size;
	return connection->stage != WIRE_REFUSED;
}

/* Drivers look for these words.  Some give up if they come on the stream of their request. */
static void
refuse_version(WireConnection *connection, uint8 version)
{
	char message[128];

	snprintf(message, sizeof(message),
			 "Invalid or unsupported protocol version (%d); supported versions are (4/v4)",
			 version & ~WIRE_RESPONSE);
	wire_refuse(connection, 0, WIRE_PROTOCOL_ERROR,
				version == (WIRE_RESPONSE | WIRE_VERSION) ? "the frame is a response" : message);
}

static bool
take_frame(WireConnection *connection, WireHeader *header, const char **body)
{
	StringInfo in = &connection->in;
	const char *frame = in->data + in->cursor;
	int available = in->len - in->cursor;

	if (available > 0 && frame[0] != WIRE_VERSION)
		refuse_version(connection, frame[0]);
	if (available < WIRE_HEADER_SIZE || connection->stage == WIRE_REFUSED)
		return false;

	*header = wire_decode_header(frame);
	if (header->length > max_body(connection))
		refuse_size(connection, *header);
	else if (header->stream < 0)
		wire_refuse(connection, 0, WIRE_PROTOCOL_ERROR, "a request's stream cannot be negative");
	if (connection->stage == WIRE_REFUSED || available - WIRE_HEADER_SIZE < (int) header->length)
		return false;

	*body = frame + WIRE_HEADER_SIZE;
	in->cursor += WIRE_HEADER_SIZE + (int) header->length;
	return !(header->flags & WIRE_COMPRESSED) || header->length == 0 ||
		   inflate(connection, header, body);
}

bool
wire_next_frame(WireConnection *connection, WireHeader *header, const char **body)
{
	if (connection->stage < WIRE_REFUSED && wire_has_room(connection) &&
		take_frame(connection, header, body))
		return true;
	if (connection->stage >= WIRE_REFUSED)
		connection->in.cursor = connection->in.len;
	compact(&connection->in);
	return false;
}

void
wire_respond(WireConnection *connection, WireHeader header, WireBytes body)
{
	StringInfo out = &connection->out;
	bool compress = connection->compressed && body.length >= MIN_COMPRESSED_SIZE;
	int room = compress ? 4 + LZ4_compressBound(body.length) : body.length;

	if (connection->stage >= WIRE_REFUSED)
		return;

	/* Several workers may each bring a huge result, and a buffer holds 1 GB at most. */
	if (body.length > MAX_UNSENT && (long) out->len + room > 3 * WIRE_MAX_RESULT)
	{
		wire_respond_error(connection, header.stream, WIRE_OVERLOADED,
						   "too many results are waiting to be read");
		return;
	}
	connection->touched = true;
	enlargeStringInfo(out, WIRE_HEADER_SIZE + room);
	pq_writeint8(out, WIRE_RESPONSE | WIRE_VERSION);
	pq_writeint8(out, header.flags | (compress ? WIRE_COMPRESSED : 0));
	pq_writeint16(out, header.stream);
	pq_writeint8(out, header.opcode);
	pq_writeint32(out, body.length);

	int start = out->len;

	if (!compress)
	{
		appendBinaryStringInfoNT(out, body.data, body.length);
		return;
	}
	pq_writeint32(out, body.length);
	out->len += LZ4_compress_default(body.data, out->data + out->len, body.length, room - 4);
	wire_patch_int(out, start - 4, out->len - start);
}

void
wire_respond_error(WireConnection *connection, int16 stream, WireErrorCode code,
				   const char *message)
{
	StringInfoData body;

	initStringInfo(&body);
	wire_put_error(&body, code, message);
	wire_respond(connection, (WireHeader){.opcode = WIRE_ERROR, .stream = stream},
				 wire_bytes(&body));
	pfree(body.data);
}

void
wire_refuse(WireConnection *connection, int16 stream, WireErrorCode code, const char *message)
{
	if (connection->stage >= WIRE_REFUSED)
		return;
	wire_respond_error(connection, stream, code, message);
	connection->stage = WIRE_REFUSED;
	connection->deadline = GetCurrentTimestamp() + (WIRE_LOGIN_SECONDS * USECS_PER_SEC);
}

/* Closing a socket that has unread bytes could lose the error that says why. */
bool
wire_flush(WireConnection *connection)
{
	if (unsent(connection) == 0)
		return true;
	if (!wire_send(&connection->socket, &connection->out))
		return false;
	compact(&connection->out);
	if (connection->stage == WIRE_REFUSED && unsent(connection) == 0)
		shutdown(connection->socket.fd, SHUT_WR);
	return true;
}
