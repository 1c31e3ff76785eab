/*
 * design.h
 *	  A query-first design: the wide table that would serve one query.
 *
 * The copy holds the rows of the query's join, before any grouping, for every
 * value of its parameters.  The rewritten query does the rest, in one partition.
 */
#ifndef WIDE_ADVISE_DESIGN_H
#define WIDE_ADVISE_DESIGN_H

#include "src/query/join.h"

/* Expressions are over the tables of the query. */
typedef struct WideDesignColumn
{
	Expr *expr;
	Expr *origin; /* what expr stands for, before a cast or a default made it fit a key */
	char *name;
	bool descending;
} WideDesignColumn;

typedef struct WideDesign
{
	Query *asked;	  /* as given, but that no expression reads a join's own columns */
	Query *source;	  /* the copy's query; it has the conditions that the copy applies */
	WideJoin *join;	  /* of the query as given */
	List *conditions; /* the others, which the rewritten query applies */
	List *columns;
	List *partition; /* some of the columns */
	List *clustering;
	List *notes; /* strings, each starting with its kind */
} WideDesign;

/* A query that no wide table would serve is 0A000. */
extern WideDesign *wide_design(Query *query);

extern void wide_design_refuse(const char *detail, const char *hint);
extern void wide_design_note(WideDesign *design, const char *format, ...) pg_attribute_printf(2, 3);

/* The column that holds an expression, or NULL; and the same, adding one if need be. */
extern WideDesignColumn *wide_design_find(const WideDesign *design, Expr *expr);
extern WideDesignColumn *wide_design_column(WideDesign *design, Expr *expr);

/* The copy's query, with the columns that the design has so far. */
extern Query *wide_design_source(const WideDesign *design);

/* Columns as a key option lists them; with their directions or without. */
extern char *wide_design_key_text(List *columns, bool directions);

#endif /* WIDE_ADVISE_DESIGN_H */
