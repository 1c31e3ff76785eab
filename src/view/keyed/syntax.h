/*
 * syntax.h
 *	  Parsing the pieces of SQL that define a view, with PostgreSQL's parser.
 */
#ifndef WIDE_VIEW_KEYED_SYNTAX_H
#define WIDE_VIEW_KEYED_SYNTAX_H

#include "nodes/parsenodes.h"
#include "utils/rel.h"

/* One item of a key: expression [AS name] [ASC | DESC]. */
typedef struct WideKeyItem
{
	Node *expr; /* analyzed, over the base as varno 1 */
	char *name;
	SortByDir direction;
} WideKeyItem;

/* A list of WideKeyItem, empty for blank text.  what names the argument in errors. */
extern List *wide_parse_key(Relation base, const char *text, const char *what);

/* A condition over the base as varno 1, or NULL for blank text. */
extern Node *wide_parse_filter(Relation base, const char *text);

/* The text of the one SELECT that the query must be, without its semicolon. */
extern char *wide_parse_select(const char *query);

#endif /* WIDE_VIEW_KEYED_SYNTAX_H */
