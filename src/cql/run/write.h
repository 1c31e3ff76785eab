/*
 * write.h
 *	  Running INSERT, UPDATE, DELETE and batches.
 */
#ifndef WIDE_CQL_RUN_WRITE_H
#define WIDE_CQL_RUN_WRITE_H

#include "src/cql/bind/mutation.h"
#include "src/cql/types/sink.h"

/*
 * Applies filled mutations in turn, if all their conditions hold.  timestamp, or
 * NULL, dates those that could have had USING TIMESTAMP and have none.  The
 * callback's argument is pointed at each statement as its turn comes.
 */
extern void cql_write(List *mutations, bool in_batch, const int64 *timestamp, CqlSink *sink,
					  ErrorContextCallback *context);

/* Locks a row, or a partition's statics, existing or not, until the transaction ends. */
extern void cql_lock_key(const CqlMutation *mutation, const CqlValue **key, bool statics);

/* condition.c: locks what the conditions are about and tests them.  Emits the outcome too. */
extern bool cql_test_conditions(List *mutations, bool in_batch, CqlSink *sink);

#endif /* WIDE_CQL_RUN_WRITE_H */
