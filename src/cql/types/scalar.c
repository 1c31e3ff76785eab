/*
 * scalar.c
 *	  Scalars to and from their text, as Cassandra spells it.
 */
#include "postgres.h"

#include <arpa/inet.h>
#include <math.h>
#include <sys/socket.h>

#include "common/shortest_dec.h"
#include "common/string.h"
#include "utils/builtins.h"
#include "utils/uuid.h"

#include "src/cql/types/value.h"

#define DIGITS "0123456789"
#define HEX_DIGITS "0123456789abcdefABCDEF"
#define UUID_PATTERN "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

/* What to tell somebody whose literal was refused. */
static const char *const examples[] = {
	[CQL_ASCII] = "Use the type text for characters outside ASCII.",
	[CQL_BLOB] = "A blob is 0x and an even number of hexadecimal digits.",
	[CQL_INET] = "Write an IPv4 or IPv6 address, with no mask.",
	[CQL_UUID] = "A uuid has groups of 8, 4, 4, 4 and 12 hexadecimal digits, joined by hyphens.",
	[CQL_TIMEUUID] = "A timeuuid is a uuid whose third group starts with 1.  now() makes one.",
	[CQL_TIMESTAMP] = "Write 'yyyy-mm-dd hh:mm:ss.fff+zzzz', or milliseconds since 1970.",
	[CQL_DATE] = "Write 'yyyy-mm-dd'.",
	[CQL_TIME] = "Write 'hh:mm:ss.ffffff', or nanoseconds since midnight.",
	[CQL_DURATION] =
		"Write units from the greatest to the least, as in 1y2mo3d4h5m6s, or ISO 8601.",
};

static bool
is_whole_number(const char *text)
{
	text += (*text == '-' || *text == '+');
	return *text != '\0' && text[strspn(text, DIGITS)] == '\0';
}

static bool
is_finite_number(const char *text)
{
	text += (*text == '-' || *text == '+');

	size_t digits = strspn(text, DIGITS);

	text += digits;
	if (*text == '.')
	{
		size_t decimals = strspn(++text, DIGITS);

		digits += decimals;
		text += decimals;
	}
	if (*text == 'e' || *text == 'E')
		return digits > 0 && is_whole_number(text + 1);
	return digits > 0 && *text == '\0';
}

static const CqlValue *
parse_integer(const CqlType *type, const char *text, const char *receiver)
{
	static const int64 greatest[] = {PG_INT8_MAX, PG_INT16_MAX, PG_INT32_MAX, PG_INT64_MAX,
									 PG_INT64_MAX};
	int64 limit = greatest[type->kind - CQL_TINYINT];

	if (!is_whole_number(text))
		return NULL;

	errno = 0;

	int64 integer = strtoi64(text, NULL, 10);

	if (errno != 0 || integer > limit || integer < -limit - 1)
		ereport(
			ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("%s is out of range for %s of type %s", text, receiver, cql_format_type(type)));
	return cql_value(.integer = integer);
}

/* As in Java, what is too great becomes infinite. */
static const CqlValue *
parse_float(CqlKind kind, const char *text)
{
	const char *word = text + (*text == '-');

	if (!is_finite_number(text) && strcmp(word, "NaN") != 0 && strcmp(word, "Infinity") != 0)
		return NULL;
	return cql_value(.real = kind == CQL_FLOAT ? strtof(text, NULL) : strtod(text, NULL));
}

static const CqlValue *
parse_numeric(const char *text)
{
	return cql_value(.numeric = DatumGetNumeric(
						 DirectFunctionCall3(numeric_in, CStringGetDatum(text),
											 ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1))));
}

static const CqlValue *
parse_blob(const char *text)
{
	size_t length = strlen(text);

	if (pg_strncasecmp(text, "0x", 2) != 0 || length % 2 != 0 ||
		strspn(text + 2, HEX_DIGITS) != length - 2)
		return NULL;

	char *bytes = palloc(length / 2);

	return cql_value(.bytes = bytes, .length = (int) hex_decode(text + 2, length - 2, bytes));
}

static const CqlValue *
parse_uuid(CqlKind kind, const char *text)
{
	if (strlen(text) != strlen(UUID_PATTERN) || (kind == CQL_TIMEUUID && text[14] != '1'))
		return NULL;
	for (int i = 0; text[i] != '\0'; i++)
	{
		if (UUID_PATTERN[i] == '-' ? text[i] != '-' : strchr(HEX_DIGITS, text[i]) == NULL)
			return NULL;
	}
	return cql_value(.bytes = DatumGetPointer(DirectFunctionCall1(uuid_in, CStringGetDatum(text))),
					 .length = UUID_LEN);
}

/* As in Java, an IPv4 address mapped into IPv6 is the IPv4 address. */
static const CqlValue *
parse_inet(const char *text)
{
	struct in6_addr *address = palloc(sizeof(struct in6_addr));
	const char *bytes = (const char *) address;

	if (inet_pton(AF_INET, text, address) == 1)
		return cql_value(.bytes = bytes, .length = 4);
	if (inet_pton(AF_INET6, text, address) != 1)
		return NULL;
	if (IN6_IS_ADDR_V4MAPPED(address))
		return cql_value(.bytes = bytes + 12, .length = 4);
	return cql_value(.bytes = bytes, .length = 16);
}

static const CqlValue *
parse(const CqlType *type, const char *text, const char *receiver)
{
	switch (type->kind)
	{
		case CQL_ASCII:
			return pg_is_ascii(text) ? cql_text_value(text) : NULL;
		case CQL_TEXT:
			return cql_text_value(text);
		case CQL_BLOB:
			return parse_blob(text);
		case CQL_INET:
			return parse_inet(text);
		case CQL_UUID:
		case CQL_TIMEUUID:
			return parse_uuid(type->kind, text);
		case CQL_BOOLEAN:
			if (pg_strcasecmp(text, "true") == 0)
				return cql_value(.integer = true);
			return pg_strcasecmp(text, "false") == 0 ? cql_value(.integer = false) : NULL;
		case CQL_VARINT:
			return is_whole_number(text) ? parse_numeric(text) : NULL;
		case CQL_DECIMAL:
			return is_finite_number(text) ? parse_numeric(text) : NULL;
		case CQL_FLOAT:
		case CQL_DOUBLE:
			return parse_float(type->kind, text);
		case CQL_TIMESTAMP:
		case CQL_DATE:
		case CQL_TIME:
		case CQL_DURATION:
			return cql_parse_temporal(type->kind, text);
		default:
			return parse_integer(type, text, receiver);
	}
}

const CqlValue *
cql_parse_scalar(const CqlType *type, const char *text, const char *receiver)
{
	const CqlValue *value = parse(type, text, receiver);
	const char *example = examples[type->kind];

	if (value == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("malformed %s \"%s\" for %s", cql_format_type(type), text, receiver),
				example ? errhint("%s", example) : 0);
	return value;
}

/* The shortest digits, laid out as Java does: 100.0, 0.001, 1.0E7, 1.5E-4. */
static void
print_real(StringInfo out, CqlKind kind, double real)
{
	char text[DOUBLE_SHORTEST_DECIMAL_LEN];

	if (kind == CQL_FLOAT)
		float_to_shortest_decimal_buf((float) real, text);
	else
		double_to_shortest_decimal_buf(real, text);

	if (!isfinite(real) || real == 0)
	{
		appendStringInfo(out, "%s%s", text, real == 0 ? ".0" : "");
		return;
	}

	/* The value is 0.digits times ten to the power of point. */
	char digits[DOUBLE_SHORTEST_DECIMAL_LEN];
	int ndigits = 0;
	const char *at = text + (real < 0);
	int point = (int) strcspn(at, ".e");

	for (; *at != '\0' && *at != 'e'; at++)
	{
		if (*at == '0' && ndigits == 0)
			point--;
		else if (*at != '.')
			digits[ndigits++] = *at;
	}
	if (*at == 'e')
		point += (int) strtol(at + 1, NULL, 10);
	while (ndigits > 1 && digits[ndigits - 1] == '0')
		ndigits--;

	bool scientific = point < -2 || point > 7;
	int whole = scientific ? 1 : point;

	if (real < 0)
		appendStringInfoChar(out, '-');
	for (int i = Min(whole - 1, 0); i < Max(ndigits, whole + 1); i++)
	{
		if (i == whole)
			appendStringInfoChar(out, '.');
		appendStringInfoChar(out, (char) (i >= 0 && i < ndigits ? digits[i] : '0'));
	}
	if (scientific)
		appendStringInfo(out, "E%d", point - 1);
}

static void
print_hex(StringInfo out, const char *bytes, int length)
{
	enlargeStringInfo(out, 2 * length);
	out->len += (int) hex_encode(bytes, length, out->data + out->len);
	out->data[out->len] = '\0';
}

static void
print_uuid(StringInfo out, const char *bytes)
{
	print_hex(out, bytes, 4);
	for (int at = 4; at <= 10; at += 2)
	{
		appendStringInfoChar(out, '-');
		print_hex(out, bytes + at, at == 10 ? 6 : 2);
	}
}

static void
print_inet(StringInfo out, const uint8 *bytes, int length)
{
	if (length == 4)
		appendStringInfo(out, "%d.%d.%d.%d", bytes[0], bytes[1], bytes[2], bytes[3]);
	else
	{
		for (int i = 0; i < length; i += 2)
			appendStringInfo(out, "%s%x", i > 0 ? ":" : "", bytes[i] << 8 | bytes[i + 1]);
	}
}

static void
print_integer(StringInfo out, int64 integer)
{
	enlargeStringInfo(out, MAXINT8LEN + 1);
	out->len += pg_lltoa(integer, out->data + out->len);
}

void
cql_print_scalar(StringInfo out, const CqlType *type, const CqlValue *value)
{
	switch (type->kind)
	{
		case CQL_ASCII:
		case CQL_TEXT:
			appendBinaryStringInfo(out, value->bytes, value->length);
			break;
		case CQL_BLOB:
			appendStringInfoString(out, "0x");
			print_hex(out, value->bytes, value->length);
			break;
		case CQL_INET:
			print_inet(out, (const uint8 *) value->bytes, value->length);
			break;
		case CQL_UUID:
		case CQL_TIMEUUID:
			print_uuid(out, value->bytes);
			break;
		case CQL_BOOLEAN:
			appendStringInfoString(out, value->integer ? "true" : "false");
			break;
		case CQL_VARINT:
		case CQL_DECIMAL:
			appendStringInfoString(out, DatumGetCString(DirectFunctionCall1(
											numeric_out, NumericGetDatum(value->numeric))));
			break;
		case CQL_FLOAT:
		case CQL_DOUBLE:
			print_real(out, type->kind, value->real);
			break;
		case CQL_TIMESTAMP:
		case CQL_DATE:
		case CQL_TIME:
		case CQL_DURATION:
			cql_print_temporal(out, type->kind, value);
			break;
		default:
			print_integer(out, value->integer);
	}
}
