/*
 * vector_test.h
 *	  Recognizing the filters and values that can be computed from vectors.
 *
 * The planner asks in order to estimate, and the executor in order to compute.
 */
#ifndef WIDE_FDW_PLAN_VECTOR_TEST_H
#define WIDE_FDW_PLAN_VECTOR_TEST_H

#include "nodes/primnodes.h"

#include "src/row/slab.h"

typedef enum WideTestKind
{
	WIDE_TEST_ALL,
	WIDE_TEST_ANY,
	WIDE_TEST_NULL,
	WIDE_TEST_COMPARE, /* a number */
	WIDE_TEST_MATCH	   /* the bytes of a string */
} WideTestKind;

/* None can raise an error, or tell anything of a row but by its result. */
typedef struct WideTest
{
	WideTestKind kind;
	List *children;

	WideOperand operand;
	bool negated; /* but for WIDE_TEST_NULL, a null passes neither way */
	int strategy; /* of a comparison, as in a btree */
	Expr *value;  /* the same for every row */
} WideTest;

/* Whether an expression is the same for every row of a scan. */
extern bool wide_is_scan_constant(Expr *expr);

/* The attnum of the user's column that an expression is, or InvalidAttrNumber. */
extern AttrNumber wide_plain_column(Expr *expr);

/* False if slabs cannot give an expression's values as numbers. */
extern bool wide_vector_operand(const WideTable *table, Expr *expr, WideOperand *operand);

/* A test that passes just the rows which a clause does, or NULL. */
extern WideTest *wide_vector_test(const WideTable *table, Expr *clause);

#endif /* WIDE_FDW_PLAN_VECTOR_TEST_H */
