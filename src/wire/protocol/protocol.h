/*
 * protocol.h
 *	  The numbers of Cassandra's native protocol, version 4, and our limits.
 *
 * A frame is big-endian: version (1), flags (1), stream (2), opcode (1), the
 * length of the body (4), and the body.
 */
#ifndef WIDE_WIRE_PROTOCOL_PROTOCOL_H
#define WIDE_WIRE_PROTOCOL_PROTOCOL_H

#define WIRE_VERSION 4
#define WIRE_CQL_VERSION "3.4.7"
#define WIRE_RESPONSE 0x80 /* in the version */
#define WIRE_HEADER_SIZE 9
#define WIRE_EVENT_STREAM (-1)
#define WIRE_ID_SIZE 16 /* of a prepared statement */

#define WIRE_MB (1024L * 1024)

/* The manual states these. */
#define WIRE_MAX_BODY (16 * WIRE_MB)
#define WIRE_MAX_BODY_BEFORE_LOGIN (64 * 1024L)
#define WIRE_MAX_RESULT (255 * WIRE_MB)
#define WIRE_MAX_CONNECTIONS 1000
#define WIRE_MAX_IN_FLIGHT 32768 /* on one connection */
#define WIRE_MAX_IN_FLIGHT_SIZE (64 * WIRE_MB)
#define WIRE_MAX_TOTAL_SIZE (512 * WIRE_MB)
#define WIRE_MAX_BUFFERED (1024 * WIRE_MB) /* half read or unsent, on all connections */
#define WIRE_MAX_PREPARED 10000
#define WIRE_MAX_PREPARED_SIZE (64 * WIRE_MB)
#define WIRE_MAX_STATEMENT_SIZE WIRE_MB /* that can be prepared */
#define WIRE_MAX_PASSWORD 1024			/* the time to normalize one grows with its square */
#define WIRE_LOGIN_SECONDS 10
#define WIRE_LOCK_SECONDS 60
#define WIRE_QUEUE_SECONDS 10 /* for a patient worker */

typedef enum WireFrameFlag
{
	WIRE_COMPRESSED = 0x01,
	WIRE_HAS_PAYLOAD = 0x04,
	WIRE_HAS_WARNINGS = 0x08
} WireFrameFlag;

typedef enum WireOpcode
{
	WIRE_ERROR = 0x00,
	WIRE_STARTUP = 0x01,
	WIRE_READY = 0x02,
	WIRE_AUTHENTICATE = 0x03,
	WIRE_OPTIONS = 0x05,
	WIRE_SUPPORTED = 0x06,
	WIRE_QUERY = 0x07,
	WIRE_RESULT = 0x08,
	WIRE_PREPARE = 0x09,
	WIRE_EXECUTE = 0x0A,
	WIRE_REGISTER = 0x0B,
	WIRE_EVENT = 0x0C,
	WIRE_BATCH = 0x0D,
	WIRE_AUTH_RESPONSE = 0x0F,
	WIRE_AUTH_SUCCESS = 0x10
} WireOpcode;

typedef enum WireResultKind
{
	WIRE_VOID = 1,
	WIRE_ROWS = 2,
	WIRE_SET_KEYSPACE = 3,
	WIRE_PREPARED = 4,
	WIRE_SCHEMA_CHANGE = 5
} WireResultKind;

typedef enum WireErrorCode
{
	WIRE_SERVER_ERROR = 0x0000,
	WIRE_PROTOCOL_ERROR = 0x000A,
	WIRE_BAD_CREDENTIALS = 0x0100,
	WIRE_OVERLOADED = 0x1001,
	WIRE_WRITE_TIMEOUT = 0x1100,
	WIRE_READ_TIMEOUT = 0x1200,
	WIRE_FUNCTION_FAILURE = 0x1400,
	WIRE_SYNTAX_ERROR = 0x2000,
	WIRE_UNAUTHORIZED = 0x2100,
	WIRE_INVALID = 0x2200,
	WIRE_CONFIG_ERROR = 0x2300,
	WIRE_ALREADY_EXISTS = 0x2400,
	WIRE_UNPREPARED = 0x2500
} WireErrorCode;

#endif /* WIDE_WIRE_PROTOCOL_PROTOCOL_H */
