/*
 * options.h
 *	  The options of wide tables and their columns, and what their text means.
 */
#ifndef WIDE_CATALOG_OPTIONS_H
#define WIDE_CATALOG_OPTIONS_H

#include "access/attnum.h"
#include "nodes/pg_list.h"

typedef struct WideKeyName
{
	char *name;
	bool descending;
} WideKeyName;

/* An option's value among a list of DefElems, or NULL. */
extern const char *wide_option(List *options, const char *name);
extern bool wide_bool_option(List *options, const char *name);

/* A list of WideKeyNames, by SQL's rules for identifiers.  option is for messages. */
extern List *wide_parse_columns(const char *option, const char *value, bool directions);
extern char *wide_parse_name(const char *option, const char *value);

/* An interval, or a bare number of seconds, in microseconds. */
extern int64 wide_parse_ttl(const char *option, const char *value);

/* Sets, or with NULL drops, an option, with no validator or trigger. */
extern void wide_set_table_option(Oid relid, const char *name, const char *value);
extern void wide_set_column_option(Oid relid, AttrNumber attnum, const char *name,
								   const char *value);

/* Whether the option on_conflict says that an INSERT of a live key is an error. */
extern bool wide_is_strict(List *options);

#endif /* WIDE_CATALOG_OPTIONS_H */
