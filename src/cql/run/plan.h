/*
 * plan.h
 *	  A statement that is prepared once, and executed with values many times.
 *
 * A plan holds no value of a marker, and executing it does not change it.  It
 * lives in the memory context in which it was prepared, across transactions, and
 * goes when that does.  It carries no privilege: each execution checks its own.
 */
#ifndef WIDE_CQL_RUN_PLAN_H
#define WIDE_CQL_RUN_PLAN_H

#include "src/cql/parse/parser.h"
#include "src/cql/run/select.h"
#include "src/cql/schema/schema.h"

typedef enum CqlPlanKind
{
	CQL_PLAN_READ,
	CQL_PLAN_WRITE,	   /* a batch too; it has a result if it has conditions */
	CQL_PLAN_SCHEMA,   /* CREATE, ALTER, DROP and TRUNCATE */
	CQL_PLAN_DESCRIBE, /* its columns are known only when it runs, and it has one page */
	CQL_PLAN_USE	   /* only checks statement->name.name: the caller keeps the keyspace */
} CqlPlanKind;

/* How a plan finds its tables.  Zeroed, it follows the search path. */
typedef struct CqlNamespace
{
	const char *keyspace; /* of unqualified names */

	/* Asked first, for a SELECT.  Gives a table that has a source and never changes, or NULL. */
	const CqlTable *(*find_virtual)(CqlName name);
} CqlNamespace;

typedef struct CqlPlan
{
	CqlPlanKind kind;
	const CqlStatement *statement;
	CqlNamespace names;
	const CqlTable *table; /* that it reads, or writes first; or NULL */

	int nmarkers;
	CqlMarker *markers;
	int *partition_markers; /* for each column of that table's partition key, or NULL */

	int ncolumns; /* of a SELECT */
	const CqlResultColumn *columns;

	const CqlQuery *query;
	List *mutations;
	List *dependencies;
} CqlPlan;

/* What one execution is given, and gives back. */
typedef struct CqlCall
{
	const CqlValue *const *values; /* for each marker, of its type; or NULL, or CQL_UNSET */
	const int64 *timestamp;		   /* in microseconds since 1970, for undated writes; or NULL */
	CqlPage page;
	CqlCommand command; /* has the sink of every kind of plan */
} CqlCall;

/* The text must be one statement.  It is copied. */
extern const CqlStatement *cql_parse_one(const char *text, size_t length);
extern CqlPlan *cql_prepare(const char *text, size_t length, CqlNamespace names);

/* The statement, and its script, must outlive the plan. */
extern CqlPlan *cql_prepare_statement(const CqlStatement *statement, CqlNamespace names);

/* The next statement or NULL, as cql_parse_next() gives it; but a fault is an error. */
extern CqlStatement *cql_next_statement(CqlParser *parser);

/*
 * Locks the plan's tables until the transaction ends, and tells whether its names
 * still mean them and they are as they were.  If not, it must be prepared again.
 * A plan may be executed only in a transaction that has asked this or prepared it.
 */
extern bool cql_plan_is_current(const CqlPlan *plan);

/* Allocates in the current memory context, which the caller resets. */
extern void cql_execute(const CqlPlan *plan, CqlCall *call);

/* Executes plans of single writes as one BATCH.  Each has its own values, in place of call's. */
extern void cql_execute_batch(CqlBatchKind kind, int nplans, const CqlPlan *const *plans,
							  const CqlValue *const *const *values, CqlCall *call);

/* A callback for error_context_stack that shows a statement. */
extern ErrorContextCallback cql_error_context(const CqlStatement *statement);

#endif /* WIDE_CQL_RUN_PLAN_H */
