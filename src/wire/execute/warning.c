/*
 * warning.c
 *	  Passing on a request's warnings and notices, as the protocol's warnings.
 *
 * As in a parallel worker, we stand in for the frontend's socket.
 */
#include "postgres.h"

#include "tcop/tcopprot.h"
#include "utils/memutils.h"

#include "src/wire/execute/warning.h"
#include "src/wire/protocol/libpq.h"
#include "src/wire/protocol/response.h"

#define MAX_WARNINGS 16

static StringInfoData warnings;
static int nwarnings = 0;

char *
wire_report_text(const ErrorData *report)
{
	StringInfo text = makeStringInfo();

	appendStringInfoString(text, report->message ? report->message : "");
	if (report->detail != NULL || report->hint != NULL)
		appendStringInfoChar(text, '.');
	if (report->detail != NULL)
		appendStringInfo(text, " %s", report->detail);
	if (report->hint != NULL)
		appendStringInfo(text, " %s", report->hint);
	return text->data;
}

static int
put_message(char type, const char *data, size_t length)
{
	StringInfoData message = {.data = (char *) data, .len = (int) length};
	ErrorData report;

	if (type != 'N' || nwarnings == MAX_WARNINGS)
		return 0;
	pq_parse_errornotice(&message, &report);
	wire_put_string(&warnings, wire_report_text(&report));
	nwarnings++;
	return 0;
}

static void
reset(void)
{
}

static int
flush(void)
{
	return 0;
}

void
wire_collect_warnings(void)
{
	static const PQcommMethods methods = {
		.comm_reset = reset, .flush = flush, .putmessage = put_message};
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

	initStringInfo(&warnings);
	MemoryContextSwitchTo(caller);
	PqCommMethods = &methods;
	FrontendProtocol = PG_PROTOCOL_LATEST;
	whereToSendOutput = DestRemote;
}

void
wire_forget_warnings(void)
{
	nwarnings = 0;
	warnings.len = 0;
}

bool
wire_insert_warnings(StringInfo out, int start)
{
	if (nwarnings == 0)
		return false;

	uint16 count = pg_hton16(nwarnings);
	int size = (int) sizeof(count) + warnings.len;

	enlargeStringInfo(out, size);
	memmove(out->data + start + size, out->data + start, out->len - start);
	memcpy(out->data + start, &count, sizeof(count));
	memcpy(out->data + start + sizeof(count), warnings.data, warnings.len);
	out->len += size;
	return true;
}
