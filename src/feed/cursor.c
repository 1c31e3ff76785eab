/*
 * cursor.c
 *	  The text of a cursor.
 *
 * It is numbers in hexadecimal, with hyphens between them:
 *
 *	highest (15 digits), steps (8), highest - current, next, highest - each hole, check (8)
 *
 * The check is a CRC of the feed's epoch and the numbers.  So it refuses another feed's
 * cursor, and one that was cut short and would have lost its holes.
 */
#include "postgres.h"

#include "port/pg_crc32c.h"
#include "utils/timestamp.h"

#include "src/feed/cursor.h"

#define FIXED_FIELDS 4
#define MAX_DIGITS 16

static uint32
check_of(const uint64 *fields, int count, const WideFeedOptions *feed)
{
	pg_crc32c crc;

	INIT_CRC32C(crc);
	COMP_CRC32C(crc, feed->epoch, strlen(feed->epoch));
	COMP_CRC32C(crc, fields, count * sizeof(uint64));
	FIN_CRC32C(crc);
	return crc;
}

static void
append_hex(StringInfo text, uint64 number, int width)
{
	char digits[MAX_DIGITS];
	int first = MAX_DIGITS;

	for (; number > 0 || MAX_DIGITS - first < width; number >>= 4)
		digits[--first] = "0123456789abcdef"[number & 15];
	appendBinaryStringInfo(text, digits + first, MAX_DIGITS - first);
}

void
wide_print_cursor(const WideFeedCursor *cursor, const WideFeedOptions *feed, StringInfo text)
{
	int count = FIXED_FIELDS + cursor->nholes;
	uint64 *fields = palloc(count * sizeof(uint64));

	fields[0] = cursor->highest;
	fields[1] = cursor->steps;
	fields[2] = cursor->highest - cursor->current;
	fields[3] = cursor->next;
	for (int i = 0; i < cursor->nholes; i++)
		fields[FIXED_FIELDS + i] = cursor->highest - cursor->holes[i];

	resetStringInfo(text);
	for (int i = 0; i < count; i++)
	{
		append_hex(text, fields[i], i == 0 ? 15 : i == 1 ? 8 : 1);
		appendStringInfoChar(text, '-');
	}
	append_hex(text, check_of(fields, count, feed), 8);
	pfree(fields);
}

/* Returns how many there are, or 0 if the text is anything else.  Space may surround it. */
static int
parse_fields(const char *text, uint64 *fields)
{
	static const char *const space = " \t\r\n";
	int count = 0;

	for (text += strspn(text, space);; text++)
	{
		size_t digits = strspn(text, "0123456789abcdefABCDEF");

		if (digits == 0 || digits > MAX_DIGITS)
			return 0;
		fields[count++] = strtou64(text, NULL, 16);
		text += digits;
		if (*text != '-')
			return text[strspn(text, space)] == '\0' ? count : 0;
	}
}

static bool
are_in_range(const uint64 *fields, int count)
{
	bool fit = fields[0] < (uint64) END_TIMESTAMP && fields[2] <= fields[0] &&
			   fields[3] <= (uint64) PG_INT64_MAX;

	for (int i = FIXED_FIELDS; i < count; i++)
		fit &= fields[i] > 0 && fields[i] < fields[i == FIXED_FIELDS ? 0 : i - 1];
	return fit;
}

WideFeedCursor
wide_parse_cursor(const char *text, const WideFeedOptions *feed)
{
	uint64 *fields = palloc((strlen(text) / 2 + 1) * sizeof(uint64));
	int count = parse_fields(text, fields) - 1;

	if (count < FIXED_FIELDS || fields[count] != check_of(fields, count, feed) ||
		!are_in_range(fields, count))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid cursor for feed \"%s\"", feed->name),
				errdetail("It is not one that the feed has given since it was made or restored."),
				errhint("With no cursor, reading starts at the oldest change."));

	WideFeedCursor cursor = {.highest = (TimestampTz) fields[0],
							 .steps = fields[1],
							 .current = (TimestampTz) (fields[0] - fields[2]),
							 .next = (int64) fields[3]};

	for (int i = FIXED_FIELDS; i < count; i++)
		wide_add_hole(&cursor, (TimestampTz) (fields[0] - fields[i]));
	return cursor;
}

void
wide_add_hole(WideFeedCursor *cursor, TimestampTz ticket)
{
	Size size = (cursor->nholes + 1) * sizeof(TimestampTz);

	cursor->holes = cursor->holes != NULL ? repalloc(cursor->holes, size) : palloc(size);
	cursor->holes[cursor->nholes++] = ticket;
}

void
wide_remove_hole(WideFeedCursor *cursor, int index)
{
	cursor->nholes--;
	memmove(cursor->holes + index, cursor->holes + index + 1,
			(cursor->nholes - index) * sizeof(TimestampTz));
}
