/*
 * expr.h
 *	  Terms with their types settled, ready to be evaluated.
 */
#ifndef WIDE_CQL_BIND_EXPR_H
#define WIDE_CQL_BIND_EXPR_H

#include "src/cql/bind/script.h"
#include "src/cql/bind/table.h"
#include "src/cql/types/value.h"

typedef enum CqlFieldKind
{
	CQL_FIELD_VALUE,
	CQL_FIELD_TTL,
	CQL_FIELD_WRITETIME
} CqlFieldKind;

/* Something to be read from the table.  A row is an array with a value for each. */
typedef struct CqlField
{
	const CqlColumn *column;
	CqlFieldKind kind;
	const CqlType *type;
} CqlField;

typedef const CqlValue **CqlRow;

/* Where a term stands. */
typedef struct CqlScope
{
	CqlScript *script;
	const CqlTable *table;
	bool selecting;	  /* it may name columns and aggregates */
	List *fields;	  /* that the terms so far need */
	List *aggregates; /* of CqlExpr */
} CqlScope;

typedef struct CqlExpr CqlExpr;
typedef const CqlValue *(*CqlEvaluator)(const CqlExpr *expr, const CqlValue **arguments,
										CqlRow row);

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

extern const CqlValue *cql_evaluate(const CqlExpr *expr, CqlRow row);

/* Both at once, for a term that names no column. */
extern const CqlValue *cql_term_value(const CqlScope *scope, const CqlTerm *term,
									  const CqlType *type, const char *receiver);

/* Whether a term takes its type from where it stands, as a literal does. */
extern bool cql_is_untyped(const CqlTerm *term);

/* What params holds for a marker. */
extern const JsonbValue *cql_marker_json(const CqlScript *script, const CqlTerm *marker);

/* The term within any parentheses. */
extern const CqlTerm *cql_unwrap(const CqlTerm *term);

/* The place in a row of a field, which is added to the scope if it is new. */
extern int cql_field(CqlScope *scope, const CqlColumn *column, CqlFieldKind kind);
extern const CqlExpr *cql_field_expr(CqlScope *scope, const CqlColumn *column, CqlFieldKind kind);

/* A strict node with up to two arguments, which may be NULL. */
extern CqlExpr *cql_expr(const CqlType *type, CqlEvaluator evaluate, const CqlExpr *first,
						 const CqlExpr *second);

/* function.c */
extern const CqlExpr *cql_bind_call(CqlScope *scope, const CqlTerm *term, const CqlType *wanted,
									const char *receiver);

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

/* Casts an expression as an assignment would, or refuses it. */
extern const CqlExpr *cql_coerce(const CqlExpr *expr, const CqlType *type, const CqlTerm *term,
								 const char *receiver);

/* aggregate.c */

/* NULL if the call is not of an aggregate. */
extern const CqlExpr *cql_bind_aggregate(CqlScope *scope, const CqlTerm *term);
extern void cql_aggregate_reset(const CqlExpr *aggregate);
extern void cql_aggregate_add(const CqlExpr *aggregate, CqlRow row);

/* format.c */

/* A term as Cassandra names its column in a result. */
extern const char *cql_format_term(const CqlTerm *term);

/* A name and a scalar as a script would write them. */
extern const char *cql_quote_name(const char *name);
extern const char *cql_format_literal(const CqlType *type, const CqlValue *value);

/* Adds a key of a row's JSON, and its colon. */
extern void cql_print_key(StringInfo out, const char *name);

#endif /* WIDE_CQL_BIND_EXPR_H */
