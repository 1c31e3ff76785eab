/*
 * domain.c
 *	  What a domain makes of the null that an expired value turns into.
 */
#include "postgres.h"

#include "access/transam.h"
#include "miscadmin.h"
#include "nodes/execnodes.h"
#include "optimizer/clauses.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "src/compat.h"
#include "src/types/domain.h"

static bool
is_value(const Expr *expression)
{
	while (IsA(expression, RelabelType))
		expression = ((const RelabelType *) expression)->arg;
	return IsA(expression, CoerceToDomainValue);
}

/* Whether a check is sure not to be false when its value is null. */
static bool
passes_null(Expr *check)
{
	check_stack_depth();
	if (IsA(check, NullTest))
		return ((NullTest *) check)->nulltesttype == IS_NULL && is_value(((NullTest *) check)->arg);
	if (IsA(check, ScalarArrayOpExpr))
		return is_value(linitial(((ScalarArrayOpExpr *) check)->args));
	if (!IsA(check, BoolExpr) || ((BoolExpr *) check)->boolop == NOT_EXPR)
		return !contain_nonstrict_functions((Node *) check);

	bool any_will_do = ((BoolExpr *) check)->boolop == OR_EXPR;

	foreach_ptr(Expr, argument, ((BoolExpr *) check)->args)
		if (passes_null(argument) == any_will_do)
			return any_will_do;
	return !any_will_do;
}

bool
wide_domain_may_refuse_null(Oid type)
{
	if (type < FirstGenbkiObjectId || !DomainHasConstraints(type))
		return false;

	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "wide domain", ALLOCSET_SMALL_SIZES);
	DomainConstraintRef *domain = MemoryContextAlloc(scratch, sizeof(DomainConstraintRef));
	bool refuses = false;

	InitDomainConstraintRef(type, domain, scratch, false);
	foreach_ptr(DomainConstraintState, constraint, domain->constraints)
		refuses |= constraint->constrainttype == DOM_CONSTRAINT_NOTNULL ||
				   !passes_null(constraint->check_expr);
	MemoryContextDelete(scratch);
	return refuses;
}
