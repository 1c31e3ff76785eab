/*
 * temporal.c
 *	  Timestamps, dates, times and durations to and from their text.
 *
 * PostgreSQL's own input functions would take spellings whose meaning depends on
 * DateStyle, and miss some of CQL's.
 */
#include "postgres.h"

#include "common/int.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/datetime.h"

#include "src/cql/types/value.h"
#include "src/cql/types/zone.h"

#define NSECS_PER_USEC 1000
#define NSECS_PER_SEC INT64CONST(1000000000)
#define USECS_PER_MSEC 1000
#define MSECS_PER_DAY (USECS_PER_DAY / USECS_PER_MSEC)
#define YEARS_PER_CYCLE 400
#define DAYS_PER_CYCLE 146097

/* A date as a number is unsigned, with 1970-01-01 in the middle of its range. */
#define DATE_OF_1970 (INT64CONST(1) << 31)

typedef enum DurationPart
{
	MONTHS,
	DAYS,
	NANOSECONDS
} DurationPart;

typedef struct Unit
{
	const char *name;
	const char *iso_name; /* or NULL */
	DurationPart part;
	int64 size;
} Unit;

static const Unit units[] = {
	{"y", "y", MONTHS, MONTHS_PER_YEAR},
	{"mo", "m", MONTHS, 1},
	{"w", "w", DAYS, 7},
	{"d", "d", DAYS, 1},
	{"h", "h", NANOSECONDS, SECS_PER_HOUR *NSECS_PER_SEC},
	{"m", "m", NANOSECONDS, SECS_PER_MINUTE *NSECS_PER_SEC},
	{"s", "s", NANOSECONDS, NSECS_PER_SEC},
	{"ms", NULL, NANOSECONDS, 1000000},
	{"us", NULL, NANOSECONDS, NSECS_PER_USEC},
	{"\xC2\xB5s", NULL, NANOSECONDS, NSECS_PER_USEC},
	{"ns", NULL, NANOSECONDS, 1},
};

static void
check_range(bool in_range, const char *type)
{
	if (!in_range)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("%s out of range", type));
}

static int64
to_microseconds(int64 nanoseconds, const char *text)
{
	if (nanoseconds % NSECS_PER_USEC != 0)
		ereport(WARNING, errmsg("\"%s\" is cut to whole microseconds", text),
				errdetail("PostgreSQL keeps no nanoseconds."));
	return nanoseconds / NSECS_PER_USEC;
}

static bool
take(const char **at, char c)
{
	if ((char) pg_ascii_tolower(**at) != c)
		return false;
	(*at)++;
	return true;
}

/* Takes between least and most digits. */
static bool
take_number(const char **at, int least, int most, int64 *number)
{
	int count = 0;

	for (*number = 0; count < most && **at >= '0' && **at <= '9'; count++)
	{
		if (pg_mul_s64_overflow(*number, 10, number) ||
			pg_add_s64_overflow(*number, *(*at)++ - '0', number))
			return false;
	}
	return count >= least;
}

static bool
is_integer(const char *text, int64 *number)
{
	const char *digits = text + (*text == '-');

	if (*digits == '\0' || digits[strspn(digits, "0123456789")] != '\0')
		return false;
	errno = 0;
	*number = strtoi64(text, NULL, 10);
	return errno == 0;
}

/* In days since 1970.  Before a time of day, Cassandra lets leading zeros go. */
static bool
take_date(const char **at, int64 *date)
{
	const char *colon = strchr(*at, ':');
	const char *gap = strpbrk(*at, " Tt");
	bool has_time = colon != NULL && gap != NULL && isdigit((unsigned char) gap[1]);
	bool negative = take(at, '-');
	int64 year;
	int64 month;
	int64 day;

	take(at, '+');
	if (!take_number(at, has_time ? 1 : 4, 9, &year) || !take(at, '-') ||
		!take_number(at, has_time ? 1 : 2, 2, &month) || !take(at, '-') ||
		!take_number(at, has_time ? 1 : 2, 2, &day))
		return false;

	year = negative ? -year : year;
	if (month < 1 || month > MONTHS_PER_YEAR || day < 1 || day > day_tab[isleap(year)][month - 1])
		return false;

	/* The calendar repeats, so date2j() need not know the year. */
	int64 cycles = cql_floor_divide(year, YEARS_PER_CYCLE);

	*date = date2j((int) (year - (cycles * YEARS_PER_CYCLE)), (int) month, (int) day) +
			(cycles * DAYS_PER_CYCLE) - UNIX_EPOCH_JDATE;
	return true;
}

/* hh:mm[:ss[.fffffffff]], in nanoseconds. */
static bool
take_time(const char **at, bool needs_seconds, int64 *time)
{
	int64 hour;
	int64 minute;
	int64 second = 0;
	int64 fraction = 0;

	if (!take_number(at, 1, 2, &hour) || !take(at, ':') || !take_number(at, 1, 2, &minute))
		return false;
	if (take(at, ':') ? !take_number(at, 1, 2, &second) : needs_seconds)
		return false;
	if (take(at, '.'))
	{
		const char *start = *at;

		if (!take_number(at, 1, 9, &fraction))
			return false;
		for (ptrdiff_t digits = *at - start; digits < 9; digits++)
			fraction *= 10;
	}
	*time = ((hour * SECS_PER_HOUR + minute * SECS_PER_MINUTE + second) * NSECS_PER_SEC) + fraction;
	return minute < MINS_PER_HOUR && second < SECS_PER_MINUTE &&
		   *time <= USECS_PER_DAY * NSECS_PER_USEC;
}

/* hh, hhmm, hh:mm or hh:mm:ss, in microseconds. */
static bool
is_offset(const char *at, int64 *offset)
{
	int64 hours;
	int64 minutes;
	int64 seconds = 0;

	if (!take_number(&at, 2, 2, &hours) ||
		!take_number(&at, take(&at, ':') || *at != '\0' ? 2 : 0, 2, &minutes) ||
		(take(&at, ':') && !take_number(&at, 2, 2, &seconds)))
		return false;
	*offset = (hours * USECS_PER_HOUR) + (minutes * USECS_PER_MINUTE) + (seconds * USECS_PER_SEC);
	return *at == '\0' && hours <= 18 && minutes < MINS_PER_HOUR && seconds < SECS_PER_MINUTE;
}

/* Turns a local time into an instant, by an offset, a zone's name or the session's zone. */
static bool
apply_zone(const char *zone, int64 *time)
{
	const char *sign = zone;
	int64 offset;

	if (pg_strncasecmp(zone, "gmt", 3) == 0 || pg_strncasecmp(zone, "utc", 3) == 0)
		sign += 3;
	else if (pg_strncasecmp(zone, "ut", 2) == 0)
		sign += 2;
	if (*sign != '+' && *sign != '-')
		return pg_strcasecmp(zone, "z") == 0 || cql_apply_zone_name(zone, time);
	if (!is_offset(sign + 1, &offset))
		return false;
	*time += *sign == '-' ? offset : -offset;
	return true;
}

static bool
is_in_range(CqlKind kind, const CqlValue *value)
{
	if (kind == CQL_DATE)
		return IS_VALID_DATE(value->integer) || DATE_NOT_FINITE(value->integer);
	return kind != CQL_TIMESTAMP || IS_VALID_TIMESTAMP(value->integer) ||
		   TIMESTAMP_NOT_FINITE(value->integer);
}

void
cql_check_range(CqlKind kind, const CqlValue *value)
{
	if (!is_in_range(kind, value))
		ereport(
			ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
			errmsg("%s out of range", kind == CQL_DATE ? "date" : "timestamp"),
			errdetail(
				"PostgreSQL keeps the years from 4713 BC to %d.  Others can only be bounds in conditions.",
				kind == CQL_DATE ? 5874897 : 294276));
}

const CqlValue *
cql_timestamp_from_millis(int64 millis)
{
	const int64 epoch = CQL_EPOCH_USECS / USECS_PER_MSEC;

	if (millis == PG_INT64_MIN || millis == PG_INT64_MAX)
		return cql_value(.integer = millis < 0 ? DT_NOBEGIN : DT_NOEND);
	millis = Max(millis, (MIN_TIMESTAMP / USECS_PER_MSEC) + epoch - 1);
	millis = Min(millis, (END_TIMESTAMP / USECS_PER_MSEC) + epoch);
	return cql_value(.integer = (millis - epoch) * USECS_PER_MSEC);
}

const CqlValue *
cql_date_from_days(int64 days)
{
	check_range(days == (int32) days, "date");
	if (days == PG_INT32_MIN || days == PG_INT32_MAX)
		return cql_value(.integer = days < 0 ? DATEVAL_NOBEGIN : DATEVAL_NOEND);
	days = Max(days + UNIX_EPOCH_JDATE, DATETIME_MIN_JULIAN - 1);
	return cql_value(.integer = Min(days, DATE_END_JULIAN) - POSTGRES_EPOCH_JDATE);
}

static const CqlValue *
parse_timestamp(const char *text)
{
	int64 date;
	int64 time = 0;

	if (is_integer(text, &date))
		return cql_timestamp_from_millis(date);

	if (pg_strcasecmp(text, "now") == 0)
		time = GetCurrentTimestamp();
	else
	{
		if (!take_date(&text, &date))
			return NULL;
		if ((take(&text, 't') || (take(&text, ' ') && *text >= '0' && *text <= '9')) &&
			!take_time(&text, false, &time))
			return NULL;
		take(&text, ' ');

		/* No zone brings it back from two days out of range. */
		date = Min(Max(date + UNIX_EPOCH_JDATE, DATETIME_MIN_JULIAN - 3), TIMESTAMP_END_JULIAN + 2);
		time = ((date - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY) + (time / NSECS_PER_USEC);
		if (!apply_zone(text, &time))
			return NULL;
	}
	return cql_timestamp_from_millis(cql_floor_divide(time, USECS_PER_MSEC) +
									 (CQL_EPOCH_DAYS * MSECS_PER_DAY));
}

static const CqlValue *
parse_date(const char *text)
{
	int64 date;

	if (is_integer(text, &date) && date >= 0)
		return cql_date_from_days(date - DATE_OF_1970);
	return take_date(&text, &date) && *text == '\0' ? cql_date_from_days(date) : NULL;
}

static const CqlValue *
parse_time(const char *text)
{
	const char *at = text;
	int64 time;

	if (!is_integer(text, &time) && (!take_time(&at, true, &time) || *at != '\0'))
		return NULL;
	if (time < 0 || time >= USECS_PER_DAY * NSECS_PER_USEC)
		return NULL;
	return cql_value(.integer = to_microseconds(time, text));
}

/* P0001-02-03T04:05:06 is rewritten as P1Y2M3DT4H5M6S. */
static const char *
with_designators(const char *at)
{
	int64 n[6];

	for (int i = 0; i < 6; i++)
	{
		if (!take(&at, "p--t::"[i]) || !take_number(&at, 2, 4, &n[i]))
			return NULL;
	}
	return *at != '\0' ? NULL
					   : psprintf("p%dy%dm%ddt%dh%dm%ds", (int) n[0], (int) n[1], (int) n[2],
								  (int) n[3], (int) n[4], (int) n[5]);
}

static const CqlValue *
parse_duration(const char *text)
{
	/* Cassandra spells zero as no units at all. */
	const char *at = *text == '\0' ? "0s" : text;
	int sign = take(&at, '-') ? -1 : 1;
	const char *designated = with_designators(at);

	at = designated ? designated : at;

	bool iso = take(&at, 'p');
	bool in_time = false;
	int64 parts[3] = {0};
	const Unit *unit = units;

	do
	{
		int64 count;

		in_time |= iso && take(&at, 't');
		if (!take_number(&at, 1, MAXINT8LEN, &count))
			return NULL;

		size_t length = iso ? 1 : strcspn(at, "0123456789");

		/* Each unit is less than the one before. */
		for (;; unit++)
		{
			if (unit == units + lengthof(units))
				return NULL;

			const char *name = iso ? unit->iso_name : unit->name;

			if (name && strlen(name) == length && pg_strncasecmp(at, name, length) == 0 &&
				(!iso || in_time == (unit->part == NANOSECONDS)))
				break;
		}
		check_range(!pg_mul_s64_overflow(count, unit->size, &count) &&
						!pg_add_s64_overflow(parts[unit->part], count, &parts[unit->part]),
					"duration");
		at += length;
		unit++;
	} while (*at != '\0');

	check_range(parts[MONTHS] <= PG_INT32_MAX && parts[DAYS] <= PG_INT32_MAX, "duration");
	return cql_value(.duration = {.month = (int32) (sign * parts[MONTHS]),
								  .day = (int32) (sign * parts[DAYS]),
								  .time = sign * to_microseconds(parts[NANOSECONDS], text)});
}

const CqlValue *
cql_parse_temporal(CqlKind kind, const char *text)
{
	/* So they are printed, and stored in jsonb. */
	if (kind <= CQL_DATE && strcmp(text + (*text == '-'), "infinity") == 0)
		return kind == CQL_DATE
				   ? cql_date_from_days(*text == '-' ? PG_INT32_MIN : PG_INT32_MAX)
				   : cql_timestamp_from_millis(*text == '-' ? PG_INT64_MIN : PG_INT64_MAX);
	if (kind == CQL_TIMESTAMP)
		return parse_timestamp(text);
	if (kind == CQL_DATE)
		return parse_date(text);
	return kind == CQL_TIME ? parse_time(text) : parse_duration(text);
}

/* A number of at least so many digits, and then a character unless it is 0. */
static void
print_field(StringInfo out, int64 number, int digits, char after)
{
	enlargeStringInfo(out, MAXINT8LEN);
	out->len =
		(int) (pg_ultostr_zeropad(out->data + out->len, (uint32) number, digits) - out->data);
	out->data[out->len] = '\0';
	if (after != 0)
		appendStringInfoChar(out, after);
}

static void
print_date(StringInfo out, int64 date, char after)
{
	int year;
	int month;
	int day;

	j2date((int) (date + POSTGRES_EPOCH_JDATE), &year, &month, &day);
	if (year < 0 || year > 9999)
		appendStringInfoChar(out, year < 0 ? '-' : '+');
	print_field(out, abs(year), 4, '-');
	print_field(out, month, 2, '-');
	print_field(out, day, 2, after);
}

static void
print_whole_seconds(StringInfo out, int64 time)
{
	print_field(out, time / USECS_PER_HOUR, 2, ':');
	print_field(out, time / USECS_PER_MINUTE % MINS_PER_HOUR, 2, ':');
	print_field(out, time / USECS_PER_SEC % SECS_PER_MINUTE, 2, '.');
}

/* An interval from SQL may have parts of both signs, which then each show their own. */
static void
print_duration(StringInfo out, const Interval *duration)
{
	int64 parts[3] = {duration->month, duration->day, duration->time};
	bool negative = parts[MONTHS] <= 0 && parts[DAYS] <= 0 && parts[NANOSECONDS] <= 0;

	if (negative && (parts[MONTHS] || parts[DAYS] || parts[NANOSECONDS]))
		appendStringInfoChar(out, '-');
	for (const Unit *unit = units; unit < units + lengthof(units); unit++)
	{
		int64 size = unit->part == NANOSECONDS ? unit->size / NSECS_PER_USEC : unit->size;

		if (size == 0 || strcmp(unit->name, "w") == 0 || parts[unit->part] / size == 0)
			continue;
		appendStringInfo(out, INT64_FORMAT "%s", parts[unit->part] / size * (negative ? -1 : 1),
						 unit->name);
		parts[unit->part] %= size;
	}
}

void
cql_print_temporal(StringInfo out, CqlKind kind, const CqlValue *value)
{
	cql_check_range(kind, value);
	if (kind == CQL_DURATION)
		print_duration(out, &value->duration);
	else if (kind == CQL_TIME)
	{
		print_whole_seconds(out, value->integer);
		print_field(out, value->integer % USECS_PER_SEC * NSECS_PER_USEC, 9, 0);
	}
	else if (kind == CQL_DATE ? DATE_NOT_FINITE(value->integer)
							  : TIMESTAMP_NOT_FINITE(value->integer))
		appendStringInfoString(out, value->integer < 0 ? "-infinity" : "infinity");
	else if (kind == CQL_DATE)
		print_date(out, value->integer, 0);
	else
	{
		int64 date = cql_floor_divide(value->integer, USECS_PER_DAY);
		int64 time = value->integer - (date * USECS_PER_DAY);

		print_date(out, date, ' ');
		print_whole_seconds(out, time);
		print_field(out, time % USECS_PER_SEC / USECS_PER_MSEC, 3, 'Z');
	}
}
