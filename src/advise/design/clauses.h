/*
 * clauses.h
 *	  Adding to a query that will only be printed.
 */
#ifndef WIDE_ADVISE_DESIGN_CLAUSES_H
#define WIDE_ADVISE_DESIGN_CLAUSES_H

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_clause.h"
#include "parser/parse_coerce.h"

static inline Node *
wide_cast_to(Node *expr, Oid type)
{
	return coerce_to_target_type(NULL, expr, exprType(expr), type, -1, COERCION_EXPLICIT,
								 COERCE_EXPLICIT_CAST, -1);
}

/* For GROUP BY or DISTINCT ON. */
static inline SortGroupClause *
wide_clause_for(Query *query, TargetEntry *target)
{
	SortGroupClause *clause = makeNode(SortGroupClause);

	clause->tleSortGroupRef = assignSortGroupRef(target, query->targetList);
	return clause;
}

#endif /* WIDE_ADVISE_DESIGN_CLAUSES_H */
