/*
 * definition.h
 *	  Reading a view's definition from its source, and judging it.
 */
#ifndef WIDE_VIEW_KEYED_DEFINITION_H
#define WIDE_VIEW_KEYED_DEFINITION_H

#include "nodes/parsenodes.h"

#include "src/view/keyed/view.h"

/* The query of an ordinary view, or NULL if it is gone.  Takes no lock. */
extern Query *wide_source_query(Oid source_relid);

/* The table that a source's query reads, if its FROM is just one wide table. */
extern Oid wide_query_base(const Query *query);

/* Makes that table varno 1 in the query's columns and its filter. */
extern void wide_renumber_base(Query *query);

/*
 * The table to which a view belongs, or InvalidOid: for one that is
 * denormalized, has no source yet, or has another owner than the table.
 */
extern Oid wide_view_base(Oid relid);

/* The same for an immediate denormalized view that reads one wide table: a summary of it. */
extern Oid wide_summary_base(Oid relid);

/* Whether a source is a relation, or names it, even through views.  Takes no lock. */
extern bool wide_source_names(Oid source, Oid relid);

/* Whether an expression is a call of wide.token(). */
extern bool wide_is_token_call(const Expr *expr);

/* Builds the description in the current memory context.  A misfit is 42P17. */
extern WideView *wide_view_define(Relation rel, Relation base);

/* Refuses a view that its base's writes could not keep right. */
extern void wide_view_check(Relation rel, Relation base);

#endif /* WIDE_VIEW_KEYED_DEFINITION_H */
