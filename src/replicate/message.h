/*
 * message.h
 *	  The rows that a publisher sends for a store.  docs/format.md gives the grammar.
 */
#ifndef WIDE_REPLICATE_MESSAGE_H
#define WIDE_REPLICATE_MESSAGE_H

#include "lib/stringinfo.h"
#include "nodes/pg_list.h"
#include "utils/rel.h"

typedef enum WideMessageKind
{
	WIDE_MESSAGE_COPY,	  /* a heading; the lines of a first copy follow, a row each */
	WIDE_MESSAGE_VIEW,	  /* the whole first copy of a table that the subscriber fills itself */
	WIDE_MESSAGE_PART,	  /* some of the text of a statement's changes */
	WIDE_MESSAGE_CHANGES, /* the rest of it */
	WIDE_MESSAGE_NONE	  /* a line of a dump */
} WideMessageKind;

/* What a message of that kind starts with. */
extern const char *wide_message_tag(WideMessageKind kind);

/* The kind of a row, and what follows its tag. */
extern WideMessageKind wide_message_kind(const char *row, const char **body);

/* What a publisher tells of its table. */
typedef struct WideHeading
{
	List *columns; /* their names, those of the key first */
	int nkeys;
	int ttl_column; /* its place among them, from 1; or 0 */
} WideHeading;

/* Appends the heading of a wide table, as if that had only its first natts columns. */
extern void wide_write_heading(Relation rel, int natts, StringInfo out);

/* Parses any text at all. */
extern WideHeading wide_read_heading(const char *text);

#endif /* WIDE_REPLICATE_MESSAGE_H */
