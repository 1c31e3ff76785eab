/*
 * result.h
 *	  The bodies of RESULT frames.
 */
#ifndef WIDE_WIRE_EXECUTE_RESULT_H
#define WIDE_WIRE_EXECUTE_RESULT_H

#include "src/cql/run/plan.h"
#include "src/wire/protocol/response.h"

/* A sink that writes a result of rows. */
typedef struct WireRows
{
	CqlSink sink;
	StringInfo out;
	const CqlTable *table; /* or NULL */
	bool skip_metadata;

	int ncolumns;
	const CqlResultColumn *columns; /* NULL until it has begun */
	int flags_at;
	int count_at;
	int count;
} WireRows;

extern WireRows wire_rows(StringInfo out, const CqlTable *table, bool skip_metadata);

/* Completes the result, which is void if no rows were begun. */
extern void wire_end_rows(WireRows *rows, LsmSlice paging_state);

/* What the answer to PREPARE says of a plan's markers and columns; and a hash of that. */
extern void wire_put_signature(StringInfo out, const CqlPlan *plan);
extern uint32 wire_shape_of(const CqlPlan *plan);

#endif /* WIDE_WIRE_EXECUTE_RESULT_H */
