/*
 * rules.h
 *	  What the writer must be told to merge a statement's values as CQL does.
 */
#ifndef WIDE_CQL_RUN_RULES_H
#define WIDE_CQL_RUN_RULES_H

#include "src/cql/bind/mutation.h"
#include "src/exec/change.h"

/*
 * Gives a change of a filled mutation its rules, unless SQL's will do.  Where the
 * change comes to have a value for an edited column, and a trigger makes that another,
 * the column is assigned whole.
 */
extern void cql_set_merge_rules(WideChange *change, const CqlMutation *mutation, Relation rel);

/* The order in which values break a tie: that of their bytes in Cassandra. */
extern int cql_compare_encoded(const CqlType *type, const CqlValue *a, const CqlValue *b);

#endif /* WIDE_CQL_RUN_RULES_H */
