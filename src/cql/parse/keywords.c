/*
 * keywords.c
 *	  CQL's keywords, and which of them cannot be names.
 */
#include <stdlib.h>
#include <string.h>

#include "src/cql/parse/syntax.h"

#include "src/cql/parse/grammar.h"

typedef struct Keyword
{
	const char *word;
	int kind;
} Keyword;

/* In alphabetical order. */
static const Keyword keywords[] = {
	{"add", K_ADD},
	{"allow", K_ALLOW},
	{"alter", K_ALTER},
	{"and", K_AND},
	{"apply", K_APPLY},
	{"as", K_AS},
	{"asc", K_ASC},
	{"authorize", RESERVED},
	{"batch", K_BATCH},
	{"begin", K_BEGIN},
	{"by", K_BY},
	{"clustering", K_CLUSTERING},
	{"columnfamily", K_TABLE},
	{"compact", K_COMPACT},
	{"contains", K_CONTAINS},
	{"counter", K_COUNTER},
	{"create", K_CREATE},
	{"custom", K_CUSTOM},
	{"default", K_DEFAULT},
	{"delete", K_DELETE},
	{"desc", K_DESC},
	{"describe", K_DESCRIBE},
	{"drop", K_DROP},
	{"entries", K_ENTRIES},
	{"execute", RESERVED},
	{"exists", K_EXISTS},
	{"false", BOOLEAN},
	{"filtering", K_FILTERING},
	{"from", K_FROM},
	{"full", K_FULL},
	{"grant", RESERVED},
	{"group", K_GROUP},
	{"if", K_IF},
	{"in", K_IN},
	{"index", K_INDEX},
	{"infinity", K_INFINITY},
	{"insert", K_INSERT},
	{"into", K_INTO},
	{"is", K_IS},
	{"key", K_KEY},
	{"keys", K_KEYS},
	{"keyspace", K_KEYSPACE},
	{"like", K_LIKE},
	{"limit", K_LIMIT},
	{"materialized", K_MATERIALIZED},
	{"modify", RESERVED},
	{"nan", K_NAN},
	{"norecursive", RESERVED},
	{"not", K_NOT},
	{"null", K_NULL},
	{"of", RESERVED},
	{"on", K_ON},
	{"only", K_ONLY},
	{"or", RESERVED},
	{"order", K_ORDER},
	{"partition", K_PARTITION},
	{"per", K_PER},
	{"primary", K_PRIMARY},
	{"rename", K_RENAME},
	{"revoke", RESERVED},
	{"schema", K_SCHEMA},
	{"select", K_SELECT},
	{"set", K_SET},
	{"static", K_STATIC},
	{"storage", K_STORAGE},
	{"table", K_TABLE},
	{"timestamp", K_TIMESTAMP},
	{"to", K_TO},
	{"token", K_TOKEN},
	{"true", BOOLEAN},
	{"truncate", K_TRUNCATE},
	{"ttl", K_TTL},
	{"type", K_TYPE},
	{"unlogged", K_UNLOGGED},
	{"unset", K_UNSET},
	{"update", K_UPDATE},
	{"use", K_USE},
	{"using", K_USING},
	{"values", K_VALUES},
	{"view", K_VIEW},
	{"where", K_WHERE},
	{"with", K_WITH},
};

/* Compares a token, in any case, with a word in lower case.  No locale has a say. */
static int
compare_token(const CqlToken *token, const char *word)
{
	for (size_t i = 0; i < token->length; i++)
	{
		int difference = cql_fold(token->start[i]) - word[i];

		if (difference != 0)
			return difference;
	}
	return word[token->length] == '\0' ? 0 : -1;
}

static int
compare_keyword(const void *token, const void *keyword)
{
	return compare_token(token, ((const Keyword *) keyword)->word);
}

bool
cql_token_is(const CqlToken *token, const char *word)
{
	return compare_token(token, word) == 0;
}

/* The kind of token that a word is. */
int
cql_keyword(const CqlToken *word)
{
	const Keyword *keyword = bsearch(word, keywords, sizeof(keywords) / sizeof(Keyword),
									 sizeof(Keyword), compare_keyword);

	return keyword ? keyword->kind : NAME;
}

/* The grammar declares the reserved words together, from BOOLEAN to RESERVED. */
bool
cql_is_reserved(int kind)
{
	return kind >= BOOLEAN && kind <= RESERVED;
}

bool
cql_is_bare_name(const char *name)
{
	CqlToken word = {CQL_TOKEN_WORD, name, strlen(name)};

	return name[0] >= 'a' && name[0] <= 'z' &&
		   strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == word.length &&
		   !cql_is_reserved(cql_keyword(&word));
}
