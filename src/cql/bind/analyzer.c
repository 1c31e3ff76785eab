/*
 * analyzer.c
 *	  The words that an index finds in a text, and the patterns of LIKE.
 *
 * Indexes store what comes of this, so no setting or locale has a say in it.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "common/string.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/value.h"
#include "utils/builtins.h"
#include "utils/formatting.h"

#include "src/cql/bind/analyzer.h"

/* Letters that no decomposition brings to ASCII. */
static const char *const ligatures[][2] = {
	{"Æ", "AE"}, {"æ", "ae"}, {"Ð", "D"}, {"ð", "d"}, {"Ø", "O"},  {"ø", "o"},	{"Þ", "TH"},
	{"þ", "th"}, {"ß", "ss"}, {"Đ", "D"}, {"đ", "d"}, {"Ħ", "H"},  {"ħ", "h"},	{"ı", "i"},
	{"Ł", "L"},	 {"ł", "l"},  {"Ŧ", "T"}, {"ŧ", "t"}, {"Œ", "OE"}, {"œ", "oe"},
};

static const CqlValue *
part(const char *start, const char *end)
{
	return cql_value(.bytes = start, .length = (int) (end - start));
}

static char *
normalized(const char *string, const char *form)
{
	return TextDatumGetCString(DirectFunctionCall2(
		unicode_normalize_func, CStringGetTextDatum(string), CStringGetTextDatum(form)));
}

static char *
unaccented(const char *text)
{
	StringInfo out = makeStringInfo();

	for (const char *at = normalized(text, "NFD"); *at != '\0';)
	{
		int length = pg_utf_mblen((const unsigned char *) at);
		pg_wchar c = utf8_to_unicode((const unsigned char *) at);
		const char *plain = NULL;

		for (size_t i = 0; length == 2 && i < lengthof(ligatures); i++)
			plain = memcmp(at, ligatures[i][0], 2) == 0 ? ligatures[i][1] : plain;

		/* The combining marks go only from Latin letters. */
		if (plain != NULL)
			appendStringInfoString(out, plain);
		else if (c < 0x300 || c > 0x36F || out->len == 0 || IS_HIGHBIT_SET(out->data[out->len - 1]))
			appendBinaryStringInfo(out, at, length);
		at += length;
	}
	return normalized(out->data, "NFC");
}

static char *
recased(const char *text, bool upper)
{
	if (pg_is_ascii(text))
		return (upper ? asc_toupper : asc_tolower)(text, strlen(text));

	Oid root =
		get_collation_oid(list_make2(makeString("pg_catalog"), makeString("und-x-icu")), false);

	return (upper ? str_toupper : str_tolower)(text, strlen(text), root);
}

static const CqlValue *
folded(const CqlAnalyzer *analyzer, const CqlValue *word)
{
	char *text = pnstrdup(word->bytes, word->length);

	if (analyzer->lower || analyzer->upper)
		text = recased(text, analyzer->upper);
	if (analyzer->normalize && !pg_is_ascii(text))
		text = normalized(text, "NFC");
	if (analyzer->unaccent && !pg_is_ascii(text))
		text = unaccented(text);
	return cql_text_value(text);
}

static bool
is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* Beyond ASCII that is all but the blocks of punctuation and symbols. */
static bool
is_letter(const char *at)
{
	pg_wchar c = utf8_to_unicode((const unsigned char *) at);

	if (c < 0xC0)
		return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
	return !(c >= 0x2000 && c < 0x2C00) && !(c >= 0x3000 && c < 0x3040) && c < 0x1F000;
}

/* As in Unicode's rules for words, "it's" and "1,000.5" are one each. */
static bool
separates_words(const char *previous, const char *at, const char *end)
{
	if (is_letter(at) || is_digit(*at) || *at == '_')
		return false;
	if (previous == NULL || at + 1 == end)
		return true;
	if (is_digit(*previous) && is_digit(at[1]))
		return strchr(".,;'", *at) == NULL;
	return !is_letter(previous) || strchr(".:'", *at) == NULL || !is_letter(at + 1);
}

List *
cql_analyze(const CqlAnalyzer *analyzer, const CqlValue *text)
{
	if (analyzer->split == CQL_SPLIT_NEVER)
		return list_make1((void *) (cql_analyzes(analyzer) ? folded(analyzer, text) : text));

	const char *start = text->bytes;
	const char *end = start + text->length;
	const char *previous = NULL;
	List *words = NIL;

	for (const char *at = start; at < end;)
	{
		int length = pg_utf_mblen((const unsigned char *) at);
		bool splits = analyzer->split == CQL_SPLIT_INTO_WORDS
						  ? separates_words(previous, at, end)
						  : strncmp(at, analyzer->delimiter, length) == 0;

		if (splits && at > start)
			words = lappend(words, (void *) folded(analyzer, part(start, at)));
		previous = at;
		at += length;
		start = splits ? at : start;
	}
	return start < end ? lappend(words, (void *) folded(analyzer, part(start, end))) : words;
}

void
cql_check_analyzer(const CqlAnalyzer *analyzer)
{
	if (!cql_analyzes(analyzer))
		return;
	if (GetDatabaseEncoding() != PG_UTF8)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("an index that splits or folds text needs a database in UTF8"));

	/* A server without ICU must fail now, and not at the first write that needs it. */
	folded(analyzer, cql_text_value("É"));
}

CqlMatch
cql_strip_wildcards(const CqlValue **pattern)
{
	const char *start = (*pattern)->bytes;
	const char *end = start + (*pattern)->length;
	bool leading = start < end && *start == '%';
	bool trailing = start < end && end[-1] == '%';

	if (end - start <= leading + trailing)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the pattern of LIKE has no text to look for"));
	*pattern = part(start + leading, end - trailing);
	if (leading)
		return trailing ? CQL_MATCH_INFIX : CQL_MATCH_SUFFIX;
	return trailing ? CQL_MATCH_PREFIX : CQL_MATCH_WHOLE;
}

static bool
word_matches(CqlMatch match, const CqlValue *word, const CqlValue *wanted)
{
	int spare = word->length - wanted->length;

	if (spare < 0 || (match == CQL_MATCH_WHOLE && spare > 0))
		return false;
	if (match == CQL_MATCH_INFIX)
		return strstr(pnstrdup(word->bytes, word->length),
					  pnstrdup(wanted->bytes, wanted->length)) != NULL;
	return memcmp(word->bytes + (match == CQL_MATCH_SUFFIX ? spare : 0), wanted->bytes,
				  wanted->length) == 0;
}

static bool
has_match(CqlMatch match, List *words, const CqlValue *wanted)
{
	foreach_ptr(CqlValue, word, words)
	{
		if (word_matches(match, word, wanted))
			return true;
	}
	return false;
}

bool
cql_pattern_matches(const CqlPattern *pattern, const CqlValue *text)
{
	List *words = cql_analyze(pattern->analyzer, text);

	foreach_ptr(CqlValue, wanted, pattern->words)
	{
		CHECK_FOR_INTERRUPTS();
		if (!has_match(pattern->match, words, wanted))
			return false;
	}
	return pattern->words != NIL;
}
