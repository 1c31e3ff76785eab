/*
 * mutation.h
 *	  An INSERT, an UPDATE or a DELETE that has been checked against its table.
 */
#ifndef WIDE_CQL_BIND_MUTATION_H
#define WIDE_CQL_BIND_MUTATION_H

#include "src/cql/bind/change.h"
#include "src/cql/bind/where.h"
#include "src/row/writer.h"

/* Cassandra's limit: twenty years, in seconds. */
#define CQL_MAX_TTL 630720000

typedef struct CqlMutation
{
	const CqlStatement *statement;
	CqlScope scope;
	const CqlExpr *json; /* of INSERT JSON, which has no where and no changes until filled */
	CqlWhere *where;	 /* keyed, and with no filters */
	bool deletes_rows;
	List *changes;
	List *conditions;	/* of CqlPredicate */
	const CqlExpr *ttl; /* or NULL */
	const CqlExpr *timestamp;
	WideWriteOptions options; /* only a filled copy has a TTL and a time here */
	bool as_cassandra;		  /* its rule breaks ties between write times; set in a filled copy */
} CqlMutation;

/* batch is the one that the statement is in, or NULL. */
extern CqlMutation *cql_bind_mutation(const CqlTable *table, CqlMarker *markers,
									  const CqlStatement *statement, const CqlStatement *batch);

/* A copy that has its values, and lacks the changes whose values are unset. */
extern CqlMutation *cql_fill_mutation(const CqlMutation *mutation, const CqlInput *input);

/* The first, or NULL. */
extern const CqlColumn *cql_incremented_counter(const CqlMutation *mutation);

/* Cassandra's rules on counters in a batch.  One transaction would have no need of them. */
extern void cql_check_batch(CqlBatchKind kind, List *mutations);

/* Dates a write, in microseconds since 1970.  NULL is an error. */
extern void cql_set_write_time(WideWriteOptions *options, const int64 *timestamp);

extern int64 cql_checked_ttl(int64 seconds);

static inline bool
cql_is_conditional(const CqlMutation *mutation)
{
	return mutation->conditions != NIL || mutation->statement->if_exists ||
		   mutation->statement->if_not_exists;
}

#endif /* WIDE_CQL_BIND_MUTATION_H */
