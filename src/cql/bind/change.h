/*
 * change.h
 *	  What an assignment does to a column.
 */
#ifndef WIDE_CQL_BIND_CHANGE_H
#define WIDE_CQL_BIND_CHANGE_H

#include "src/cql/bind/expr.h"

typedef enum CqlChangeKind
{
	CQL_ASSIGN,
	CQL_ADD,	  /* to a scalar or a set, to a map's entries, or at a list's end */
	CQL_SUBTRACT, /* from a counter; a set's or a list's elements; a map's keys */
	CQL_PREPEND,
	CQL_ASSIGN_ELEMENT /* or a field, whose subscript is its position; null removes it */
} CqlChangeKind;

typedef struct CqlChange
{
	const CqlColumn *column;
	CqlChangeKind kind;
	const CqlExpr *element; /* or NULL */
	const CqlExpr *expr;

	/* Only in a filled copy. */
	const CqlValue *subscript;
	const CqlValue *value;
} CqlChange;

extern CqlChange *cql_assignment(const CqlColumn *column, const CqlExpr *value);
extern CqlChange *cql_bind_change(const CqlScope *scope, const CqlStatement *statement,
								  const CqlAssignment *assignment);

/* A copy that has its values, or NULL if its value is unset. */
extern CqlChange *cql_fill_change(const CqlChange *change, bool deleting, const CqlInput *input);

/* The value of a scalar, or of any column that is assigned, after its filled changes. */
extern const CqlValue *cql_apply_changes(const CqlColumn *column, List *changes,
										 const CqlValue *before);

#endif /* WIDE_CQL_BIND_CHANGE_H */
