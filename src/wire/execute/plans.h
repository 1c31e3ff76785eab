/*
 * plans.h
 *	  A worker's plans of the statements that clients have prepared.
 */
#ifndef WIDE_WIRE_EXECUTE_PLANS_H
#define WIDE_WIRE_EXECUTE_PLANS_H

#include "src/cql/run/plan.h"
#include "src/wire/protocol/job.h"

/* In the current memory context.  The keyspace may be empty; a name that needs one is 3F000. */
extern CqlPlan *wire_plan(WireBytes text, const char *keyspace);

/* Whether a statement means the same in every keyspace. */
extern bool wire_is_qualified(const CqlStatement *statement);

/* Makes current the plan of a statement.  False if it no longer has the statement's shape. */
extern bool wire_load_plan(const WireStatement *statement);

/* One that this request has loaded. */
extern const CqlPlan *wire_loaded_plan(WireBytes id);

/* Between transactions: forgets the plans longest unused, if there are too many. */
extern void wire_trim_plans(void);

#endif /* WIDE_WIRE_EXECUTE_PLANS_H */
