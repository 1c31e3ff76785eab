/*
 * where.h
 *	  Which conditions of a WHERE lead to rows, and which only test them.
 */
#ifndef WIDE_CQL_BIND_WHERE_H
#define WIDE_CQL_BIND_WHERE_H

#include "src/cql/bind/predicate.h"

typedef struct CqlWhere
{
	const CqlTable *table;
	List *predicates; /* all but those on the token */
	List *whole;	  /* those of them that are not on elements */

	/*
	 * If = and IN bind the whole partition key: those, and the ones that go on
	 * to bind clustering columns, in key order; then the bounds on the next.
	 */
	bool keyed;
	List *prefix;
	int nbound; /* columns */
	CqlPredicate *slice[2];

	/* The other predicates. */
	List *filters;

	/* Cassandra would read an index: there are filters, and one serves some predicate. */
	bool uses_index;

	/* The lower and the upper bound on the token; = is both. */
	bool has_tokens;
	const CqlExpr *token_bounds[2];
	bool token_is_excluded[2];

	/*
	 * Only in a filled copy, whose prefix, slice and filters are filled too.
	 * Both inclusive.  Beside a key, bounds that are the wrong way round go round the ring.
	 */
	bool tokens_wrap;
	int64 tokens[2];
} CqlWhere;

/* Refuses what no statement allows. */
extern CqlWhere *cql_bind_where(const CqlScope *scope, CqlList relations);

/* The first nbound columns of the key have these values. */
extern CqlWhere *cql_where_key(const CqlTable *table, const CqlExpr **values, int nbound);

/* A copy that has its values.  Refuses those that no key or filter may have. */
extern CqlWhere *cql_fill_where(const CqlWhere *where, const CqlInput *input);

/* Refuses what a SELECT may not ask. */
extern void cql_check_filtering(const CqlWhere *where, bool allow_filtering);

/* The first predicate on a column of that role, or NULL. */
extern const CqlPredicate *cql_restriction_of(const CqlWhere *where, CqlRole role);

/* Whether = or IN starts at a column of the key, and whether = fixes a column. */
extern bool cql_is_bound(const CqlWhere *where, int position);
extern bool cql_is_fixed(const CqlWhere *where, const CqlColumn *column);

/* Whether an IN on a column of that role has other than one value. */
extern bool cql_has_in(const CqlWhere *where, CqlRole role);

#endif /* WIDE_CQL_BIND_WHERE_H */
