/*
 * value_fuzz.c
 *	  The values that clients send: any bytes are refused, or decode to what encodes stably.
 *
 * The first bytes choose a type.  The codec runs with stand-ins for the server,
 * and for the text of numbers and times, which it leaves to others.
 */
#include "postgres.h"

#include <setjmp.h>

#include "miscadmin.h"

#include "src/cql/types/binary.h"

#define MAX_SIZE 512
#define MAX_CHUNKS 65536

static void *chunks[MAX_CHUNKS];
static int nchunks = 0;
static jmp_buf on_error;
volatile sig_atomic_t InterruptPending = false;

void *
palloc0(Size size)
{
	if (nchunks == MAX_CHUNKS)
		abort();
	return chunks[nchunks++] = calloc(1, size);
}

void *
palloc(Size size)
{
	return palloc0(size);
}

void *
repalloc(void *pointer, Size size)
{
	int i = 0;

	while (chunks[i] != pointer)
		i++;
	return chunks[i] = realloc(pointer, size);
}

void
pfree(void *pointer)
{
}

void
ProcessInterrupts(void)
{
}

bool
errstart(int elevel, const char *domain)
{
	if (elevel >= ERROR)
		longjmp(on_error, 1);
	return false;
}

bool
errstart_cold(int elevel, const char *domain)
{
	return errstart(elevel, domain);
}

/* These only word a report, and errstart() lets none get so far. */
#define UNREACHED(declaration) \
	declaration \
	{ \
		abort(); \
	}

UNREACHED(int errcode(int sqlerrcode))
UNREACHED(int errmsg(const char *fmt, ...))
UNREACHED(int errdetail_internal(const char *fmt, ...))
UNREACHED(void errfinish(const char *filename, int lineno, const char *funcname))
UNREACHED(const char *cql_format_type(const CqlType *type))

const CqlValue *
cql_new_value(CqlValue value)
{
	return memcpy(palloc(sizeof(value)), &value, sizeof(value));
}

const CqlValue **
cql_new_items(int count)
{
	return (const CqlValue **) palloc0(sizeof(CqlValue *) * count);
}

const CqlValue *
cql_compound_value(const CqlType *type, const CqlValue **items, int nitems)
{
	return cql_value(.items = items, .nitems = nitems);
}

/* A number keeps its digits, and loses its exponent. */
const CqlValue *
cql_parse_scalar(const CqlType *type, const char *text, const char *receiver)
{
	if (type->kind == CQL_TIME)
		return cql_value(.integer = strtoll(text, NULL, 10) / 1000);
	return cql_value(.bytes = text, .length = (int) strcspn(text, "e"));
}

void
cql_print_scalar(StringInfo out, const CqlType *type, const CqlValue *value)
{
	appendBinaryStringInfo(out, value->bytes, value->length);
}

const CqlValue *
cql_timestamp_from_millis(int64 millis)
{
	return cql_value(.integer = (millis % PG_INT32_MAX * 1000) - CQL_EPOCH_USECS);
}

const CqlValue *
cql_date_from_days(int64 days)
{
	return cql_value(.integer = (days % PG_INT16_MAX) - CQL_EPOCH_DAYS);
}

void
cql_check_range(CqlKind kind, const CqlValue *value)
{
}

static const CqlType *
take_type(const uint8 **at, const uint8 *end, int depth)
{
	CqlType *type = palloc0(sizeof(CqlType));
	int choice = *at < end ? *(*at)++ : 0;

	type->kind = choice % (depth < 3 ? CQL_TUPLE + 1 : CQL_LIST);
	if (cql_is_scalar(type))
		return type;
	type->nmembers = type->kind == CQL_TUPLE ? 1 + (choice / 100) : 1 + (type->kind == CQL_MAP);
	type->members = (const CqlType **) palloc(sizeof(CqlType *) * type->nmembers);
	for (int i = 0; i < type->nmembers; i++)
		type->members[i] = take_type(at, end, depth + 1);
	return type;
}

static void
check_value(const uint8 *at, const uint8 *end)
{
	const CqlType *type = take_type(&at, end, 0);
	const CqlValue *value = cql_decode(type, (const char *) at, (int) (end - at), "it");
	StringInfo once = makeStringInfo();
	StringInfo twice = makeStringInfo();

	if (value == NULL)
		return;

	/* What was accepted can be sent back, and is accepted again. */
	if (setjmp(on_error) != 0)
		abort();
	cql_encode(once, type, value);
	cql_encode(twice, type, cql_decode(type, once->data, once->len, "it"));
	if (once->len != twice->len || memcmp(once->data, twice->data, once->len) != 0)
		abort();

	/* A varint may lose only bytes of its sign. */
	if (type->kind == CQL_VARINT &&
		(once->len > end - at || memcmp(once->data, end - once->len, once->len) != 0))
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size > MAX_SIZE)
		return 0;
	if (setjmp(on_error) == 0)
		check_value(data, data + size);
	while (nchunks > 0)
		free(chunks[--nchunks]);
	return 0;
}
