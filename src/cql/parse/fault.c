/*
 * fault.c
 *	  Saying why a statement does not parse.
 *
 * The grammar holds only what is supported.  When it stops, the statement's
 * words are searched for a better reason than "syntax error".
 */
#include <stdio.h>
#include <string.h>

#include "src/cql/parse/syntax.h"

#include "src/cql/parse/grammar.h"

/* No more of a token than this is quoted. */
#define MAX_QUOTED 60

typedef struct Refusal
{
	const char *word;
	const char *message;
	const char *hint;
} Refusal;

#define ROLES "roles and permissions are not supported in CQL"
#define ROLES_HINT "Use SQL's CREATE ROLE and GRANT, which apply to CQL too."
#define CQLSH "the commands of cqlsh are not supported"
#define COPY_HINT \
	"Run it in cqlsh, through the listener that wide.start_cql() starts.  SQL's COPY would misread cqlsh's CSV."
#define JOIN "JOIN is not supported in CQL"
#define JOIN_HINT \
	"Denormalize: keep a table for each query.  wide.advise designs one from a join, and wide.denormalize keeps it up to date."

/* By a statement's first word. */
static const Refusal commands[] = {
	{"grant", ROLES, ROLES_HINT}, {"revoke", ROLES, ROLES_HINT},
	{"list", ROLES, ROLES_HINT},  {"copy", CQLSH, COPY_HINT},
	{"source", CQLSH, NULL},	  {"consistency", CQLSH, NULL},
	{"serial", CQLSH, NULL},	  {"tracing", CQLSH, NULL},
	{"paging", CQLSH, NULL},	  {"expand", CQLSH, NULL},
	{NULL, NULL, NULL},
};

/* By the word after CREATE, ALTER, DROP or DESCRIBE. */
static const Refusal objects[] = {
	{"function", "user-defined functions are not supported",
	 "Call a PostgreSQL function from SQL."},
	{"or", "user-defined functions are not supported", "Call a PostgreSQL function from SQL."},
	{"aggregate", "user-defined aggregates are not supported", NULL},
	{"trigger", "triggers are not supported in CQL", "SQL's triggers fire for CQL's writes too."},
	{"role", ROLES, ROLES_HINT},
	{"user", ROLES, ROLES_HINT},
	{NULL, NULL, NULL},
};

/* By the word at which the grammar stopped. */
static const Refusal words[] = {
	{"or", "OR is not supported in CQL", "Use IN, or a query for each alternative."},
	{"between", "BETWEEN is not supported in CQL", "Use >= and <=."},
	{"having", "HAVING is not supported in CQL", "Use SQL."},
	{"offset", "OFFSET is not supported in CQL", "Go on from the last key that was read."},
	{"ann", "vector search is not supported", NULL},
	{"masked", "data masking is not supported", NULL},
	{NULL, NULL, NULL},
};

static const Refusal *
find_refusal(const Refusal *refusals, const CqlToken *token)
{
	for (; refusals->word != NULL; refusals++)
	{
		if (cql_token_is(token, refusals->word))
			return refusals;
	}
	return NULL;
}

static bool
continues_character(char c)
{
	return (c & 0xC0) == 0x80;
}

/* Only the first fault counts. */
static void
set_fault(CqlParser *parser, const CqlToken *token, CqlFaultKind kind, const char *message,
		  const char *hint)
{
	if (parser->fault.message != NULL)
		return;

	parser->fault = (CqlFault){kind, message, hint, cql_line_of(parser, token->start), 1};
	for (const char *at = parser->line_start; at < token->start; at++)
		parser->fault.column += !continues_character(*at);
}

/* The prefix, and then the start of the token in quotes. */
static const char *
quoting(CqlParser *parser, const char *prefix, const CqlToken *token)
{
	size_t length = token->length;

	while (length > MAX_QUOTED ||
		   (length > 0 && length < token->length && continues_character(token->start[length])))
		length--;

	size_t size = strlen(prefix) + length + sizeof(" \"...\"");
	char *message = parser->allocate(size);

	snprintf(message, size, "%s \"%.*s%s\"", prefix, (int) length, token->start,
			 length < token->length ? "..." : "");
	return message;
}

/* Reads on to the end of the statement, and refuses it if it has a JOIN. */
static void
refuse_join(CqlParser *parser)
{
	int verb = parser->opening[0].kind;

	if (verb != K_SELECT && verb != K_UPDATE && verb != K_DELETE &&
		parser->opening[1].kind != K_MATERIALIZED)
		return;

	for (CqlToken token = parser->token; token.kind != ';' && token.kind != END_OF_SCRIPT;
		 token = cql_next_token(parser))
	{
		if (cql_token_is(&token, "join"))
		{
			set_fault(parser, &token, CQL_FAULT_UNSUPPORTED, JOIN, JOIN_HINT);
			return;
		}
	}
}

void
cql_unsupported(CqlParser *parser, const char *message, const char *hint)
{
	refuse_join(parser);
	set_fault(parser, &parser->token, CQL_FAULT_UNSUPPORTED, message, hint);
}

void
cql_malformed(CqlParser *parser, const char *message, const char *hint)
{
	refuse_join(parser);
	set_fault(parser, &parser->token, CQL_FAULT_SYNTAX, message, hint);
}

void
cql_too_deep(CqlParser *parser)
{
	set_fault(parser, &parser->token, CQL_FAULT_LIMIT, "CQL statement is nested over 200 deep",
			  NULL);
}

void
cql_too_large(CqlParser *parser, const char *message)
{
	set_fault(parser, &parser->token, CQL_FAULT_LIMIT, message,
			  "Split it into several statements.");
}

static const char *
unterminated(const CqlToken *token)
{
	if (token->start[0] == '/')
		return "unterminated comment";
	return token->start[0] == '"' ? "unterminated quoted name" : "unterminated string";
}

static bool
is_uuid_without_hyphens(const CqlToken *token)
{
	size_t digits = 0;

	while (digits < token->length && strchr("0123456789abcdefABCDEF", token->start[digits]))
		digits++;
	return digits == 32 && token->length == 32;
}

/* What SQL has and CQL lacks, where no one word tells. */
static const Refusal *
find_sql_habit(const CqlParser *parser)
{
	static const Refusal foreign_key = {
		NULL, "foreign keys are not supported in CQL",
		"Copy into each table the columns that its queries need, and write the copies in one batch."};
	static const Refusal several_rows = {
		NULL, "an INSERT has only one row in CQL",
		"Write an INSERT for each, between BEGIN BATCH and APPLY BATCH."};
	static const Refusal several_tables = {NULL, JOIN, JOIN_HINT};
	int verb = parser->opening[0].kind;
	const CqlToken *token = &parser->token;

	if (parser->opening[1].kind == K_TABLE &&
		(cql_token_is(token, "references") || cql_token_is(&parser->previous, "foreign") ||
		 cql_token_is(token, "foreign") || cql_token_is(&parser->earlier, "foreign")))
		return &foreign_key;
	if (token->kind != ',' || parser->nesting > 0)
		return NULL;
	if ((verb == K_INSERT || verb == K_BEGIN) && parser->previous.kind == ')' &&
		parser->statement->write.values.count > 0)
		return &several_rows;
	return verb == K_SELECT && parser->earlier.kind == K_FROM ? &several_tables : NULL;
}

void
cql_syntax_error(CqlParser *parser)
{
	const CqlToken *token = &parser->token;
	int verb = parser->opening[0].kind;
	const Refusal *refusal = find_refusal(commands, &parser->opening[0]);

	if (verb == K_CREATE || verb == K_ALTER || verb == K_DROP || verb == K_DESCRIBE ||
		verb == K_DESC)
		refusal = find_refusal(objects, &parser->opening[1]);
	if (refusal == NULL)
		refusal = find_refusal(words, token);
	if (refusal == NULL)
		refusal = find_sql_habit(parser);

	const char *message;
	const char *hint = NULL;

	if (refusal != NULL)
	{
		cql_unsupported(parser, refusal->message, refusal->hint);
		return;
	}
	if (token->kind == CQL_TOKEN_CURLY_QUOTE)
	{
		message = quoting(parser, "syntax error at curly quote", token);
		hint = "Web pages and word processors curl quotes.  Type a straight ' or \" instead.";
	}
	else if (token->kind == CQL_TOKEN_BAD_UUID || is_uuid_without_hyphens(token))
	{
		message = quoting(parser, "malformed uuid", token);
		hint = "A uuid has groups of 8, 4, 4, 4 and 12 hexadecimal digits, joined by hyphens.";
	}
	else if (cql_token_is(token, "...") || cql_token_is(token, "…"))
	{
		message = quoting(parser, "syntax error at ellipsis", token);
		hint = "It stands for something that an example left out.  Write that in its place.";
	}
	else if (token->kind == CQL_TOKEN_UNTERMINATED)
		message = unterminated(token);
	else if (token->kind == END_OF_SCRIPT)
		message = "syntax error at end of input";
	else
	{
		refuse_join(parser);
		message = quoting(parser, "syntax error at or near", token);
	}
	set_fault(parser, token, CQL_FAULT_SYNTAX, message, hint);
}
