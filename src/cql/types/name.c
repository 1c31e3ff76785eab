/*
 * name.c
 *	  Names as CQL and its JSON spell them.
 */
#include "postgres.h"

#include "utils/json.h"

#include "src/cql/parse/parser.h"
#include "src/cql/types/name.h"

void
cql_print_quoted(StringInfo out, const char *text, char quote)
{
	appendStringInfoChar(out, quote);
	for (; *text != '\0'; text++)
	{
		if (*text == quote)
			appendStringInfoChar(out, quote);
		appendStringInfoChar(out, *text);
	}
	appendStringInfoChar(out, quote);
}

/* Cassandra takes a name such as p1d for a duration. */
static bool
looks_like_duration(const char *name)
{
	size_t length = strlen(name);

	return length >= 3 && name[0] == 'p' && strspn(name + 1, "0123456789ymwdths") == length - 1 &&
		   isdigit((unsigned char) name[length - 2]) && !isdigit((unsigned char) name[length - 1]);
}

const char *
cql_quote_name(const char *name)
{
	if (cql_is_bare_name(name) && !looks_like_duration(name))
		return name;

	StringInfo text = makeStringInfo();

	cql_print_quoted(text, name, '"');
	return text->data;
}

/* INSERT JSON folds its keys as names are folded, so one with capitals must show quotes. */
void
cql_print_key(StringInfo out, const char *name)
{
	escape_json(out, strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") ? psprintf("\"%s\"", name) : name);
	appendStringInfoString(out, ": ");
}

const char *
cql_name_of_key(const JsonbValue *key)
{
	char *name = pnstrdup(key->val.string.val, key->val.string.len);
	int last = key->val.string.len - 1;

	if (last > 0 && name[0] == '"' && name[last] == '"')
		return pnstrdup(name + 1, last - 1);
	for (char *at = name; *at != '\0'; at++)
		*at = (char) pg_ascii_tolower(*at);
	return name;
}
