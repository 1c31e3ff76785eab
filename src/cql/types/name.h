/*
 * name.h
 *	  Names as CQL and its JSON spell them.
 */
#ifndef WIDE_CQL_TYPES_NAME_H
#define WIDE_CQL_TYPES_NAME_H

#include "lib/stringinfo.h"
#include "utils/jsonb.h"

/* Adds a text between quotes, and doubles those in it. */
extern void cql_print_quoted(StringInfo out, const char *text, char quote);

/* A name as a script would write it. */
extern const char *cql_quote_name(const char *name);

/* Adds a name as a key in JSON, and its colon. */
extern void cql_print_key(StringInfo out, const char *name);

/* A key is folded as a name is, unless it has quotes of its own. */
extern const char *cql_name_of_key(const JsonbValue *key);

#endif /* WIDE_CQL_TYPES_NAME_H */
