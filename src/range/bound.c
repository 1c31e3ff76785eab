/*
 * bound.c
 *	  Bringing a value of another type into the type of a key column.
 *
 * An operator family compares across its types, so a bound may lie outside the
 * column's range (a bigint against a smallint) or between two of its values (a
 * timestamp against a date).  A cast would fail on one and round the other.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/float.h"
#include "utils/timestamp.h"

#include "src/range/bound.h"

/* No change of the clocks is as long as this, and no two are as close. */
#define BLUR (2 * USECS_PER_DAY)

typedef enum Family
{
	FAMILY_OTHER,
	FAMILY_INTEGER,
	FAMILY_FLOAT,
	FAMILY_DATETIME,
	FAMILY_TEXT
} Family;

static Family
family_of(Oid type)
{
	switch (type)
	{
		case INT2OID:
		case INT4OID:
		case INT8OID:
			return FAMILY_INTEGER;
		case FLOAT4OID:
		case FLOAT8OID:
			return FAMILY_FLOAT;
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return FAMILY_DATETIME;
		case TEXTOID:
		case NAMEOID:
			return FAMILY_TEXT;
		default:
			return FAMILY_OTHER;
	}
}

Oid
wide_operand_type(const WideKeyColumn *column)
{
	if (wide_key_is_enum(column->type))
		return ANYENUMOID;
	return column->base_type == VARCHAROID ? TEXTOID : column->base_type;
}

bool
wide_bound_is_supported(const WideKeyColumn *column, Oid type)
{
	Oid own = wide_operand_type(column);

	return type == own || (family_of(own) != FAMILY_OTHER && family_of(own) == family_of(type));
}

bool
wide_bound_may_have_twin(const WideKeyColumn *column, Oid type)
{
	return type == TIMESTAMPTZOID && column->base_type != TIMESTAMPTZOID;
}

WideKeyColumn
wide_token_column(void)
{
	return (WideKeyColumn){.base_type = INT8OID, .type = wide_key_type(INT8OID), .ordered = true};
}

static WideBound
integer_bound(Oid own, Oid type, Datum value)
{
	int64 given = type == INT8OID	? DatumGetInt64(value)
				  : type == INT4OID ? DatumGetInt32(value)
									: DatumGetInt16(value);
	int64 max = own == INT8OID ? PG_INT64_MAX : own == INT4OID ? PG_INT32_MAX : PG_INT16_MAX;
	int64 nearest = Max(Min(given, max), -max - 1);

	return (WideBound){.value = own == INT8OID ? Int64GetDatum(nearest) : Int32GetDatum(nearest),
					   .side = (nearest > given) - (nearest < given)};
}

static WideBound
float_bound(Oid own, Datum value)
{
	if (own == FLOAT8OID)
		return (WideBound){.value = Float8GetDatum(DatumGetFloat4(value))};

	float8 given = DatumGetFloat8(value);
	float4 nearest = (float4) given;

	return (WideBound){.value = Float4GetDatum(nearest),
					   .side = float8_cmp_internal(nearest, given)};
}

/* A conversion that overflowed gave an infinity, which is beyond the value given. */
static WideBound
timestamp_bound(Oid own, Oid type, Datum value)
{
	int overflow;
	Timestamp result;

	if (type == TIMESTAMPOID)
		result = timestamp2timestamptz_opt_overflow(DatumGetTimestamp(value), &overflow);
	else if (own == TIMESTAMPOID)
		result = date2timestamp_opt_overflow(DatumGetDateADT(value), &overflow);
	else
		result = date2timestamptz_opt_overflow(DatumGetDateADT(value), &overflow);
	return (WideBound){.value = TimestampGetDatum(result), .side = overflow};
}

/* A local time as a value of a date or timestamp column, rounded down. */
static WideBound
local_bound(Oid own, Timestamp local)
{
	if (own == TIMESTAMPOID)
		return (WideBound){.value = TimestampGetDatum(local)};
	if (TIMESTAMP_NOT_FINITE(local))
		return (WideBound){.value = DateADTGetDatum(local < 0 ? DATEVAL_NOBEGIN : DATEVAL_NOEND)};

	int64 rest = local % USECS_PER_DAY;

	return (WideBound){.value = DateADTGetDatum(local / USECS_PER_DAY - (rest < 0)),
					   .side = rest != 0 ? -1 : 0};
}

/* What the session's zone adds to an instant, which may be just out of range. */
static int64
zone_offset(TimestampTz instant)
{
	struct pg_tm tm;
	fsec_t fsec;
	int seconds_west = 0;

	instant = Max(Min(instant, END_TIMESTAMP - BLUR), MIN_TIMESTAMP + BLUR);
	if (timestamp2tm(instant, &seconds_west, &tm, &fsec, NULL, NULL) != 0)
		elog(ERROR, "could not find the zone offset of a valid timestamp");
	return -seconds_west * USECS_PER_SEC;
}

/* PostgreSQL compares a local column with an instant by converting the column. */
static WideBound
instant_bound(Oid own, TimestampTz instant)
{
	if (TIMESTAMP_NOT_FINITE(instant))
		return local_bound(own, instant);

	int64 before = zone_offset(instant - BLUR);
	int64 after = zone_offset(instant + BLUR);
	WideBound bound = local_bound(own, instant + after);

	if (before != after)
	{
		bound.blurred = true;
		bound.twin = local_bound(own, instant + before).value;
		bound.earliest = local_bound(own, instant + Min(before, after)).value;
		bound.latest = local_bound(own, instant + Max(before, after)).value;
	}
	return bound;
}

WideBound
wide_bound(const WideKeyColumn *column, Oid type, Datum value)
{
	Oid own = wide_operand_type(column);

	if (type == own)
		return (WideBound){.value = value};

	switch (family_of(own))
	{
		case FAMILY_INTEGER:
			return integer_bound(own, type, value);
		case FAMILY_FLOAT:
			return float_bound(own, value);
		case FAMILY_TEXT:
			return (WideBound){.value = CStringGetTextDatum(NameStr(*DatumGetName(value)))};
		case FAMILY_DATETIME:
			if (type == TIMESTAMPTZOID)
				return instant_bound(own, DatumGetTimestampTz(value));
			if (own == DATEOID)
				return local_bound(own, DatumGetTimestamp(value));
			return timestamp_bound(own, type, value);
		case FAMILY_OTHER:
			break;
	}
	elog(ERROR, "cannot compare a key of type %u with a value of type %u", own, type);
}
