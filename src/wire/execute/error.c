/*
 * error.c
 *	  PostgreSQL's errors as Cassandra's, by which drivers decide what to do next.
 */
#include "postgres.h"

#include "libpq/pqformat.h"

#include "src/cql/bind/expr.h"
#include "src/wire/execute/error.h"
#include "src/wire/execute/warning.h"
#include "src/wire/protocol/response.h"

static WireErrorCode
code_for(const WireRequest *request, int sqlstate)
{
	if (request->job->header.opcode == WIRE_AUTH_RESPONSE ||
		request->job->header.opcode == WIRE_STARTUP)
		return WIRE_BAD_CREDENTIALS;
	switch (sqlstate)
	{
		case ERRCODE_SYNTAX_ERROR:
			return WIRE_SYNTAX_ERROR;
		case ERRCODE_INSUFFICIENT_PRIVILEGE:
			return WIRE_UNAUTHORIZED;
		case ERRCODE_CONFIG_FILE_ERROR:
			return WIRE_CONFIG_ERROR;
		case ERRCODE_PROTOCOL_VIOLATION:
			return WIRE_PROTOCOL_ERROR;
		case ERRCODE_DUPLICATE_SCHEMA:
		case ERRCODE_DUPLICATE_TABLE:
			return request->creates.keyspace ? WIRE_ALREADY_EXISTS : WIRE_INVALID;
		case ERRCODE_QUERY_CANCELED:
		case ERRCODE_LOCK_NOT_AVAILABLE:
			return request->job->is_read ? WIRE_READ_TIMEOUT : WIRE_WRITE_TIMEOUT;
		default:
			break;
	}
	switch (ERRCODE_TO_CATEGORY(sqlstate))
	{
		case ERRCODE_INSUFFICIENT_RESOURCES:
		case ERRCODE_SYSTEM_ERROR:
		case ERRCODE_INTERNAL_ERROR:
			return WIRE_SERVER_ERROR;
		default:
			return WIRE_INVALID;
	}
}

/* The name of the function or the operator that could not work with its arguments, or NULL. */
static const char *
failed_function(const ErrorData *error)
{
	const char *line = error->context ? strstr(error->context, CQL_IN_FUNCTION) : NULL;

	if (error->sqlerrcode == ERRCODE_DIVISION_BY_ZERO)
		return "_divide";
	if (line == NULL || (line > error->context && line[-1] != '\n'))
		return NULL;
	line += strlen(CQL_IN_FUNCTION);
	return pnstrdup(line, strcspn(line, "\n"));
}

static bool
may_succeed_again(const WireRequest *request, int sqlstate)
{
	/* Two who create one name at once meet in a catalog's index; the second time, it exists. */
	return sqlstate == ERRCODE_T_R_DEADLOCK_DETECTED ||
		   sqlstate == ERRCODE_T_R_SERIALIZATION_FAILURE ||
		   (sqlstate == ERRCODE_UNIQUE_VIOLATION && request->creates.keyspace != NULL);
}

void
wire_answer_error(WireRequest *request, const ErrorData *error)
{
	WireErrorCode code = code_for(request, error->sqlerrcode);
	const char *text = wire_report_text(error);
	StringInfo out = request->out;

	request->reply.header.opcode = WIRE_ERROR;
	if (error->sqlerrcode == ERRCODE_WIRE_PUT_OFF)
	{
		request->reply.outcome = WIRE_PUT_OFF;
		return;
	}
	if (may_succeed_again(request, error->sqlerrcode))
		request->reply.outcome = WIRE_CONFLICTED;

	const char *function = code == WIRE_INVALID ? failed_function(error) : NULL;

	if (function != NULL)
	{
		wire_put_error(out, WIRE_FUNCTION_FAILURE, text);
		wire_put_string(out, "system");
		wire_put_string(out, function);
		pq_sendint16(out, 0); /* the types of its arguments */
	}
	else if (code == WIRE_READ_TIMEOUT || code == WIRE_WRITE_TIMEOUT)
		wire_put_timeout(out, code == WIRE_READ_TIMEOUT, request->message.consistency, text);
	else
		wire_put_error(out, code, text);
	if (code == WIRE_ALREADY_EXISTS)
	{
		wire_put_string(out, request->creates.keyspace);
		wire_put_string(out, request->creates.name);
	}

	/* The other errors are the client's business alone. */
	if (code == WIRE_SERVER_ERROR || code == WIRE_BAD_CREDENTIALS)
		ereport(LOG, errcode(error->sqlerrcode), errmsg("CQL request failed: %s", text),
				error->detail_log ? errdetail_log("%s", error->detail_log) : 0);
}
