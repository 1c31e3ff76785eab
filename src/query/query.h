/*
 * query.h
 *	  Parsing, printing and running the queries that a design is made from.
 */
#ifndef WIDE_QUERY_QUERY_H
#define WIDE_QUERY_QUERY_H

#include "executor/spi.h"
#include "nodes/parsenodes.h"

/*
 * Analyzes the text of one SELECT that writes nothing, inferring the types of
 * its parameters.  Any other text is an error.
 */
extern Query *wide_analyze_select(const char *text);

/* SQL that means the same under the present search_path, whatever DateStyle says. */
extern char *wide_deparse_query(Query *query, bool pretty);

/* The same for an expression over one table, which the text calls alias. */
extern char *wide_deparse_expression(Expr *expr, Oid relid, const char *alias);

/* Whether the expression, once simplified, calls only immutable functions. */
extern bool wide_is_immutable(Node *expr);

/* If it takes a date or the like from a column's timestamptz, a sentence that says so; or NULL. */
extern const char *wide_zone_dependence(Node *expr);

#define WIDE_ZONE_HINT "Name a zone, as in (column AT TIME ZONE 'UTC')::date."

/* Whether a tree, subqueries included, has a parameter such as $1. */
extern bool wide_has_parameter(Node *node);

/* The expression under any casts that change no bits, as varchar's to text. */
extern Expr *wide_unlabelled(Expr *expr);

/* Like equal(), but blind to relabelling, and to which joins can make a column NULL. */
extern bool wide_same_expression(Expr *a, Expr *b);

/* The parts of a condition that must all hold, however its ANDs are nested. */
extern List *wide_conjuncts(Node *condition);

/* Whether it is a table's column with a valid NOT NULL.  An outer join may yet make it NULL. */
extern bool wide_is_declared_not_null(const Query *query, Expr *expr);

/* Whether the query's WHERE says that it IS NOT NULL. */
extern bool wide_demands_value(const Query *query, Expr *expr);

/* The range table indexes of the columns that an expression reads. */
extern Bitmapset *wide_tables_read(Node *expr);

/* Whether it has GROUP BY, HAVING or an aggregate. */
extern bool wide_is_grouped(const Query *query);

/* The relation that is all of a query's FROM, or InvalidOid. */
extern Oid wide_only_relation(const Query *query);

/* Appends to the select list.  With no name, it is not part of the output. */
extern TargetEntry *wide_add_target(Query *query, Expr *expr, char *name);

/* The same, named after its position. */
extern void wide_add_column(Query *query, Expr *expr);

/* Of the value itself, even if that is a row of NULLs. */
extern Expr *wide_null_test(Expr *expr, NullTestType type);

/* CASE WHEN condition THEN value END */
extern Expr *wide_only_if(Expr *condition, Expr *value);

/* Like SPI_prepare(), but this and wide_run_plan() keep the current memory context. */
extern SPIPlanPtr wide_prepare(const char *sql, int nargs, Oid *types);

/* The slot is deformed, and the current memory context is reset after each row. */
typedef void (*WideRowCallback)(void *arg, TupleTableSlot *slot);

/* Hands each row to the callback, if there is one.  The caller destroys it. */
extern DestReceiver *wide_row_receiver(WideRowCallback callback, void *arg);

/*
 * Runs a plan under exactly that snapshot, hands each row to the callback, if
 * there is one, and returns how many there were.  The caller is connected to SPI.
 */
extern uint64 wide_run_plan(SPIPlanPtr plan, ParamListInfo params, Snapshot snapshot,
							WideRowCallback callback, void *arg);

#endif /* WIDE_QUERY_QUERY_H */
