/*
 * message.c
 *	  Tags and headings, for both ends.
 */
#include "postgres.h"

#include "common/string.h"
#include "utils/builtins.h"
#include "utils/varlena.h"

#include "src/catalog/table.h"
#include "src/replicate/message.h"

/* Release 1.0.0 takes the 2 for the version of a dump, and asks for a later release. */
static const char *const tags[] = {[WIDE_MESSAGE_COPY] = "2 copy ",
								   [WIDE_MESSAGE_VIEW] = "2 view",
								   [WIDE_MESSAGE_PART] = "2 part ",
								   [WIDE_MESSAGE_CHANGES] = "2 changes ",
								   [WIDE_MESSAGE_NONE] = ""};

const char *
wide_message_tag(WideMessageKind kind)
{
	return tags[kind];
}

WideMessageKind
wide_message_kind(const char *row, const char **body)
{
	WideMessageKind kind = 0;

	while (strncmp(row, tags[kind], strlen(tags[kind])) != 0)
		kind++;
	*body = row + strlen(tags[kind]);
	return kind;
}

void
wide_write_heading(Relation rel, int natts, StringInfo out)
{
	const WideTable *table = wide_table(rel);
	AttrNumber *order = palloc(table->natts * sizeof(AttrNumber));
	int count = 0;
	int ttl_column = 0;

	for (int i = 0; i < table->nkeys; i++)
		order[count++] = table->keys[i].attnum;
	for (int i = 0; i < natts; i++)
		if (!table->columns[i].dropped && table->columns[i].key_index < 0)
			order[count++] = (AttrNumber) (i + 1);
	for (int i = 0; i < count; i++)
		if (order[i] == table->ttl_column)
			ttl_column = i + 1;

	appendStringInfo(out, "%d %d", table->nkeys, ttl_column);
	for (int i = 0; i < count; i++)
		appendStringInfo(
			out, "%c%s", i == 0 ? ' ' : ',',
			quote_identifier(NameStr(TupleDescAttr(RelationGetDescr(rel), order[i] - 1)->attname)));
	pfree(order);
}

WideHeading
wide_read_heading(const char *text)
{
	WideHeading heading;
	char *at;

	heading.nkeys = strtoint(text, &at, 10);
	heading.ttl_column = strtoint(at, &at, 10);
	if (!SplitIdentifierString(pstrdup(at), ',', &heading.columns) || heading.nkeys < 1 ||
		heading.nkeys > list_length(heading.columns) || heading.ttl_column < 0 ||
		heading.ttl_column > list_length(heading.columns))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("malformed heading in a message for a wide table"));
	return heading;
}
