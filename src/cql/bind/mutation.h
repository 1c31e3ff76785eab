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
	CqlWhere *where;  /* keyed, and with no filters */
	List *changes;	  /* none for a DELETE of rows */
	List *conditions; /* of CqlPredicate */
	WideWriteOptions options;
} CqlMutation;

/* mutation.c */

/* batch is the one that the statement is in, or NULL. */
extern CqlMutation *cql_bind_mutation(CqlScript *script, const CqlTable *table,
									  const CqlStatement *statement, const CqlStatement *batch);

extern int64 cql_checked_ttl(int64 seconds);

static inline bool
cql_is_conditional(const CqlMutation *mutation)
{
	return mutation->conditions != NIL || mutation->statement->if_exists ||
		   mutation->statement->if_not_exists;
}

/* lock.c: the key has a value for each of nbound columns, the partition key's or all. */

/* Locks a row or a partition's statics, existing or not, until the transaction ends. */
extern void cql_lock_key(const CqlMutation *mutation, const CqlValue **key, int nbound);

/* Leaves a tombstone under a key that has no row, to hide writes that are dated before it. */
extern void cql_bury_key(const CqlMutation *mutation, const CqlValue **key, int nbound);

/* condition.c */

/* Locks what the conditions are about and tests them.  Emits the outcome, and returns it. */
extern bool cql_test_conditions(List *mutations, bool in_batch);

#endif /* WIDE_CQL_BIND_MUTATION_H */
