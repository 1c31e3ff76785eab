/*
 * key_sort.h
 *	  Sorting stored keys into Cassandra's order, where the store has another.
 */
#ifndef WIDE_CQL_RUN_KEY_SORT_H
#define WIDE_CQL_RUN_KEY_SORT_H

#include "src/cql/run/read.h"
#include "src/row/row.h"

typedef struct CqlKeySort CqlKeySort;

/* The key columns from the position ranked on are not in the store's order. */
extern CqlKeySort *cql_begin_key_sort(const CqlTable *table, int ranked, bool reverse);
extern void cql_reset_key_sort(CqlKeySort *sort);
extern void cql_end_key_sort(CqlKeySort *sort);

/* The first finds a key's place, which lasts until its next call.  The second adds that key. */
extern CqlPlace cql_rank_key(CqlKeySort *sort, WideKey key);
extern void cql_sort_ranked_key(CqlKeySort *sort);

/* Both last until the next call, and the place keeps its combination.  Reset before adding more. */
extern bool cql_next_sorted(CqlKeySort *sort, WideKey *key, CqlPlace *place);

#endif /* WIDE_CQL_RUN_KEY_SORT_H */
