/*
 * syntax.h
 *	  What the scanner, the grammar and the parser around them share.
 */
#ifndef WIDE_CQL_PARSE_SYNTAX_H
#define WIDE_CQL_PARSE_SYNTAX_H

#include "src/cql/parse/parser.h"

typedef struct CqlToken
{
	int kind; /* as the grammar numbers them */
	const char *start;
	size_t length;
} CqlToken;

/* What the scanner can give besides the grammar's tokens. */
enum
{
	CQL_TOKEN_WORD = -1, /* a name or a keyword */
	CQL_TOKEN_UNKNOWN = -2,
	CQL_TOKEN_UNTERMINATED = -3,
	CQL_TOKEN_CURLY_QUOTE = -4,
	CQL_TOKEN_BAD_UUID = -5
};

struct CqlParser
{
	CqlAllocator allocate;
	const char *script;
	void *scanner;
	const char *scanned; /* where the scanner goes on */

	CqlToken token; /* the last that the grammar took */
	CqlToken previous;
	CqlToken earlier;	 /* the one before that */
	CqlToken ahead;		 /* scanned, but not yet taken, if it has a start */
	CqlToken opening[2]; /* the statement's first two */
	int ntokens;		 /* in the statement so far */
	int nesting;
	int braces; /* how many of those are braces */
	int nterms;
	CqlList markers;

	/* Lines are counted once, up to here. */
	const char *counted;
	const char *line_start;
	int line;

	CqlStatement *statement; /* being filled in */
	CqlStatement *batch;	 /* that it is part of, or NULL */
	CqlTypeName *type;		 /* what cql_parse_type() has found */
	CqlFault fault;			 /* if it has a message */
};

static inline char
cql_fold(char c)
{
	return (char) (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* scanner.l */
extern void cql_scanner_start(CqlParser *parser, size_t length);
extern CqlToken cql_scan(CqlParser *parser);

/* keywords.c */
extern int cql_keyword(const CqlToken *word);
extern bool cql_is_reserved(int kind);
extern bool cql_token_is(const CqlToken *token, const char *word);

/* parser.c */
extern CqlToken cql_next_token(CqlParser *parser);
extern int cql_line_of(CqlParser *parser, const char *place);

/* Starts a statement at a token, and ends the present one before the last token. */
extern void cql_begin_statement(CqlParser *parser, const CqlToken *first);
extern void cql_end_statement(CqlParser *parser);

/* fault.c */
extern void cql_syntax_error(CqlParser *parser);
extern void cql_malformed(CqlParser *parser, const char *message, const char *hint);
extern void cql_unsupported(CqlParser *parser, const char *message, const char *hint);
extern void cql_too_deep(CqlParser *parser);
extern void cql_too_large(CqlParser *parser, const char *message);

/* ast.c */
extern CqlList cql_append(CqlParser *parser, CqlList list, const void *item);
extern CqlList cql_list1(CqlParser *parser, const void *item);
extern CqlList cql_list2(CqlParser *parser, const void *first, const void *second);
extern CqlTerm *cql_term(CqlParser *parser, CqlTermKind kind, const char *text, CqlList arguments);
extern CqlTerm *cql_leaf(CqlParser *parser, CqlTermKind kind, const char *text);
extern CqlTerm *cql_marker(CqlParser *parser, const char *name);
extern CqlTerm *cql_slice(CqlParser *parser, CqlTerm *collection, CqlTerm *from, CqlTerm *to);
extern CqlTerm *cql_negation(CqlParser *parser, CqlTerm *operand);
extern CqlTerm *cql_operation(CqlParser *parser, CqlTerm *left, const char *op, CqlTerm *right);
extern CqlTerm *cql_typed(CqlParser *parser, CqlTermKind kind, CqlTerm *term, CqlTypeName *type);
extern CqlTerm *cql_hint(CqlParser *parser, CqlList hint, CqlTerm *term);

/* These refuse what Cassandra's grammar lacks.  The second is for the relations of a WHERE. */
extern CqlRelation *cql_comparison(CqlParser *parser, CqlTerm *left, CqlOperator op,
								   CqlTerm *right);
extern CqlList cql_restrictions(CqlParser *parser, CqlList relations);
extern CqlTypeName *cql_type_name(CqlParser *parser, const char *name, CqlList arguments);
extern void *cql_copy(CqlParser *parser, const void *node, size_t size);

/* A new node with these fields. */
#define cql_node(parser, type, ...) ((type *) cql_copy(parser, &(type){__VA_ARGS__}, sizeof(type)))

#endif /* WIDE_CQL_PARSE_SYNTAX_H */
