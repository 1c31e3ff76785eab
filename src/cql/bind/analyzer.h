/*
 * analyzer.h
 *	  The words that an index finds in a text, and the patterns of LIKE.
 */
#ifndef WIDE_CQL_BIND_ANALYZER_H
#define WIDE_CQL_BIND_ANALYZER_H

#include "src/cql/types/value.h"

typedef enum CqlSplit
{
	CQL_SPLIT_NEVER,
	CQL_SPLIT_AT_DELIMITER,
	CQL_SPLIT_INTO_WORDS
} CqlSplit;

/* Zeroed, it takes a text as it is. */
typedef struct CqlAnalyzer
{
	CqlSplit split;
	const char *delimiter; /* one character */
	bool lower;
	bool upper;
	bool normalize; /* to NFC */
	bool unaccent;
} CqlAnalyzer;

/* Where the % of a pattern are.  Elsewhere % and _ stand for themselves. */
typedef enum CqlMatch
{
	CQL_MATCH_WHOLE,
	CQL_MATCH_PREFIX,
	CQL_MATCH_SUFFIX,
	CQL_MATCH_INFIX
} CqlMatch;

/* A text matches if there are words here, and each of them matches one of its own. */
typedef struct CqlPattern
{
	const CqlAnalyzer *analyzer;
	CqlMatch match;
	List *words; /* of CqlValue */
} CqlPattern;

static inline bool
cql_analyzes(const CqlAnalyzer *analyzer)
{
	return analyzer->split != CQL_SPLIT_NEVER || analyzer->lower || analyzer->upper ||
		   analyzer->normalize || analyzer->unaccent;
}

/* The words of a text, as CqlValues.  Without splitting there is exactly one. */
extern List *cql_analyze(const CqlAnalyzer *analyzer, const CqlValue *text);

/* Refuses an analyzer that could not take every text in this database. */
extern void cql_check_analyzer(const CqlAnalyzer *analyzer);

/* Takes the % off the ends of a pattern.  Refuses one that has nothing else. */
extern CqlMatch cql_strip_wildcards(const CqlValue **pattern);

extern bool cql_pattern_matches(const CqlPattern *pattern, const CqlValue *text);

#endif /* WIDE_CQL_BIND_ANALYZER_H */
