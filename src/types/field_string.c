/*
 * field_string.c
 *	  Key fields that are strings of bytes.
 *
 *	text	its bytes, which hold no zero, then 00
 *	bytea	its bytes with each 00 written as 00 FF, then 00 00
 *	inet	4 or 16 for the family, the network, the mask's length, the address
 */
#include "postgres.h"

#include <sys/socket.h>

#include "utils/inet.h"

#include "src/compat.h"
#include "src/types/field.h"

#define ZERO_IN_VALUE 0xFF /* follows a zero that does not end a bytea */

static void
append_bytes(StringInfo out, Datum value)
{
	const bytea *bytes = DatumGetByteaPP(value);

	appendBinaryStringInfo(out, VARDATA_ANY(bytes), (int) VARSIZE_ANY_EXHDR(bytes));
}

/* ---- text ---- */

static void
append_text(StringInfo key, Datum value)
{
	append_bytes(key, value);
	wide_field_put(key, 0, 1);
}

/* Moves past the next zero. */
static void
skip_text(WideFieldReader *reader)
{
	const uint8 *zero = memchr(reader->at, (uint8) reader->invert, reader->end - reader->at);

	if (zero == NULL)
		wide_field_corrupt();
	reader->at = zero + 1;
}

static Datum
read_text(WideFieldReader *reader)
{
	const uint8 *start = reader->at;

	skip_text(reader);

	Size len = reader->at - start - 1;
	text *value = palloc(VARHDRSZ + len);
	uint8 *out = (uint8 *) VARDATA(value);

	SET_VARSIZE(value, VARHDRSZ + len);
	memcpy(out, start, len);
	if (reader->invert)
		for (Size i = 0; i < len; i++)
			out[i] = ~out[i];
	return PointerGetDatum(value);
}

const WideKeyType wide_text_key = {
	.append = append_text,
	.read = read_text,
	.serialize = append_bytes,
	.skip = skip_text,
	.append_prefix = append_bytes,
};

/* ---- bytea ---- */

static void
append_escaped(StringInfo key, Datum value)
{
	const bytea *bytes = DatumGetByteaPP(value);
	const char *at = VARDATA_ANY(bytes);
	const char *end = at + VARSIZE_ANY_EXHDR(bytes);
	const char *zero;

	while ((zero = memchr(at, 0, end - at)) != NULL)
	{
		appendBinaryStringInfo(key, at, (int) (zero + 1 - at));
		wide_field_put(key, ZERO_IN_VALUE, 1);
		at = zero + 1;
	}
	appendBinaryStringInfo(key, at, (int) (end - at));
}

static void
append_bytea(StringInfo key, Datum value)
{
	append_escaped(key, value);
	wide_field_put(key, 0, 2);
}

static void
skip_bytea(WideFieldReader *reader)
{
	uint64 after_zero;

	do
	{
		skip_text(reader);
		after_zero = wide_field_get(reader, 1);
	} while (after_zero == ZERO_IN_VALUE);
	if (after_zero != 0)
		wide_field_corrupt();
}

static Datum
read_bytea(WideFieldReader *reader)
{
	const uint8 *at = reader->at;

	skip_bytea(reader);

	const uint8 *end = reader->at - 2;
	bytea *value = palloc(VARHDRSZ + (end - at));
	uint8 *out = (uint8 *) VARDATA(value);
	Size len = 0;

	while (at < end)
	{
		uint8 byte = *at ^ (uint8) reader->invert;

		out[len++] = byte;
		at += byte == 0 ? 2 : 1;
	}
	SET_VARSIZE(value, VARHDRSZ + len);
	return PointerGetDatum(value);
}

const WideKeyType wide_bytea_key = {
	.append = append_bytea,
	.read = read_bytea,
	.serialize = append_bytes,
	.skip = skip_bytea,
	.append_prefix = append_escaped,
};

/* ---- inet ---- */

static void
append_address(StringInfo out, Datum value)
{
	inet *address = DatumGetInetPP(value);

	appendBinaryStringInfo(out, (const char *) ip_addr(address), ip_addrsize(address));
}

/*
 * PostgreSQL compares the bits that both masks cover, then the masks' lengths.
 * A network padded with zeros sorts the same way.
 */
static void
append_inet(StringInfo key, Datum value)
{
	inet *address = DatumGetInetPP(value);

	wide_field_put(key, ip_addrsize(address), 1);
	for (int i = 0; i < ip_addrsize(address); i++)
	{
		int covered = Min(Max(ip_bits(address) - 8 * i, 0), 8);

		wide_field_put(key, ip_addr(address)[i] & (0xFF00 >> covered), 1);
	}
	wide_field_put(key, ip_bits(address), 1);
	append_address(key, PointerGetDatum(address));
}

static void
parse_inet(WideFieldReader *reader, inet *address)
{
	uint64 size = wide_field_get(reader, 1);

	if (size != 4 && size != 16)
		wide_field_corrupt();
	for (uint64 i = 0; i < size; i++)
		wide_field_get(reader, 1);

	uint64 bits = wide_field_get(reader, 1);

	if (bits > 8 * size)
		wide_field_corrupt();
	ip_family(address) = size == 4 ? PGSQL_AF_INET : PGSQL_AF_INET6;
	ip_bits(address) = bits;
	for (uint64 i = 0; i < size; i++)
		ip_addr(address)[i] = wide_field_get(reader, 1);
	SET_INET_VARSIZE(address);
}

static Datum
read_inet(WideFieldReader *reader)
{
	inet *address = palloc0(sizeof(inet));

	parse_inet(reader, address);
	return InetPGetDatum(address);
}

static void
skip_inet(WideFieldReader *reader)
{
	inet address = {0};

	parse_inet(reader, &address);
}

const WideKeyType wide_inet_key = {
	.append = append_inet,
	.read = read_inet,
	.serialize = append_address,
	.skip = skip_inet,
};
