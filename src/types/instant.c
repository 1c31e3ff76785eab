/*
 * instant.c
 *	  wide.instant: times as JSON holds them.
 *
 * A view may be keyed by the result, so it must depend on no setting.  That
 * rules out timestamptz's own input, which heeds DateStyle, TimeZone and
 * timezone_abbreviations, and knows "now".  The strings taken here are:
 *
 *	YYYY-MM-DD [(T | space) hh[:mm[:ss[.fff]]] [Z | UTC | GMT | (+|-)hh[:mm[:ss]]]] [BC]
 *
 * with or without the hyphens and colons; infinity; and epoch seconds.
 */
#include "postgres.h"

#include "utils/datetime.h"
#include "utils/fmgrprotos.h"
#include "utils/jsonb.h"

#include "src/compat.h"
#include "src/types/instant.h"

#define DIGITS "0123456789"
#define SPACES " \t\r\n"
#define BASIC_DATE_LEN 8 /* YYYYMMDD */
#define MAX_YEAR_LEN 6

typedef struct Scanner
{
	const char *string;
	const char *at;
} Scanner;

TimestampTz
wide_instant_from_epoch(Numeric seconds)
{
	Datum number = DirectFunctionCall1(numeric_float8, NumericGetDatum(seconds));

	return DatumGetTimestampTz(DirectFunctionCall1(float8_timestamptz, number));
}

static void
refuse_syntax(const Scanner *scanner)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
			errmsg("invalid input syntax for an instant: \"%s\"", scanner->string),
			errhint("Use ISO 8601, as in \"2024-07-04T18:30:00Z\", or seconds since 1970."));
}

static void
refuse_range(const Scanner *scanner)
{
	ereport(ERROR, errcode(ERRCODE_DATETIME_FIELD_OVERFLOW),
			errmsg("date/time field value out of range: \"%s\"", scanner->string));
}

static bool
at_digit(const Scanner *scanner)
{
	return *scanner->at >= '0' && *scanner->at <= '9';
}

static bool
take(Scanner *scanner, const char *word)
{
	if (pg_strncasecmp(scanner->at, word, strlen(word)) != 0)
		return false;
	scanner->at += strlen(word);
	return true;
}

static void
skip_spaces(Scanner *scanner)
{
	scanner->at += strspn(scanner->at, SPACES);
}

static int
take_number(Scanner *scanner, int max_len)
{
	int number = 0;

	if (!at_digit(scanner))
		refuse_syntax(scanner);
	for (int i = 0; i < max_len && at_digit(scanner); i++)
		number = 10 * number + (*scanner->at++ - '0');
	return number;
}

static void
take_date(Scanner *scanner, struct pg_tm *tm)
{
	Size len = strspn(scanner->at, DIGITS);
	bool basic = len == BASIC_DATE_LEN;

	if (len < 4)
		refuse_syntax(scanner);
	tm->tm_year = take_number(scanner, basic ? 4 : MAX_YEAR_LEN);
	if (!basic && !take(scanner, "-"))
		refuse_syntax(scanner);
	tm->tm_mon = take_number(scanner, 2);
	if (!basic && !take(scanner, "-"))
		refuse_syntax(scanner);
	tm->tm_mday = take_number(scanner, 2);
}

/* hh[:mm[:ss[.fff]]], in microseconds.  A leap second runs into the next minute. */
static int64
take_clock(Scanner *scanner, int64 limit)
{
	int64 clock = take_number(scanner, 2) * USECS_PER_HOUR;
	int minutes = 0;
	int seconds = 0;

	if (take(scanner, ":") || at_digit(scanner))
	{
		minutes = take_number(scanner, 2);
		if (take(scanner, ":") || at_digit(scanner))
		{
			seconds = take_number(scanner, 2);
			if (take(scanner, ".") || take(scanner, ","))
			{
				int64 tenths_of_usecs = 0;

				for (int64 unit = USECS_PER_SEC; at_digit(scanner); unit /= 10)
					tenths_of_usecs += unit * (*scanner->at++ - '0');
				clock += (tenths_of_usecs + 5) / 10;
			}
		}
	}
	clock += minutes * USECS_PER_MINUTE + seconds * USECS_PER_SEC;
	if (minutes >= MINS_PER_HOUR || seconds > SECS_PER_MINUTE || clock > limit)
		refuse_range(scanner);
	return clock;
}

/* Microseconds east of Greenwich. */
static int64
take_zone(Scanner *scanner)
{
	const int64 limit = TZDISP_LIMIT * USECS_PER_SEC - 1;

	skip_spaces(scanner);
	if (take(scanner, "+"))
		return take_clock(scanner, limit);
	if (take(scanner, "-"))
		return -take_clock(scanner, limit);
	if (!take(scanner, "Z") && !take(scanner, "UTC"))
		take(scanner, "GMT");
	return 0;
}

static TimestampTz
take_timestamp(Scanner *scanner)
{
	struct pg_tm tm = {0};
	int64 clock = 0;
	Timestamp midnight = 0;

	take_date(scanner, &tm);
	skip_spaces(scanner);
	if (take(scanner, "T") || at_digit(scanner))
		clock = take_clock(scanner, USECS_PER_DAY);
	clock -= take_zone(scanner);
	skip_spaces(scanner);

	bool bc = take(scanner, "BC");

	if (ValidateDate(DTK_DATE_M, false, false, bc, &tm) != 0 ||
		tm2timestamp(&tm, 0, NULL, &midnight) != 0 || !IS_VALID_TIMESTAMP(midnight + clock))
		refuse_range(scanner);
	return midnight + clock;
}

/* Eight digits are a date.  No other date is all digits, so the rest are seconds. */
static bool
is_epoch(const char *at)
{
	const char *end = at + (*at == '-');
	Size digits = strspn(end, DIGITS);

	end += digits;
	if (*end == '.')
		end += 1 + strspn(end + 1, DIGITS);
	return digits > 0 && end[strspn(end, SPACES)] == '\0' &&
		   (digits != BASIC_DATE_LEN || end != at + digits);
}

static TimestampTz
instant_from_string(const char *string)
{
	Scanner scanner = {string, string};
	TimestampTz instant;

	skip_spaces(&scanner);
	if (is_epoch(scanner.at))
		return wide_instant_from_epoch(DatumGetNumeric(DirectFunctionCall3(
			numeric_in, CStringGetDatum(string), ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1))));

	if (take(&scanner, "infinity"))
		TIMESTAMP_NOEND(instant);
	else if (take(&scanner, "-infinity"))
		TIMESTAMP_NOBEGIN(instant);
	else
		instant = take_timestamp(&scanner);
	skip_spaces(&scanner);
	if (*scanner.at != '\0')
		refuse_syntax(&scanner);
	return instant;
}

PG_FUNCTION_INFO_V1(wide_instant);
Datum
wide_instant(PG_FUNCTION_ARGS)
{
	Jsonb *json = PG_GETARG_JSONB_P(0);
	JsonbValue value;

	if (JsonbExtractScalar(&json->root, &value))
	{
		if (value.type == jbvNull)
			PG_RETURN_NULL();
		if (value.type == jbvNumeric)
			PG_RETURN_TIMESTAMPTZ(wide_instant_from_epoch(value.val.numeric));
		if (value.type == jbvString)
			PG_RETURN_TIMESTAMPTZ(
				instant_from_string(pnstrdup(value.val.string.val, value.val.string.len)));
	}
	refuse_syntax(&(Scanner){.string = JsonbToCString(NULL, &json->root, (int) VARSIZE(json))});
	pg_unreachable();
}
