/*
 * where.h
 *	  Which conditions of a WHERE lead to rows, and which only test them.
 */
#ifndef WIDE_CQL_BIND_WHERE_H
#define WIDE_CQL_BIND_WHERE_H

#include "src/cql/bind/predicate.h"
#include "src/cql/bind/sql.h"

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

	/* An index that serves one of the filters, and that one; or NULL. */
	const CqlIndex *index;
	CqlPredicate *indexed;

	/* Cassandra would read an index: there are filters, and one serves some predicate. */
	bool uses_index;

	/* Both inclusive.  Beside a key, bounds that are the wrong way round go round the ring. */
	bool has_tokens;
	bool tokens_wrap;
	int64 tokens[2];
} CqlWhere;

/* where.c */

/* Refuses what no statement allows. */
extern CqlWhere *cql_bind_where(const CqlScope *scope, CqlList relations);

/* The first nbound columns of the key have these values. */
extern CqlWhere *cql_where_key(const CqlTable *table, const CqlValue **values, int nbound);

/* Refuses what a SELECT may not ask. */
extern void cql_check_filtering(const CqlWhere *where, bool allow_filtering);

/* The first predicate on a column of that role, or NULL. */
extern const CqlPredicate *cql_restriction_of(const CqlWhere *where, CqlRole role);

/* Whether = or IN starts at a column of the key, and whether = fixes a column. */
extern bool cql_is_bound(const CqlWhere *where, int position);
extern bool cql_is_fixed(const CqlWhere *where, const CqlColumn *column);

/* Whether an IN on a column of that role has other than one value. */
extern bool cql_has_in(const CqlWhere *where, CqlRole role);

/* keys.c */

/* Goes through the keys, or their prefixes, that a keyed WHERE names, in Cassandra's order. */
typedef struct CqlKeys
{
	const CqlWhere *where;
	const CqlValue **values; /* for the first nbound columns */
	int *positions;
	bool started;
} CqlKeys;

extern CqlKeys *cql_keys(const CqlWhere *where, bool reverse);
extern bool cql_next_key(CqlKeys *keys);

/* Makes the next key the first of the next partition. */
extern void cql_skip_partition(CqlKeys *keys);

/*
 * Adds " WHERE" and all but the filters to SQL.  The key's values are nbound
 * parameters, of which it returns the first, for cql_set_key().
 */
extern int cql_add_where(CqlSql *sql, const CqlWhere *where);
extern void cql_set_key(CqlSql *sql, int parameter, const CqlKeys *keys);

/* Whether that SQL finds its rows in a view. */
extern bool cql_reads_index(const CqlWhere *where);

/* Adds a key column as it must be written to sort as in Cassandra. */
extern void cql_add_sort_key(CqlSql *sql, const CqlColumn *column);
extern void cql_add_token(CqlSql *sql, const CqlTable *table);

#endif /* WIDE_CQL_BIND_WHERE_H */
