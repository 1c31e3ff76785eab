/*
 * predicate.h
 *	  One condition of a WHERE or an IF.
 */
#ifndef WIDE_CQL_BIND_PREDICATE_H
#define WIDE_CQL_BIND_PREDICATE_H

#include "src/cql/bind/expr.h"
#include "src/cql/bind/index.h"

typedef struct CqlPredicate
{
	const CqlColumn *column; /* the first; the others follow it in the table */
	int ncolumns;
	bool is_tuple;			/* (a, b) > (1, 2): each value is a tuple */
	const CqlExpr *element; /* the k of m[k] = v, or NULL */
	CqlOperator op;
	const CqlType *type; /* of the values */
	int nvalues;		 /* one, but for IN and IS NOT NULL */
	const CqlExpr **exprs;
	const CqlExpr *list; /* in their place, for IN ? */
	bool skips_unset;	 /* among its values, as the IN of an IF does */
	List *indexes;		 /* that serve it in a WHERE that has filters, the best first */
	bool as_ipv6;		 /* SAI orders an IPv4 address as ::ffff:a.b.c.d, indexed or not */

	/* Only in a filled copy. */
	const CqlValue *subscript;
	const CqlValue **values;
	const CqlIndex *index; /* the one that is used, or NULL */
	const CqlPattern
		*pattern; /* for LIKE, or if that analyzes text; it is tested in place of values */
} CqlPredicate;

/* Refuses what can be no condition on those columns.  What a clause forbids is left to it. */
extern CqlPredicate *cql_bind_predicate(const CqlScope *scope, const CqlRelation *relation);

/* The same for a WHERE, which alone may have LIKE. */
extern CqlPredicate *cql_bind_restriction(const CqlScope *scope, const CqlRelation *relation);

extern CqlPredicate *cql_equality(const CqlColumn *column, const CqlExpr *value);

/* A copy that has its values. */
extern CqlPredicate *cql_fill_predicate(const CqlPredicate *predicate, const CqlInput *input);

/* Adds the predicate's columns to what the scope reads, so that it can be tested on a row. */
extern void cql_predicate_needs(const CqlPredicate *predicate, CqlScope *scope);
extern bool cql_predicate_holds(const CqlPredicate *predicate, CqlRow row);

/* The part of the ith value that is for the jth column. */
static inline const CqlValue *
cql_predicate_value(const CqlPredicate *predicate, int i, int j)
{
	return predicate->is_tuple ? predicate->values[i]->items[j] : predicate->values[i];
}

static inline bool
cql_is_slice(CqlOperator op)
{
	return op >= CQL_LT && op <= CQL_GE;
}

static inline bool
cql_is_lower_bound(CqlOperator op)
{
	return op == CQL_GT || op == CQL_GE;
}

/* As CQL and SQL both spell the comparisons. */
extern const char *const cql_operator_names[];

#endif /* WIDE_CQL_BIND_PREDICATE_H */
