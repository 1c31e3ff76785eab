/*
 * field_fixed.c
 *	  Key fields of a fixed width: big-endian integers that sort as the values do.
 *
 *	bool				one byte, 0 or 1
 *	integers and times	the sign bit flipped; infinities are the extremes already
 *	floats				the sign bit flipped, or if negative every bit; one 0, one NaN
 *	uuid				its 16 bytes
 *	timeuuid			the two words of wide_timeuuid_rank()
 */
#include "postgres.h"

#include <math.h>

#include "utils/date.h"
#include "utils/timestamp.h"

#include "src/types/field.h"
#include "src/types/timeuuid.h"

#define SIGN_BIT(width) (UINT64CONST(1) << (8 * (width) -1))
#define UNIX_EPOCH_DAYS ((int64) POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE)

/* The NaNs of Java, which sort above infinity as PostgreSQL's must. */
#define FLOAT4_NAN UINT64CONST(0x7fc00000)
#define FLOAT8_NAN UINT64CONST(0x7ff8000000000000)

/* ---- bool and integers ---- */

static void
append_bool(StringInfo key, Datum value)
{
	wide_field_put(key, DatumGetBool(value), 1);
}

static Datum
read_bool(WideFieldReader *reader)
{
	uint64 byte = wide_field_get(reader, 1);

	if (byte > 1)
		wide_field_corrupt();
	return BoolGetDatum(byte == 1);
}

static void
append_int2(StringInfo key, Datum value)
{
	wide_field_put(key, DatumGetInt16(value) ^ SIGN_BIT(2), 2);
}

static Datum
read_int2(WideFieldReader *reader)
{
	return Int16GetDatum((int16) (wide_field_get(reader, 2) ^ SIGN_BIT(2)));
}

static void
serialize_int2(StringInfo out, Datum value)
{
	wide_field_put(out, DatumGetInt16(value), 2);
}

static void
serialize_tinyint(StringInfo out, Datum value)
{
	wide_field_put(out, DatumGetInt16(value), 1);
}

static void
append_int4(StringInfo key, Datum value)
{
	wide_field_put(key, DatumGetInt32(value) ^ SIGN_BIT(4), 4);
}

static Datum
read_int4(WideFieldReader *reader)
{
	return Int32GetDatum((int32) (wide_field_get(reader, 4) ^ SIGN_BIT(4)));
}

static void
serialize_int4(StringInfo out, Datum value)
{
	wide_field_put(out, DatumGetInt32(value), 4);
}

static void
append_int8(StringInfo key, Datum value)
{
	wide_field_put(key, DatumGetInt64(value) ^ SIGN_BIT(8), 8);
}

static Datum
read_int8(WideFieldReader *reader)
{
	return Int64GetDatum((int64) (wide_field_get(reader, 8) ^ SIGN_BIT(8)));
}

static void
serialize_int8(StringInfo out, Datum value)
{
	wide_field_put(out, DatumGetInt64(value), 8);
}

const WideKeyType wide_bool_key = {
	.width = 1, .append = append_bool, .read = read_bool, .serialize = append_bool};
const WideKeyType wide_tinyint_key = {
	.width = 2, .append = append_int2, .read = read_int2, .serialize = serialize_tinyint};
const WideKeyType wide_int2_key = {
	.width = 2, .append = append_int2, .read = read_int2, .serialize = serialize_int2};
const WideKeyType wide_int4_key = {
	.width = 4, .append = append_int4, .read = read_int4, .serialize = serialize_int4};
const WideKeyType wide_int8_key = {
	.width = 8, .append = append_int8, .read = read_int8, .serialize = serialize_int8};

/* The OID of a label outlasts renaming it and pg_upgrade, but says nothing of its order. */
const WideKeyType wide_enum_key = {
	.width = 4, .append = append_int4, .read = read_int4, .serialize = serialize_int4};

/* ---- Dates and times ---- */

/* Days, with 1970-01-01 at 2^31. */
static void
serialize_date(StringInfo out, Datum value)
{
	wide_field_put(out, (DatumGetDateADT(value) + UNIX_EPOCH_DAYS) ^ SIGN_BIT(4), 4);
}

/* Nanoseconds. */
static void
serialize_time(StringInfo out, Datum value)
{
	wide_field_put(out, (uint64) DatumGetTimeADT(value) * 1000, 8);
}

/* Milliseconds since 1970, rounded down. */
static void
serialize_timestamp(StringInfo out, Datum value)
{
	Timestamp micros = DatumGetTimestamp(value);
	int64 millis = micros / 1000 - (micros % 1000 < 0);

	wide_field_put(out, millis + UNIX_EPOCH_DAYS * SECS_PER_DAY * 1000, 8);
}

const WideKeyType wide_date_key = {
	.width = 4, .append = append_int4, .read = read_int4, .serialize = serialize_date};
const WideKeyType wide_time_key = {
	.width = 8, .append = append_int8, .read = read_int8, .serialize = serialize_time};
const WideKeyType wide_timestamp_key = {
	.width = 8, .append = append_int8, .read = read_int8, .serialize = serialize_timestamp};

/* ---- Floats ---- */

static inline void
put_float(StringInfo key, uint64 bits, int width)
{
	wide_field_put(key, (bits & SIGN_BIT(width)) ? ~bits : bits ^ SIGN_BIT(width), width);
}

static inline uint64
get_float(WideFieldReader *reader, int width)
{
	uint64 word = wide_field_get(reader, width);

	return (word & SIGN_BIT(width)) ? word ^ SIGN_BIT(width) : ~word;
}

static uint64
float4_bits(Datum value)
{
	float4 number = DatumGetFloat4(value);
	uint32 bits;

	memcpy(&bits, &number, sizeof(bits));
	return isnan(number) ? FLOAT4_NAN : (number == 0 ? 0 : bits);
}

static void
append_float4(StringInfo key, Datum value)
{
	put_float(key, float4_bits(value), 4);
}

static Datum
read_float4(WideFieldReader *reader)
{
	uint32 bits = (uint32) get_float(reader, 4);
	float4 number;

	memcpy(&number, &bits, sizeof(number));
	return Float4GetDatum(number);
}

static void
serialize_float4(StringInfo out, Datum value)
{
	wide_field_put(out, float4_bits(value), 4);
}

static bool
float4_is_lossy(Datum value)
{
	return DatumGetFloat4(value) == 0 && signbit(DatumGetFloat4(value));
}

static uint64
float8_bits(Datum value)
{
	float8 number = DatumGetFloat8(value);
	uint64 bits;

	memcpy(&bits, &number, sizeof(bits));
	return isnan(number) ? FLOAT8_NAN : (number == 0 ? 0 : bits);
}

static void
append_float8(StringInfo key, Datum value)
{
	put_float(key, float8_bits(value), 8);
}

static Datum
read_float8(WideFieldReader *reader)
{
	uint64 bits = get_float(reader, 8);
	float8 number;

	memcpy(&number, &bits, sizeof(number));
	return Float8GetDatum(number);
}

static void
serialize_float8(StringInfo out, Datum value)
{
	wide_field_put(out, float8_bits(value), 8);
}

static bool
float8_is_lossy(Datum value)
{
	return DatumGetFloat8(value) == 0 && signbit(DatumGetFloat8(value));
}

const WideKeyType wide_float4_key = {
	.width = 4,
	.append = append_float4,
	.read = read_float4,
	.serialize = serialize_float4,
	.is_lossy = float4_is_lossy,
};
const WideKeyType wide_float8_key = {
	.width = 8,
	.append = append_float8,
	.read = read_float8,
	.serialize = serialize_float8,
	.is_lossy = float8_is_lossy,
};

/* ---- uuid and timeuuid ---- */

static void
append_uuid(StringInfo key, Datum value)
{
	appendBinaryStringInfo(key, (const char *) DatumGetUUIDP(value)->data, UUID_LEN);
}

static Datum
read_uuid(WideFieldReader *reader)
{
	uint64 words[2];

	words[0] = pg_hton64(wide_field_get(reader, 8));
	words[1] = pg_hton64(wide_field_get(reader, 8));
	return PointerGetDatum(memcpy(palloc(UUID_LEN), words, UUID_LEN));
}

static void
append_timeuuid(StringInfo key, Datum value)
{
	WideTimeuuidRank rank = wide_timeuuid_rank(DatumGetUUIDP(value));

	wide_field_put(key, rank.ticks, 8);
	wide_field_put(key, rank.rest, 8);
}

static Datum
read_timeuuid(WideFieldReader *reader)
{
	WideTimeuuidRank rank;

	rank.ticks = wide_field_get(reader, 8);
	rank.rest = wide_field_get(reader, 8);
	if (rank.ticks > WIDE_TIMEUUID_MAX_TICKS)
		wide_field_corrupt();
	return UUIDPGetDatum(wide_timeuuid_from_rank(rank));
}

const WideKeyType wide_uuid_key = {
	.width = UUID_LEN, .append = append_uuid, .read = read_uuid, .serialize = append_uuid};
const WideKeyType wide_timeuuid_key = {
	.width = UUID_LEN, .append = append_timeuuid, .read = read_timeuuid, .serialize = append_uuid};
