/*
 * times.h
 *	  The write times and TTLs of columns and of their elements.
 */
#ifndef WIDE_CQL_RUN_TIMES_H
#define WIDE_CQL_RUN_TIMES_H

#include "src/cql/bind/expr.h"
#include "src/exec/read.h"

/*
 * For each element of a value, or each of its fields: which of the count elements
 * of its Datum that is, as src/types/compound.h numbers them; or -1.
 */
extern int *cql_stored_positions(const CqlColumn *column, Datum datum, const CqlValue *value,
								 int count);

/* A field that is not a value, of the row that was last read. */
extern const CqlValue *cql_read_times(const WideRows *rows, const CqlField *field,
									  const TupleTableSlot *slot);

#endif /* WIDE_CQL_RUN_TIMES_H */
