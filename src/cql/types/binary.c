/*
 * binary.c
 *	  Values as Cassandra serializes them, for the native protocol and for tokens.
 *
 * Numbers are big-endian.  An item is its length (4) and then its bytes.
 *
 *	  varint      two's complement, in as few bytes as hold it
 *	  decimal     the scale (4), and then the digits as a varint
 *	  timestamp   milliseconds since 1970 (8)
 *	  date        days since 1970, plus 2^31 (4)
 *	  time        nanoseconds since midnight (8)
 *	  duration    months, days and nanoseconds, each a vint
 *	  collection  the number of elements or entries (4), and then the items
 *	  tuple       the items, of which the last may be left out
 *
 * A vint is zigzagged, and its first byte has a leading one for each byte that follows.
 */
#include "postgres.h"

#include "common/int.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "port/pg_bswap.h"
#include "utils/date.h"
#include "utils/uuid.h"

#include "src/cql/parse/parser.h"
#include "src/cql/types/binary.h"

#define DATE_OF_1970 (INT64CONST(1) << 31)
#define NSECS_PER_USEC 1000

/* More would be more digits than a numeric can have. */
#define MAX_VARINT_SIZE 61232

/* Varints go to and from decimal so many digits at a time. */
#define CHUNK_DIGITS 16
#define CHUNK_BASE UINT64CONST(10000000000000000)

typedef struct Input
{
	const uint8 *at;
	const uint8 *end;
	const char *receiver;
	int *nitems; /* so far, in the whole value */
} Input;

/* Of the types whose values all have one size. */
static const int8 sizes[CQL_LIST] = {
	[CQL_UUID] = UUID_LEN, [CQL_TIMEUUID] = UUID_LEN, [CQL_BOOLEAN] = 1,
	[CQL_TINYINT] = 1,	   [CQL_SMALLINT] = 2,		  [CQL_INT] = 4,
	[CQL_BIGINT] = 8,	   [CQL_COUNTER] = 8,		  [CQL_FLOAT] = 4,
	[CQL_DOUBLE] = 8,	   [CQL_TIMESTAMP] = 8,		  [CQL_DATE] = 4,
	[CQL_TIME] = 8,
};

static void
require(bool holds, const CqlType *type, const Input *input, const char *detail)
{
	if (unlikely(!holds))
		ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("malformed %s for %s", cql_format_type(type), input->receiver),
				errdetail_internal("%s", detail));
}

static int64
take_integer(const CqlType *type, Input *input, int size)
{
	require(input->end - input->at >= size, type, input, "It ends too soon.");

	uint64 bits = input->at[0] >= 0x80 ? PG_UINT64_MAX : 0;

	while (size-- > 0)
		bits = bits << 8 | *input->at++;
	return (int64) bits;
}

static int64
take_vint(const CqlType *type, Input *input)
{
	uint8 first = (uint8) take_integer(type, input, 1);
	int more = 0;

	while (more < 8 && (first & (0x80 >> more)) != 0)
		more++;

	uint64 bits = first & (0xFF >> more);

	while (more-- > 0)
		bits = bits << 8 | (uint8) take_integer(type, input, 1);
	return (int64) ((bits >> 1) ^ -(bits & 1));
}

static void
negate(uint8 *bytes, int length)
{
	bool carry = true;

	while (length-- > 0)
	{
		bytes[length] = (uint8) (~bytes[length] + carry);
		carry &= bytes[length] == 0;
	}
}

/* The rest of the input, which is a varint, in decimal. */
static char *
take_digits(const CqlType *type, Input *input)
{
	int length = (int) (input->end - input->at);

	require(length > 0, type, input, "It ends too soon.");
	require(length <= MAX_VARINT_SIZE, type, input, "It has too many digits.");

	bool negative = input->at[0] >= 0x80;
	uint8 *magnitude = memcpy(palloc(length), input->at, length);
	int room = (3 * length) + CHUNK_DIGITS + 2;
	char *digits = (char *) palloc0(room) + room - 1;

	if (negative)
		negate(magnitude, length);
	for (int first = 0; first < length;)
	{
		uint64 rest = 0;

		CHECK_FOR_INTERRUPTS();
		for (int i = first; i < length; i++)
		{
			rest = rest << 8 | magnitude[i];
			magnitude[i] = (uint8) (rest / CHUNK_BASE);
			rest %= CHUNK_BASE;
		}
		for (int i = 0; i < CHUNK_DIGITS; i++, rest /= 10)
			*--digits = (char) ('0' + (rest % 10));
		while (first < length && magnitude[first] == 0)
			first++;
	}
	if (negative)
		*--digits = '-';
	input->at = input->end;
	return digits;
}

static const CqlValue *
take_decimal(const CqlType *type, Input *input)
{
	int64 scale = take_integer(type, input, 4);

	return cql_parse_scalar(type, psprintf("%se" INT64_FORMAT, take_digits(type, input), -scale),
							input->receiver);
}

static const CqlValue *
take_duration(const CqlType *type, Input *input)
{
	int64 months = take_vint(type, input);
	int64 days = take_vint(type, input);
	int64 time = take_vint(type, input);
	bool negative = months < 0 || days < 0 || time < 0;

	require(months == (int32) months && days == (int32) days && time != PG_INT64_MIN, type, input,
			"It is out of range.");
	require(!negative || (months <= 0 && days <= 0 && time <= 0), type, input,
			"Its months, days and nanoseconds must have one sign.");
	if (time % NSECS_PER_USEC != 0)
		ereport(WARNING, errmsg("%s is cut to whole microseconds", input->receiver));
	return cql_value(.duration = {.month = (int32) months,
								  .day = (int32) days,
								  .time = time / NSECS_PER_USEC});
}

static const CqlValue *
take_fixed(const CqlType *type, Input *input)
{
	int64 integer = take_integer(type, input, sizes[type->kind]);
	union
	{
		int32 integer;
		float4 real;
	} narrow = {(int32) integer};

	switch (type->kind)
	{
		case CQL_BOOLEAN:
			return cql_value(.integer = integer != 0);
		case CQL_FLOAT:
			return cql_value(.real = narrow.real);
		case CQL_TIMESTAMP:
			return cql_timestamp_from_millis(integer);
		case CQL_DATE:
			return cql_date_from_days((uint32) integer - DATE_OF_1970);
		case CQL_TIME:
			return cql_parse_scalar(type, psprintf(INT64_FORMAT, integer), input->receiver);
		default:
			/* A double has the same bits in the same place. */
			return cql_value(.integer = integer);
	}
}

static const CqlValue *
take_bytes(const CqlType *type, Input *input)
{
	const uint8 *bytes = input->at;
	int length = (int) (input->end - bytes);

	if (cql_is_text(type))
	{
		require(memchr(bytes, 0, length) == NULL, type, input,
				"PostgreSQL's text cannot hold a zero byte.");
		require(pg_encoding_verifymbstr(PG_UTF8, (const char *) bytes, length) == length, type,
				input, "It is not UTF-8.");
	}
	for (int i = 0; type->kind == CQL_ASCII && i < length; i++)
		require(!IS_HIGHBIT_SET(bytes[i]), type, input, "It has a byte outside ASCII.");
	if (type->kind == CQL_INET)
		require(length == 4 || length == 16, type, input, "It must have 4 or 16 bytes.");
	if (type->kind == CQL_UUID || type->kind == CQL_TIMEUUID)
		require(length == UUID_LEN, type, input, "It must have 16 bytes.");
	if (type->kind == CQL_TIMEUUID)
		require(bytes[6] >> 4 == 1, type, input, "It is not a uuid of version 1.");
	input->at = input->end;
	return cql_value(.bytes = (const char *) bytes, .length = length);
}

static const CqlValue *decode(const CqlType *type, Input input);

static const CqlValue *
take_item(const CqlType *type, int i, Input *input)
{
	int64 length = take_integer(type, input, 4);
	Input item = *input;

	if (length < 0)
		return NULL;
	require(length <= input->end - input->at, type, input, "It ends too soon.");
	item.end = input->at += length;
	return decode(cql_item_type(type, i), item);
}

static const CqlValue *
take_compound(const CqlType *type, Input *input)
{
	bool is_collection = cql_is_collection(type);
	int64 count = (is_collection ? take_integer(type, input, 4) : 1) * type->nmembers;

	require(count >= 0 && (!is_collection || count <= (input->end - input->at) / 4), type, input,
			"It ends too soon.");
	*input->nitems += (int) count;
	if (*input->nitems > CQL_MAX_TERMS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%s has more than %d items", input->receiver, CQL_MAX_TERMS));

	const CqlValue **items = cql_new_items((int) count);

	for (int i = 0; i < count && (is_collection || input->at < input->end); i++)
	{
		items[i] = take_item(type, i, input);
		require(items[i] != NULL || !is_collection || type->takes_nulls, type, input,
				"A collection cannot hold a null.");
	}
	return cql_compound_value(type, items, (int) count);
}

static const CqlValue *
decode(const CqlType *type, Input input)
{
	const CqlValue *value;

	if (input.at == input.end && type->kind > CQL_BLOB && !cql_is_collection(type))
		return NULL;
	if (!cql_is_scalar(type))
		value = take_compound(type, &input);
	else if (type->kind <= CQL_TIMEUUID)
		value = take_bytes(type, &input);
	else if (type->kind == CQL_VARINT)
		value = cql_parse_scalar(type, take_digits(type, &input), input.receiver);
	else if (type->kind == CQL_DECIMAL)
		value = take_decimal(type, &input);
	else if (type->kind == CQL_DURATION)
		value = take_duration(type, &input);
	else
		value = take_fixed(type, &input);
	require(input.at == input.end, type, &input, "It has too many bytes.");
	return value;
}

const CqlValue *
cql_decode(const CqlType *type, const char *bytes, int length, const char *receiver)
{
	const uint8 *start = (const uint8 *) bytes;

	return decode(type, (Input){start, start + length, receiver, &(int){0}});
}

static inline void
put_integer(StringInfo out, uint64 bits, int size)
{
	if (unlikely(out->maxlen - out->len <= (int) sizeof(bits)))
		enlargeStringInfo(out, sizeof(bits));
	bits = pg_hton64(bits << (64 - (8 * size)));
	memcpy(out->data + out->len, &bits, sizeof(bits));
	out->len += size;
}

static void
put_vint(StringInfo out, int64 integer)
{
	uint64 bits = ((uint64) integer << 1) ^ (integer < 0 ? PG_UINT64_MAX : 0);
	int more = 0;

	while (more < 8 && bits >> (7 * (more + 1)) != 0)
		more++;
	put_integer(out, (0xFF00 >> more) | (more < 8 ? bits >> (8 * more) : 0), 1);
	if (more > 0)
		put_integer(out, bits, more);
}

static void
put_numeric(StringInfo out, const CqlType *type, const CqlValue *value)
{
	StringInfo text = makeStringInfo();

	cql_print_scalar(text, type, value);

	const char *point = strchr(text->data, '.');
	bool negative = text->data[0] == '-';
	int length = (text->len / 2) + 2;
	int first = length - 1;
	uint8 *bytes = palloc0(length);

	if (!isdigit((unsigned char) text->data[negative]))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("a CQL %s cannot be %s", cql_format_type(type), text->data));
	if (type->kind == CQL_DECIMAL)
		put_integer(out, point ? strlen(point + 1) : 0, 4);
	else if (point != NULL)
		text->data[point - text->data] = '\0';

	for (const char *at = text->data + negative; *at != '\0';)
	{
		uint64 factor = 1;
		uint64 carry = 0;

		CHECK_FOR_INTERRUPTS();
		for (; *at != '\0' && factor < CHUNK_BASE; at++)
		{
			if (at == point)
				continue;
			carry = (carry * 10) + (*at - '0');
			factor *= 10;
		}
		for (int i = length - 1; i >= first || carry != 0; i--, carry >>= 8)
		{
			carry += bytes[i] * factor;
			bytes[i] = (uint8) carry;
			first = Min(first, i);
		}
	}
	if (negative)
		negate(bytes, length);
	for (first = 0; first < length - 1 && bytes[first] == (bytes[first + 1] >= 0x80 ? 0xFF : 0);)
		first++;
	appendBinaryStringInfoNT(out, (const char *) bytes + first, length - first);
}

static void
put_duration(StringInfo out, const Interval *duration)
{
	int64 time;

	if (pg_mul_s64_overflow(duration->time, NSECS_PER_USEC, &time))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("interval is too long for a CQL duration"));
	put_vint(out, duration->month);
	put_vint(out, duration->day);
	put_vint(out, time);
}

/* SQL's infinities become the ends of CQL's ranges. */
static uint64
fixed_bits(CqlKind kind, const CqlValue *value)
{
	union
	{
		float4 real;
		uint32 bits;
	} narrow;

	switch (kind)
	{
		case CQL_FLOAT:
			narrow.real = (float4) value->real;
			return narrow.bits;
		case CQL_TIMESTAMP:
			cql_check_range(kind, value);
			if (TIMESTAMP_NOT_FINITE(value->integer))
				return value->integer;
			return cql_floor_divide(value->integer, 1000) + (CQL_EPOCH_USECS / 1000);
		case CQL_DATE:
			cql_check_range(kind, value);
			return value->integer + DATE_OF_1970 +
				   (DATE_NOT_FINITE(value->integer) ? 0 : CQL_EPOCH_DAYS);
		case CQL_TIME:
			return value->integer * NSECS_PER_USEC;
		default:
			return value->integer;
	}
}

void
cql_encode(StringInfo out, const CqlType *type, const CqlValue *value)
{
	if (!cql_is_scalar(type))
	{
		if (cql_is_collection(type))
			put_integer(out, value->nitems / type->nmembers, 4);
		for (int i = 0; i < value->nitems; i++)
			cql_encode_with_length(out, cql_item_type(type, i), value->items[i]);
	}
	else if (type->kind <= CQL_TIMEUUID)
		appendBinaryStringInfoNT(out, value->bytes, value->length);
	else if (sizes[type->kind] > 0)
		put_integer(out, fixed_bits(type->kind, value), sizes[type->kind]);
	else if (type->kind == CQL_DURATION)
		put_duration(out, &value->duration);
	else
		put_numeric(out, type, value);
}

void
cql_encode_with_length(StringInfo out, const CqlType *type, const CqlValue *value)
{
	put_integer(out, PG_UINT32_MAX, 4);
	if (value == NULL)
		return;

	int start = out->len;

	cql_encode(out, type, value);

	uint32 length = pg_hton32(out->len - start);

	memcpy(out->data + start - sizeof(length), &length, sizeof(length));
}
