/*
 * parser.c
 *	  Feeding the scanner's tokens to the grammar.
 */
#include <string.h>

#include "src/cql/parse/syntax.h"

#include "src/cql/parse/grammar.h"

CqlParser *
cql_parser_create(const char *script, size_t length, CqlAllocator allocate)
{
	CqlParser *parser = allocate(sizeof(CqlParser));

	parser->allocate = allocate;
	parser->script = parser->counted = parser->line_start = script;
	parser->line = 1;
	cql_scanner_start(parser, length);
	return parser;
}

const CqlFault *
cql_parser_fault(const CqlParser *parser)
{
	return parser->fault.message ? &parser->fault : NULL;
}

/* The line of a place in the script, which is not before the last one asked about. */
int
cql_line_of(CqlParser *parser, const char *place)
{
	for (; parser->counted < place; parser->counted++)
	{
		const char *at = parser->counted;

		/* A place is never at the end of a line, so at[1] is in the script. */
		if (*at == '\n' || (*at == '\r' && (at + 1 == place || at[1] != '\n')))
		{
			parser->line++;
			parser->line_start = at + 1;
		}
	}
	return parser->line;
}

static const CqlToken *
peek(CqlParser *parser)
{
	if (parser->ahead.start == NULL)
	{
		parser->ahead = cql_scan(parser);
		if (parser->ahead.kind == CQL_TOKEN_WORD)
			parser->ahead.kind = cql_keyword(&parser->ahead);
	}
	return &parser->ahead;
}

CqlToken
cql_next_token(CqlParser *parser)
{
	CqlToken token = *peek(parser);

	if (token.kind != END_OF_SCRIPT)
		parser->ahead.start = NULL;
	return token;
}

/* As in "(list<int>) []".  In "WHERE (list < 3)" it is a column. */
static bool
starts_compound_hint(CqlParser *parser)
{
	const CqlToken *token = &parser->token;
	int outside = parser->earlier.kind;

	if (parser->previous.kind != '(' || outside == K_WHERE || outside == K_AND || outside == K_IF)
		return false;
	return (token->kind == K_SET || cql_token_is(token, "list") || cql_token_is(token, "map") ||
			cql_token_is(token, "tuple") || cql_token_is(token, "frozen")) &&
		   peek(parser)->kind == '<';
}

/*
 * JSON, DISTINCT and KEY are not reserved, and one token of lookahead cannot
 * tell "SELECT json (a)" from a call.  Their neighbours can.
 */
static int
kind_in_context(CqlParser *parser)
{
	const CqlToken *token = &parser->token;
	int before = parser->previous.kind;

	if (token->kind == K_KEY && before == K_CONTAINS)
		return K_KEY_OF_MAP;
	if (token->kind == ':' && before == ')' && parser->braces == 0)
		return COLON_AFTER_HINT;
	if (starts_compound_hint(parser))
		return K_COMPOUND_HINT;
	if (token->kind != NAME)
		return token->kind;

	bool json = cql_token_is(token, "json");

	if (!json && !cql_token_is(token, "distinct"))
		return NAME;

	int after = peek(parser)->kind;

	if (json && (after == STRING || after == '?' || after == ':') && before != K_SELECT)
		return K_JSON;
	if ((before == K_SELECT || (before == K_JSON && !json)) && after != K_FROM && after != K_AS &&
		after != ',')
		return json ? K_JSON : K_DISTINCT;
	return NAME;
}

/* What a token says: a word in lower case, or what is between quotes. */
static const char *
token_text(CqlParser *parser, const CqlToken *token)
{
	char *text = parser->allocate(token->length + 1);
	char first = token->start[0];

	if (first == '$')
		return memcpy(text, token->start + 2, token->length - 4);

	if (first == '\'' || first == '"')
	{
		for (size_t from = 1, to = 0; from < token->length - 1; from++)
		{
			text[to++] = token->start[from];
			from += token->start[from] == first;
		}
		return text;
	}

	for (size_t i = 0; i < token->length; i++)
		text[i] = cql_fold(token->start[i]);
	return text;
}

/* Whether a line ends between the last token and the next. */
static bool
line_ends(CqlParser *parser)
{
	const char *next = peek(parser)->start;

	for (const char *at = parser->token.start + parser->token.length; at < next; at++)
	{
		if (*at == '\n' || *at == '\r')
			return true;
	}
	return false;
}

/* As in cqlsh, USE and DESCRIBE need no semicolon at the end of a line. */
static bool
ends_without_semicolon(CqlParser *parser)
{
	int verb = parser->opening[0].kind;
	int last = parser->token.kind;

	if (parser->ntokens < 2 || (verb != K_USE && verb != K_DESCRIBE && verb != K_DESC))
		return false;

	int next = peek(parser)->kind;

	return next != ';' && next != '.' && line_ends(parser) &&
		   (verb == K_USE || last == NAME || last == QUOTED_NAME || last == K_SCHEMA);
}

int
cql_grammar_lex(CQL_GRAMMAR_STYPE *value, CqlParser *parser)
{
	if (parser->fault.message != NULL)
		return CQL_GRAMMAR_error;

	parser->earlier = parser->previous;
	parser->previous = parser->token;
	parser->token = ends_without_semicolon(parser) ? (CqlToken){';', parser->ahead.start, 0}
												   : cql_next_token(parser);

	int kind = parser->token.kind = kind_in_context(parser);

	if (parser->ntokens < 2)
		parser->opening[parser->ntokens++] = parser->token;

	parser->nesting += (kind == '(' || kind == '[' || kind == '{');
	parser->nesting -= (kind == ')' || kind == ']' || kind == '}');
	parser->braces += (kind == '{') - (kind == '}');
	if (parser->nesting > CQL_MAX_DEPTH)
		cql_too_deep(parser);

	/* Every token that has a value has a string. */
	if (kind >= NAME && (kind == BOOLEAN || !cql_is_reserved(kind)))
		value->NAME = token_text(parser, &parser->token);

	return kind < 0 ? CQL_GRAMMAR_UNDEF : kind;
}

void
cql_begin_statement(CqlParser *parser, const CqlToken *first)
{
	parser->statement = cql_node(parser, CqlStatement, .line = cql_line_of(parser, first->start),
								 .text = first->start);
}

/* The last token is the statement's semicolon, or else whatever follows it. */
void
cql_end_statement(CqlParser *parser)
{
	CqlStatement *statement = parser->statement;
	const CqlWrite *write = &statement->write;

	statement->length = (int) (parser->previous.start + parser->previous.length - statement->text);
	if (statement->where.count + write->conditions.count + write->assignments.count >
		CQL_MAX_CLAUSES)
		cql_too_large(parser, "CQL statement has more than 5000 conditions and assignments");
}

bool
cql_parser_is_at_end(CqlParser *parser)
{
	while (peek(parser)->kind == ';')
		cql_next_token(parser);
	return peek(parser)->kind == END_OF_SCRIPT;
}

CqlStatement *
cql_parse_next(CqlParser *parser)
{
	if (parser->fault.message != NULL || cql_parser_is_at_end(parser))
		return NULL;

	parser->ntokens = parser->nterms = 0;
	parser->markers = (CqlList){0};
	parser->opening[1] = *peek(parser);
	cql_begin_statement(parser, peek(parser));
	cql_grammar_parse(parser);
	if (parser->fault.message == NULL)
		cql_end_statement(parser);
	parser->statement->markers = parser->markers;
	return parser->fault.message ? NULL : parser->statement;
}

static bool
command_ends(CqlParser *parser)
{
	return peek(parser)->kind == ';' || peek(parser)->kind == END_OF_SCRIPT || line_ends(parser);
}

const char *
cql_skip_shell_command(CqlParser *parser)
{
	static const struct
	{
		const char *word;
		const char *name;
		int arguments;
	} commands[] = {
		{"consistency", "CONSISTENCY", 1},
		{"serial", "SERIAL CONSISTENCY", 2},
		{"tracing", "TRACING", 1},
		{"paging", "PAGING", 1},
		{"expand", "EXPAND", 1},
		{"exit", "EXIT", 0},
		{"quit", "QUIT", 0},
	};

	if (parser->fault.message != NULL || cql_parser_is_at_end(parser))
		return NULL;
	for (size_t i = 0; i < sizeof(commands) / sizeof(commands[0]); i++)
	{
		if (!cql_token_is(peek(parser), commands[i].word))
			continue;
		parser->token = cql_next_token(parser);
		for (int count = 0; !command_ends(parser); count++)
		{
			parser->token = cql_next_token(parser);
			if (count == commands[i].arguments)
			{
				parser->opening[0] = parser->opening[1] = parser->token;
				cql_syntax_error(parser);
				return NULL;
			}
		}
		return commands[i].name;
	}
	return NULL;
}

bool
cql_is_bare_constant(const char *text, CqlAllocator allocate)
{
	CqlParser *parser = cql_parser_create(text, strlen(text), allocate);
	int kind = cql_next_token(parser).kind;

	if (kind == '-')
		kind = cql_next_token(parser).kind;
	return ((kind >= INTEGER && kind <= BOOLEAN) || kind == K_NAN || kind == K_INFINITY) &&
		   peek(parser)->kind == END_OF_SCRIPT;
}

CqlTypeName *
cql_parse_type(CqlParser *parser)
{
	parser->ahead = (CqlToken){ONLY_A_TYPE, parser->script, 0};
	cql_grammar_parse(parser);
	return parser->fault.message ? NULL : parser->type;
}
