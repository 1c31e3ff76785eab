/*
 * terms.h
 *	  The numbers under which an index keeps a row.
 *
 * A term is a hash of a value, an element, an entry or a word, so it has one size
 * whatever that has.  Values that compare equal have the same term.  Others may
 * too, which costs a row that is read and fails its test.  Terms are stored: how
 * they are made is part of the format.
 */
#ifndef WIDE_CQL_BIND_TERMS_H
#define WIDE_CQL_BIND_TERMS_H

#include "src/cql/bind/index.h"

/* The term of a value; or, given a key too, of a map's entry. */
extern int64 cql_term_of(const CqlType *type, const CqlValue *value, const CqlType *key_type,
						 const CqlValue *key);

/* The terms of a column's value, as a bigint[].  The index needs no column. */
extern Datum cql_index_terms(const CqlIndex *index, const CqlType *type, const CqlValue *value);

/* The key of a view that has a row for each term, as SQL; or NULL if there can be none. */
extern const char *cql_terms_key(const CqlTable *table, const CqlIndex *index);

/* The call of wide._index_terms in such a key, or NULL if the key is another. */
extern const FuncExpr *cql_terms_call(const Node *key);

/* Whether such a key gives the terms that the index has now.  SQL can change either. */
extern bool cql_terms_are_of(const Node *key, const CqlTable *table, const CqlIndex *index);

#endif /* WIDE_CQL_BIND_TERMS_H */
