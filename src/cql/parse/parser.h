/*
 * parser.h
 *	  Parsing a CQL script, one statement at a time.
 */
#ifndef WIDE_CQL_PARSE_PARSER_H
#define WIDE_CQL_PARSE_PARSER_H

#include <stddef.h>

#include "src/cql/parse/ast.h"

#define CQL_MAX_SCRIPT_SIZE (16 * 1024 * 1024)
#define CQL_MAX_DEPTH 200

/* In one statement or batch.  A term takes many times the memory of its text. */
#define CQL_MAX_TERMS 1000000

/* Conditions, or assignments, in one statement; some checks compare each pair. */
#define CQL_MAX_CLAUSES 5000

typedef enum CqlFaultKind
{
	CQL_FAULT_SYNTAX,
	CQL_FAULT_UNSUPPORTED,
	CQL_FAULT_LIMIT
} CqlFaultKind;

/* Why a script does not parse. */
typedef struct CqlFault
{
	CqlFaultKind kind;
	const char *message;
	const char *hint; /* or NULL */
	int line;
	int column; /* in characters, from 1 */
} CqlFault;

/* Gives zeroed memory, or does not return.  The parser frees nothing. */
typedef void *(*CqlAllocator)(size_t size);

typedef struct CqlParser CqlParser;

/* The script is UTF-8, has no zero byte, and must outlive the parser. */
extern CqlParser *cql_parser_create(const char *script, size_t length, CqlAllocator allocate);

/*
 * The next statement, or NULL at the end or at a fault.  What one call has
 * allocated may be freed before the next.
 */
extern CqlStatement *cql_parse_next(CqlParser *parser);

/*
 * Passes over a command of cqlsh that only sets up its session, and gives its
 * name; or NULL if none is next.  It ends with its line.
 */
extern const char *cql_skip_shell_command(CqlParser *parser);

/* In place of statements, the whole text as a type; NULL at a fault. */
extern CqlTypeName *cql_parse_type(CqlParser *parser);

/* What stopped the parser, or NULL. */
extern const CqlFault *cql_parser_fault(const CqlParser *parser);

/* Whether no statement follows the last one that it gave. */
extern bool cql_parser_is_at_end(CqlParser *parser);

/* Whether a text is a constant that is written without quotes, such as -1.5 or a uuid. */
extern bool cql_is_bare_constant(const char *text, CqlAllocator allocate);

/* Whether a name can be written without quotes. */
extern bool cql_is_bare_name(const char *name);

#endif /* WIDE_CQL_PARSE_PARSER_H */
