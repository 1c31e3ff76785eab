/*
 * timeuuid.c
 *	  The type wide.timeuuid: a version 1 uuid that sorts by its time.
 *
 * The first 8 bytes hold the 60 bits of the time, lowest part first:
 *
 *	bits 0-31 (4 bytes), bits 32-47 (2 bytes), version and bits 48-59 (2 bytes)
 *
 * Output, equality and hashing are uuid's own functions.
 */
#include "postgres.h"

#include "port/pg_bswap.h"
#include "utils/fmgrprotos.h"
#include "utils/timestamp.h"

#include "src/types/timeuuid.h"

#define VERSION_1 0x1000
#define BYTE_SIGNS UINT64CONST(0x8080808080808080)
#define TICKS_PER_USEC 10
#define TICKS_PER_MSEC (INT64CONST(1000) * TICKS_PER_USEC)

/* 1582-10-15, the day of tick 0, as a timestamp. */
#define GREGORIAN_EPOCH_JDATE 2299161
#define FIRST_TIME ((GREGORIAN_EPOCH_JDATE - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY)
#define LAST_TIME (FIRST_TIME + (int64) (WIDE_TIMEUUID_MAX_TICKS / TICKS_PER_USEC))

/* The bits of the last 8 bytes that mark RFC 4122's variant, and a random node. */
#define VARIANT_MASK UINT64CONST(0xC000000000000000)
#define VARIANT_BITS UINT64CONST(0x8000000000000000)
#define RANDOM_NODE UINT64CONST(0x0000010000000000)

WideTimeuuidRank
wide_timeuuid_rank(const pg_uuid_t *uuid)
{
	uint64 words[2];

	memcpy(words, uuid->data, UUID_LEN);

	uint64 head = pg_ntoh64(words[0]);

	return (WideTimeuuidRank){
		.ticks = (head & 0x0FFF) << 48 | (head & 0xFFFF0000) << 16 | head >> 32,
		.rest = pg_ntoh64(words[1]) ^ BYTE_SIGNS,
	};
}

pg_uuid_t *
wide_timeuuid_from_rank(WideTimeuuidRank rank)
{
	uint64 head = rank.ticks << 32 | (rank.ticks >> 16 & 0xFFFF0000) | VERSION_1 | rank.ticks >> 48;
	uint64 words[2] = {pg_hton64(head), pg_hton64(rank.rest ^ BYTE_SIGNS)};

	return memcpy(palloc(UUID_LEN), words, UUID_LEN);
}

/* ---- Input ---- */

static Datum
require_version_1(Datum uuid, int sqlstate)
{
	int version = DatumGetUUIDP(uuid)->data[6] >> 4;

	if (version != 1)
		ereport(ERROR, errcode(sqlstate),
				errmsg("invalid value for type wide.timeuuid: \"%s\"",
					   DatumGetCString(DirectFunctionCall1(uuid_out, uuid))),
				errdetail("Only a uuid of version 1 holds a time; this one is of version %d.",
						  version));
	return uuid;
}

PG_FUNCTION_INFO_V1(wide_timeuuid_in);
Datum
wide_timeuuid_in(PG_FUNCTION_ARGS)
{
	return require_version_1(DirectFunctionCall1(uuid_in, PG_GETARG_DATUM(0)),
							 ERRCODE_INVALID_TEXT_REPRESENTATION);
}

PG_FUNCTION_INFO_V1(wide_timeuuid_recv);
Datum
wide_timeuuid_recv(PG_FUNCTION_ARGS)
{
	return require_version_1(DirectFunctionCall1(uuid_recv, PG_GETARG_DATUM(0)),
							 ERRCODE_INVALID_BINARY_REPRESENTATION);
}

PG_FUNCTION_INFO_V1(wide_timeuuid_from_uuid);
Datum
wide_timeuuid_from_uuid(PG_FUNCTION_ARGS)
{
	return require_version_1(PG_GETARG_DATUM(0), ERRCODE_INVALID_PARAMETER_VALUE);
}

/* ---- Order ---- */

static int
compare_arguments(FunctionCallInfo fcinfo)
{
	WideTimeuuidRank a = wide_timeuuid_rank(PG_GETARG_UUID_P(0));
	WideTimeuuidRank b = wide_timeuuid_rank(PG_GETARG_UUID_P(1));

	if (a.ticks != b.ticks)
		return a.ticks < b.ticks ? -1 : 1;
	return (a.rest > b.rest) - (a.rest < b.rest);
}

PG_FUNCTION_INFO_V1(wide_timeuuid_cmp);
Datum
wide_timeuuid_cmp(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(compare_arguments(fcinfo));
}

PG_FUNCTION_INFO_V1(wide_timeuuid_lt);
Datum
wide_timeuuid_lt(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo) < 0);
}

PG_FUNCTION_INFO_V1(wide_timeuuid_le);
Datum
wide_timeuuid_le(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo) <= 0);
}

PG_FUNCTION_INFO_V1(wide_timeuuid_ge);
Datum
wide_timeuuid_ge(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo) >= 0);
}

PG_FUNCTION_INFO_V1(wide_timeuuid_gt);
Datum
wide_timeuuid_gt(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo) > 0);
}

PG_FUNCTION_INFO_V1(wide_timeuuid_smaller);
Datum
wide_timeuuid_smaller(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(compare_arguments(fcinfo) <= 0 ? 0 : 1);
}

PG_FUNCTION_INFO_V1(wide_timeuuid_larger);
Datum
wide_timeuuid_larger(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(compare_arguments(fcinfo) >= 0 ? 0 : 1);
}

/* ---- Times ---- */

int
wide_timeuuid_time_side(TimestampTz time)
{
	return (time > LAST_TIME) - (time < FIRST_TIME);
}

static uint64
ticks_at(TimestampTz time)
{
	if (wide_timeuuid_time_side(time) != 0)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("timestamp out of range for type wide.timeuuid"),
				errdetail("A timeuuid holds a time from 1582-10-15 to 5236-03-31."));
	return (uint64) (time - FIRST_TIME) * TICKS_PER_USEC;
}

/* The first tick of a time's millisecond.  Infinities give the ends of the range. */
static uint64
millisecond_at(TimestampTz time)
{
	if (TIMESTAMP_NOT_FINITE(time))
		time = TIMESTAMP_IS_NOBEGIN(time) ? FIRST_TIME : LAST_TIME;
	return ticks_at(time) / TICKS_PER_MSEC * TICKS_PER_MSEC;
}

/* Random bytes in place of a clock sequence and a network address. */
static uint64
random_rest(void)
{
	uint64 bits;

	if (!pg_strong_random(&bits, sizeof(bits)))
		ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR), errmsg("could not generate random values"));
	return ((bits & ~VARIANT_MASK) | VARIANT_BITS | RANDOM_NODE) ^ BYTE_SIGNS;
}

/* Each is above the last that this process made, even if the clock steps back. */
pg_uuid_t *
wide_timeuuid_generate(void)
{
	static WideTimeuuidRank last;
	uint64 now = ticks_at(GetCurrentTimestamp());

	if (last.ticks == 0)
		last.rest = random_rest();
	last.ticks = Max(now, last.ticks + 1);
	return wide_timeuuid_from_rank(last);
}

PG_FUNCTION_INFO_V1(wide_gen_timeuuid);
Datum
wide_gen_timeuuid(PG_FUNCTION_ARGS)
{
	PG_RETURN_UUID_P(wide_timeuuid_generate());
}

PG_FUNCTION_INFO_V1(wide_gen_timeuuid_at);
Datum
wide_gen_timeuuid_at(PG_FUNCTION_ARGS)
{
	WideTimeuuidRank rank = {ticks_at(PG_GETARG_TIMESTAMPTZ(0)), random_rest()};

	PG_RETURN_UUID_P(wide_timeuuid_from_rank(rank));
}

PG_FUNCTION_INFO_V1(wide_min_timeuuid);
Datum
wide_min_timeuuid(PG_FUNCTION_ARGS)
{
	WideTimeuuidRank rank = {millisecond_at(PG_GETARG_TIMESTAMPTZ(0)), 0};

	PG_RETURN_UUID_P(wide_timeuuid_from_rank(rank));
}

PG_FUNCTION_INFO_V1(wide_max_timeuuid);
Datum
wide_max_timeuuid(PG_FUNCTION_ARGS)
{
	uint64 last_tick = millisecond_at(PG_GETARG_TIMESTAMPTZ(0)) + TICKS_PER_MSEC - 1;
	WideTimeuuidRank rank = {Min(last_tick, WIDE_TIMEUUID_MAX_TICKS), PG_UINT64_MAX};

	PG_RETURN_UUID_P(wide_timeuuid_from_rank(rank));
}

PG_FUNCTION_INFO_V1(wide_timeuuid_time);
Datum
wide_timeuuid_time(PG_FUNCTION_ARGS)
{
	uint64 ticks = wide_timeuuid_rank(PG_GETARG_UUID_P(0)).ticks;

	PG_RETURN_TIMESTAMPTZ(FIRST_TIME + (int64) (ticks / TICKS_PER_USEC));
}
