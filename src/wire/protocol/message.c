/*
 * message.c
 *	  Decoding the frames that clients send.
 *
 * A reader that meets a fault remembers it, and gives zeros from then on.
 */
#include <lz4.h>
#include <string.h>
#include <strings.h>

#include "src/wire/protocol/message.h"

#define LAST_CONSISTENCY 0x0A
#define LAST_BATCH_TYPE 2

typedef enum QueryFlag
{
	HAS_VALUES = 0x01,
	SKIP_METADATA = 0x02,
	HAS_PAGE_SIZE = 0x04,
	HAS_PAGING_STATE = 0x08,
	HAS_SERIAL_CONSISTENCY = 0x10,
	HAS_TIMESTAMP = 0x20,
	HAS_NAMES = 0x40
} QueryFlag;

typedef struct Reader
{
	WireBytes rest;
	const char *fault;
} Reader;

static bool
require(Reader *reader, bool holds, const char *fault)
{
	if (!holds && reader->fault == NULL)
	{
		reader->fault = fault;
		reader->rest.length = 0;
	}
	return holds;
}

static inline WireBytes
take(Reader *reader, int32_t length)
{
	if (length < 0 || length > reader->rest.length)
	{
		require(reader, false, "the frame ends too soon");
		length = 0;
	}

	WireBytes bytes = {reader->rest.data, length};

	reader->rest.data += length;
	reader->rest.length -= length;
	return bytes;
}

static inline uint64_t
take_number(Reader *reader, int size)
{
	WireBytes bytes = take(reader, size);
	uint64_t number = 0;

	for (int i = 0; bytes.length > 0 && i < size; i++)
		number = number << 8 | (uint8_t) bytes.data[i];
	return number;
}

static WireBytes
take_string(Reader *reader)
{
	return take(reader, (int32_t) take_number(reader, 2));
}

static WireBytes
take_long_string(Reader *reader)
{
	return take(reader, (int32_t) take_number(reader, 4));
}

static inline WireBytes
take_value(Reader *reader)
{
	int32_t length = (int32_t) take_number(reader, 4);

	if (length >= 0)
		return take(reader, length);
	require(reader, length >= WIRE_UNSET, "a value has a negative length");
	return (WireBytes){NULL, length};
}

static WireList
take_values(Reader *reader, bool named)
{
	WireList values = {.count = (int) take_number(reader, 2), .named = named};

	values.rest = reader->rest;
	for (int i = 0; i < values.count && reader->fault == NULL; i++)
	{
		if (named)
			take_string(reader);
		take_value(reader);
	}
	return values;
}

static uint16_t
take_consistency(Reader *reader)
{
	uint16_t level = (uint16_t) take_number(reader, 2);

	require(reader, level <= LAST_CONSISTENCY, "unknown consistency level");
	return level;
}

static void
take_parameters(Reader *reader, WireMessage *message)
{
	message->consistency = take_consistency(reader);

	uint64_t flags = take_number(reader, 1);

	message->skip_metadata = (flags & SKIP_METADATA) != 0;
	message->has_timestamp = (flags & HAS_TIMESTAMP) != 0;
	if (flags & HAS_VALUES)
		message->query.values = take_values(reader, (flags & HAS_NAMES) != 0);
	if (flags & HAS_PAGE_SIZE)
		message->page_size = (int32_t) take_number(reader, 4);
	if (message->page_size < 0)
		message->page_size = 0;
	if (flags & HAS_PAGING_STATE)
		message->paging_state = take_value(reader);
	if (message->paging_state.length < 0)
		message->paging_state.length = 0;
	if (flags & HAS_SERIAL_CONSISTENCY)
		take_consistency(reader);
	if (flags & HAS_TIMESTAMP)
		message->timestamp = (int64_t) take_number(reader, 8);
	require(reader, message->timestamp != INT64_MIN, "the timestamp is out of range");
}

static WireQuery
take_member(Reader *reader)
{
	uint64_t kind = take_number(reader, 1);
	WireQuery query = {.prepared = kind == 1};

	require(reader, kind <= 1, "unknown kind of query in a BATCH");
	query.text = query.prepared ? take_string(reader) : take_long_string(reader);
	query.values = take_values(reader, false);
	return query;
}

static void
take_batch(Reader *reader, WireMessage *message)
{
	message->batch_type = (int) take_number(reader, 1);
	require(reader, message->batch_type <= LAST_BATCH_TYPE, "unknown type of BATCH");
	message->batch.count = (int) take_number(reader, 2);
	message->batch.rest = reader->rest;
	for (int i = 0; i < message->batch.count && reader->fault == NULL; i++)
		take_member(reader);
	take_parameters(reader, message);
}

bool
wire_spells(WireBytes bytes, const char *word)
{
	return (size_t) bytes.length == strlen(word) &&
		   strncasecmp(bytes.data, word, bytes.length) == 0;
}

static void
take_startup(Reader *reader, WireMessage *message)
{
	WireBytes version = {0};

	for (uint64_t left = take_number(reader, 2); left > 0 && reader->fault == NULL; left--)
	{
		WireBytes key = take_string(reader);
		WireBytes value = take_string(reader);

		if (wire_spells(key, "CQL_VERSION"))
			version = value;
		else if (wire_spells(key, "COMPRESSION"))
			message->compression = value;
		else if (wire_spells(key, "DRIVER_NAME"))
			message->driver_name = value;
		else if (wire_spells(key, "DRIVER_VERSION"))
			message->driver_version = value;
	}
	require(reader, version.length > 0 && version.data[0] >= '3' && version.data[0] <= '9',
			"STARTUP must ask for a CQL_VERSION of 3.0.0 or later");
	require(reader, message->compression.length == 0 || wire_spells(message->compression, "lz4"),
			"the only compression that is supported is lz4");
}

static void
take_register(Reader *reader, WireMessage *message)
{
	for (uint64_t left = take_number(reader, 2); left > 0 && reader->fault == NULL; left--)
	{
		WireBytes event = take_string(reader);

		if (wire_spells(event, "SCHEMA_CHANGE"))
			message->wants_schema_events = true;
		else
			require(reader,
					wire_spells(event, "TOPOLOGY_CHANGE") || wire_spells(event, "STATUS_CHANGE"),
					"unknown type of event");
	}
}

/* SASL's PLAIN: a role to act as, which Cassandra ignores too; the user; and the password. */
static void
take_credentials(Reader *reader, WireMessage *message)
{
	WireBytes token = take_value(reader);
	int32_t zeros[2];
	int nzeros = 0;

	for (int32_t i = 0; i < token.length; i++)
		if (token.data[i] == '\0' && nzeros++ < 2)
			zeros[nzeros - 1] = i;
	if (nzeros != 2)
		return;
	message->user = (WireBytes){token.data + zeros[0] + 1, zeros[1] - zeros[0] - 1};
	message->password = (WireBytes){token.data + zeros[1] + 1, token.length - zeros[1] - 1};
}

static void
skip_payload(Reader *reader)
{
	for (uint64_t left = take_number(reader, 2); left > 0 && reader->fault == NULL; left--)
	{
		take_string(reader);
		take_value(reader);
	}
}

const char *
wire_decode(WireHeader header, const char *body, WireMessage *message)
{
	Reader reader = {{body, (int32_t) header.length}, NULL};

	*message = (WireMessage){0};
	if (header.flags & WIRE_HAS_PAYLOAD)
		skip_payload(&reader);
	switch (header.opcode)
	{
		case WIRE_EXECUTE:
			message->query.prepared = true;
			message->query.text = take_string(&reader);
			take_parameters(&reader, message);
			break;
		case WIRE_QUERY:
			message->query.text = take_long_string(&reader);
			take_parameters(&reader, message);
			break;
		case WIRE_PREPARE:
			message->query.text = take_long_string(&reader);
			break;
		case WIRE_BATCH:
			take_batch(&reader, message);
			break;
		case WIRE_STARTUP:
			take_startup(&reader, message);
			break;
		case WIRE_REGISTER:
			take_register(&reader, message);
			break;
		case WIRE_AUTH_RESPONSE:
			take_credentials(&reader, message);
			break;
		default:
			require(&reader, header.opcode == WIRE_OPTIONS, "the opcode is not that of a request");
	}
	return reader.fault;
}

WireBytes
wire_next_value(WireList *values, WireBytes *name)
{
	Reader reader = {values->rest, NULL};

	*name = values->named ? take_string(&reader) : (WireBytes){"", 0};

	WireBytes value = take_value(&reader);

	values->rest = reader.rest;
	values->count--;
	return value;
}

WireQuery
wire_next_query(WireList *batch)
{
	Reader reader = {batch->rest, NULL};
	WireQuery query = take_member(&reader);

	batch->rest = reader.rest;
	batch->count--;
	return query;
}

WireHeader
wire_decode_header(const char *bytes)
{
	Reader reader = {{bytes + 1, WIRE_HEADER_SIZE - 1}, NULL};
	WireHeader header;

	header.flags = (uint8_t) take_number(&reader, 1);
	header.stream = (int16_t) take_number(&reader, 2);
	header.opcode = (uint8_t) take_number(&reader, 1);
	header.length = (uint32_t) take_number(&reader, 4);
	return header;
}

int32_t
wire_inflated_size(WireBytes body)
{
	return body.length < 4 ? -1 : (int32_t) take_number(&(Reader){body, NULL}, 4);
}

bool
wire_inflate(WireBytes body, char *out)
{
	int32_t size = wire_inflated_size(body);

	return size == 0 || LZ4_decompress_safe(body.data + 4, out, body.length - 4, size) == size;
}
