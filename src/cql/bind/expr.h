/*
 * expr.h
 *	  Terms with their types settled, ready to be evaluated.
 */
#ifndef WIDE_CQL_BIND_EXPR_H
#define WIDE_CQL_BIND_EXPR_H

#include "src/cql/bind/table.h"
#include "src/cql/types/value.h"

typedef enum CqlFieldKind
{
	CQL_FIELD_VALUE,
	CQL_FIELD_TTL,
	CQL_FIELD_WRITETIME
} CqlFieldKind;

/* Something to be read from the table.  The times of a column that has elements are a list. */
typedef struct CqlField
{
	const CqlColumn *column;
	CqlFieldKind kind;
	const CqlType *type;
	int place; /* in a row */
} CqlField;

/* Each column's value is at its position, and the other fields follow. */
typedef const CqlValue **CqlRow;

/* What a bind marker stands for.  One that nothing reads has no type. */
typedef struct CqlMarker
{
	const char *name; /* its own, or else what Cassandra calls it */
	const CqlType *type;
	const CqlTable *table;
	const char *receiver; /* for messages, such as: column "a" */
	bool is_row;		  /* it is the text of INSERT JSON */
} CqlMarker;

/* Where a term stands. */
typedef struct CqlScope
{
	const CqlTable *table;
	CqlMarker *markers;		 /* of the statement; binding fills them in */
	const char *marker_name; /* for those that have none */
	bool selecting;			 /* it may name columns and aggregates */
	List *fields;			 /* that the terms so far need */
	List *aggregates;		 /* of CqlExpr */
} CqlScope;

typedef struct CqlAggregate CqlAggregate;

/* All that differs from one evaluation to the next. */
typedef struct CqlInput
{
	const CqlValue *const *values; /* of the markers */
	CqlRow row;
	CqlAggregate *aggregates;
} CqlInput;

typedef struct CqlExpr CqlExpr;
typedef const CqlValue *(*CqlEvaluator)(const CqlExpr *expr, const CqlValue **arguments,
										const CqlInput *input);

struct CqlExpr
{
	const CqlType *type;
	CqlEvaluator evaluate;
	bool strict; /* a null argument gives null */
	int narguments;
	const CqlExpr **arguments;
	int code; /* these two mean what the evaluator says */
	void *detail;
};

/* expr.c */

/* Gives a term the wanted type, or with NULL its own.  An error names the receiver. */
extern const CqlExpr *cql_bind(CqlScope *scope, const CqlTerm *term, const CqlType *wanted,
							   const char *receiver);

/* The same for an argument.  Drivers would route by its markers, were they named for a column. */
extern const CqlExpr *cql_bind_argument(CqlScope *scope, const CqlTerm *term, int i,
										const CqlType *wanted, const char *function,
										const char *receiver);

/* The same for a term that may name no column.  name is for its markers. */
extern const CqlExpr *cql_bind_value(const CqlScope *scope, const CqlTerm *term,
									 const CqlType *type, const char *receiver, const char *name);

extern const CqlExpr *cql_constant(const CqlType *type, const CqlValue *value);

/* A marker that is unset is an error, so ask first where that has a meaning. */
extern const CqlValue *cql_evaluate(const CqlExpr *expr, const CqlInput *input);
extern bool cql_is_unset(const CqlExpr *expr, const CqlInput *input);

/* The number of the marker that an expression is, or -1. */
extern int cql_marker_of(const CqlExpr *expr);

/* Whether a term takes its type from where it stands, as a literal does. */
extern bool cql_is_untyped(const CqlTerm *term);

/* The term within any parentheses. */
extern const CqlTerm *cql_unwrap(const CqlTerm *term);

/* The place in a row of a field, which is added to the scope if it is new. */
extern int cql_field(CqlScope *scope, const CqlColumn *column, CqlFieldKind kind);
extern const CqlExpr *cql_field_expr(CqlScope *scope, const CqlColumn *column, CqlFieldKind kind);

/* All null, with room for the scope's fields. */
extern CqlRow cql_new_row(const CqlScope *scope);

/* A strict node with up to two arguments, which may be NULL. */
extern CqlExpr *cql_expr(const CqlType *type, CqlEvaluator evaluate, const CqlExpr *first,
						 const CqlExpr *second);

/* user_type.c */

/* A literal such as {a: 1}, and a field of a term. */
extern const CqlExpr *cql_bind_fields(CqlScope *scope, const CqlTerm *term, const CqlType *type,
									  const char *receiver);
extern const CqlExpr *cql_bind_field(CqlScope *scope, const CqlTerm *term, const char *receiver);

/* The position of a field that is written or tested, as a constant, and its type. */
extern const CqlExpr *cql_field_subscript(const CqlType *type, const char *name,
										  const CqlType **field_type);

/* function.c */

/* Starts the context of an error in a function's own work, as opposed to one in its call. */
#define CQL_IN_FUNCTION "CQL function "
extern ErrorContextCallback cql_function_context(const char *name);

extern const CqlExpr *cql_bind_call(CqlScope *scope, const CqlTerm *term, const CqlType *wanted,
									const char *receiver);

/* selector.c: m[k] and m[a..b]; and a call of ttl(), writetime() or maxwritetime(). */
extern const CqlExpr *cql_bind_elements(CqlScope *scope, const CqlTerm *term, const char *receiver);
extern const CqlExpr *cql_bind_times(CqlScope *scope, const CqlTerm *call, CqlFieldKind kind);

/* arithmetic.c */
extern const CqlExpr *cql_bind_operator(CqlScope *scope, const CqlTerm *term, const CqlType *wanted,
										const char *receiver);
extern const CqlValue *cql_calculate(const CqlType *type, char op, const CqlValue *a,
									 const CqlValue *b);
extern const CqlValue *cql_concatenate(const CqlValue *a, const CqlValue *b);

/* cast.c */

/* NULL if there is no such cast. */
extern const CqlExpr *cql_cast(const CqlExpr *expr, const CqlType *type);
extern const CqlValue *cql_convert_number(const CqlType *from, const CqlType *to,
										  const CqlValue *value);

/* Among timeuuid, timestamp, date and a bigint of milliseconds; to any but the first. */
extern const CqlExpr *cql_cast_instant(const CqlExpr *expr, CqlKind kind);

/* The bytes that Cassandra has for a value of any type. */
extern const CqlExpr *cql_to_blob(const CqlExpr *expr);

/* Casts an expression as an assignment would, or refuses it. */
extern const CqlExpr *cql_coerce(const CqlExpr *expr, const CqlType *type, const CqlTerm *term,
								 const char *receiver);

/* aggregate.c */

/* NULL if the call is not of an aggregate. */
extern const CqlExpr *cql_bind_aggregate(CqlScope *scope, const CqlTerm *term);

/* The states of a scope's aggregates over no rows, in the current memory context. */
extern CqlAggregate *cql_begin_aggregates(const CqlScope *scope);
extern void cql_add_to_aggregates(const CqlScope *scope, const CqlInput *input);

/* format.c */

/* A term as Cassandra names its column in a result. */
extern const char *cql_format_term(const CqlTerm *term);

/* A value as a script would write it. */
extern const char *cql_format_literal(const CqlType *type, const CqlValue *value);

#endif /* WIDE_CQL_BIND_EXPR_H */
