%top{
/*
 * scanner.l
 *	  Cutting a CQL script into tokens.
 *
 * The scanner only finds where a token ends, and what kind it is.  It allocates
 * nothing after its start, and reports nothing: every byte is in some token.
 */
#include "src/cql/parse/syntax.h"

#include "src/cql/parse/grammar.h"
}

%{
#define YY_USER_ACTION yyextra->scanned += yyleng;

/* Flex's own way out would end the process.  No input leads there. */
#define YY_FATAL_ERROR(message) ((void) yy_fatal_error, abort())
%}

%option reentrant prefix="cql_yy" extra-type="CqlParser *"
%option 8bit caseless never-interactive nodefault warn
%option noinput nounput noyywrap noyyalloc noyyrealloc noyyfree

	/* The last three are the no-break space, the zero-width space and the byte order mark. */
space		[ \t\r\n\f\v]|\xC2\xA0|\xE2\x80\x8B|\xEF\xBB\xBF
comment		("--"|"//"|"#")[^\r\n]*|"/*"([^*]|\*+[^*/])*\*+"/"
digits		[0-9]+
hex			[0-9a-f]
alnum		[0-9a-z]
exponent	e[-+]?{digits}
unit		y|mo|w|d|h|m|s|ms|us|\xC2\xB5s|ns
tail		[\x80-\xBF]

%%

{space}+|{comment}					{ }

'([^']|'')*'						{ return STRING; }
"$$"([^$]|\$[^$])*"$$"				{ return STRING; }
\"([^"]|\"\")+\"					{ return QUOTED_NAME; }
\"\"								{ return CQL_TOKEN_UNKNOWN; }
'|\"|"$$"|"/*"						{ return CQL_TOKEN_UNTERMINATED; }
\xE2\x80[\x98-\x9F]					{ return CQL_TOKEN_CURLY_QUOTE; }

{hex}{8}(-{hex}{4}){3}-{hex}{12}	{ return UUID; }
{alnum}{4,}(-{alnum}{2,}){3,}		{ return CQL_TOKEN_BAD_UUID; }
0x{hex}*							{ return BLOB; }
{digits}							{ return INTEGER; }
{digits}/".."						{ return INTEGER; }
{digits}\./".."						{ return FLOAT; }
{digits}\.[0-9]*{exponent}?			{ return FLOAT; }
{digits}{exponent}					{ return FLOAT; }
({digits}{unit})+					{ return DURATION; }
p[0-9]{4}(-[0-9]{2}){2}t[0-9]{2}(:[0-9]{2}){2} { return DURATION; }
[a-z][a-z0-9_]*						{ return CQL_TOKEN_WORD; }
[0-9_][a-z0-9_]*					{ return CQL_TOKEN_UNKNOWN; }

".."								{ return DOTS; }
"<="								{ return LESS_EQUAL; }
">="								{ return GREATER_EQUAL; }
"!="								{ return NOT_EQUAL; }
"+="								{ return PLUS_EQUAL; }
"-="								{ return MINUS_EQUAL; }
[-+*/%=<>(){}\[\],;:.?]				{ return yytext[0]; }

"..."|"<>"|.{tail}{0,3}				{ return CQL_TOKEN_UNKNOWN; }

%%

/* The scanner's state is allocated before it can be told whose it is, but has this much. */
void *
yyalloc(yy_size_t size, yyscan_t scanner)
{
	return yyget_extra(scanner)->allocate(size);
}

/* Only a buffer that is refilled, or a stack of them, ever grows. */
void *
yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
	abort();
}

void
yyfree(void *memory, yyscan_t scanner)
{
}

void
cql_scanner_start(CqlParser *parser, size_t length)
{
	yylex_init_extra(parser, &parser->scanner);
	yy_scan_bytes(parser->script, (int) length, parser->scanner);
	parser->scanned = parser->script;
}

CqlToken
cql_scan(CqlParser *parser)
{
	int	   kind = yylex(parser->scanner);
	size_t length = kind == END_OF_SCRIPT ? 0 : (size_t) yyget_leng(parser->scanner);

	return (CqlToken){kind, parser->scanned - length, length};
}
