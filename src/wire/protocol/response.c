/*
 * response.c
 *	  The parts of responses that both the listener and its workers write.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "src/wire/protocol/response.h"

void
wire_put_short_bytes(StringInfo out, WireBytes bytes)
{
	pq_sendint16(out, bytes.length);
	appendBinaryStringInfo(out, bytes.data, bytes.length);
}

void
wire_put_string(StringInfo out, const char *string)
{
	int length = (int) strlen(string);

	if (length > PG_INT16_MAX)
		length = pg_encoding_mbcliplen(PG_UTF8, string, length, PG_INT16_MAX);
	wire_put_short_bytes(out, (WireBytes){string, length});
}

void
wire_put_error(StringInfo out, WireErrorCode code, const char *message)
{
	pq_sendint32(out, code);
	wire_put_string(out, message);
}

void
wire_put_unprepared(StringInfo out, WireBytes id)
{
	wire_put_error(out, WIRE_UNPREPARED,
				   "the statement must be prepared again: it is unknown, or its table has changed");
	wire_put_short_bytes(out, id);
}

/* No replica has answered, of the one that had to.  No driver retries that unasked. */
void
wire_put_timeout(StringInfo out, bool of_read, uint16 consistency, const char *message)
{
	wire_put_error(out, of_read ? WIRE_READ_TIMEOUT : WIRE_WRITE_TIMEOUT, message);
	pq_sendint16(out, consistency);
	pq_sendint32(out, 0);
	pq_sendint32(out, 1);
	if (of_read)
		pq_sendbyte(out, false);
	else
		wire_put_string(out, "SIMPLE");
}

void
wire_put_change(StringInfo out, WireChange change, WireTarget target, const char *keyspace,
				const char *name)
{
	static const char *const changes[] = {"CREATED", "UPDATED", "DROPPED"};
	static const char *const targets[] = {"KEYSPACE", "TYPE", "TABLE"};

	wire_put_string(out, changes[change]);
	wire_put_string(out, targets[target]);
	wire_put_string(out, keyspace);
	if (target != WIRE_KEYSPACE)
		wire_put_string(out, name);
}
