/*
 * design.h
 *	  A query-first design: the wide table that would serve one query.
 *
 * The copy holds the rows of the query's join, or groups of them, for every
 * value of its parameters.  The rewritten query does the rest, in one partition.
 */
#ifndef WIDE_ADVISE_DESIGN_DESIGN_H
#define WIDE_ADVISE_DESIGN_DESIGN_H

#include "src/query/join.h"

/* Expressions are over the tables of the query. */
typedef struct WideDesignColumn
{
	Expr *expr;
	Expr *origin; /* what expr stands for, before a cast or a default made it fit a key */
	char *name;
	bool descending;
	bool drops_nulls; /* it is in the key, and rows in which it is NULL are left out */
	bool read;		  /* by the rewritten query */
} WideDesignColumn;

/* How much of the query's work the copy is to do. */
typedef struct WideAmbition
{
	bool groups;
	bool subqueries;
} WideAmbition;

typedef enum WideGrain
{
	WIDE_UNGROUPED,
	WIDE_GROUPED_FINER, /* the rewritten query adds up the copy's groups */
	WIDE_GROUPED_ALIKE	/* each row of the copy is one of the query's */
} WideGrain;

typedef struct WideDesign
{
	WideAmbition ambition;
	Query *asked;		 /* as given, but with its searches made joins */
	Query *source;		 /* the copy's query; it has the conditions that the copy applies */
	WideJoin *join;		 /* of the asked query, without its subqueries */
	List *functions;	 /* the range table indexes of those in its FROM */
	List *conditions;	 /* the others, which the rewritten query applies */
	List *fixed;		 /* the expressions that they equate with a single value */
	List *order;		 /* the SortGroupClauses as given */
	List *identity;		 /* if a search can repeat a row of the query, what tells those apart */
	bool keeps_subquery; /* the rewritten query has one */

	WideGrain grain;
	List *groups; /* expressions */

	List *columns;
	List *partition; /* some of the columns */
	List *clustering;
	int nordered;  /* of those, the first so many serve the query, and the rest break ties */
	List *ranking; /* columns that order a view of the copy, which the query reads; or NIL */

	List *notes; /* strings, each starting with its kind */
} WideDesign;

/* A query that no wide table would serve is 0A000.  The caller is connected to SPI. */
extern WideDesign *wide_design(const Query *given, WideAmbition ambition);

extern void wide_design_refuse(const char *detail, const char *hint);
extern void wide_design_note(WideDesign *design, const char *format, ...) pg_attribute_printf(2, 3);

/* Whether the query has no equality, so that the partition key is a constant. */
extern bool wide_design_is_one_partition(const WideDesign *design);

/* The copy's query, with the columns that the design has so far; and its join alone. */
extern Query *wide_design_source(const WideDesign *design);
extern Query *wide_design_join(const WideDesign *design);

#endif /* WIDE_ADVISE_DESIGN_DESIGN_H */
