/*
 * bound.h
 *	  Bringing a value of another type into the type of a key column.
 */
#ifndef WIDE_RANGE_BOUND_H
#define WIDE_RANGE_BOUND_H

#include "src/types/key.h"

/* A value of the column's type, with no other between it and the one given. */
typedef struct WideBound
{
	Datum value;
	int side; /* negative, zero or positive as it is below, at or above that one */

	/*
	 * The clocks change near here, so local times do not sort as their instants
	 * do.  Every value that compares unlike its place lies from earliest to
	 * latest, and only value and twin can be equal to the one given.
	 */
	bool blurred;
	Datum twin;
	Datum earliest;
	Datum latest;
} WideBound;

/* The type that a column's btree operators take. */
extern Oid wide_operand_type(const WideKeyColumn *column);

extern bool wide_bound_is_supported(const WideKeyColumn *column, Oid type);
extern bool wide_bound_may_have_twin(const WideKeyColumn *column, Oid type);
extern WideBound wide_bound(const WideKeyColumn *column, Oid type, Datum value);

/* The token, as if it were a key column. */
extern WideKeyColumn wide_token_column(void);

#endif /* WIDE_RANGE_BOUND_H */
