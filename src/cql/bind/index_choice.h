/*
 * index_choice.h
 *	  Cassandra's rules for which indexes answer which conditions.
 */
#ifndef WIDE_CQL_BIND_INDEX_CHOICE_H
#define WIDE_CQL_BIND_INDEX_CHOICE_H

#include "src/cql/bind/predicate.h"

/* Gives each predicate its indexes, and tells whether any has one.  LIKE must. */
extern bool cql_choose_indexes(const CqlTable *table, List *predicates);

/* Those of the predicates that are left to filter by, after the indexes that leave fewest. */
extern List *cql_left_by_indexes(List *predicates);

/* Gives a filled predicate, whose value is not null, its index and its pattern. */
extern void cql_settle_index(CqlPredicate *predicate);

#endif /* WIDE_CQL_BIND_INDEX_CHOICE_H */
