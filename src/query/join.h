/*
 * join.h
 *	  The tables of a query, and the equalities that join them.
 *
 * Tables fall into groups.  Group 0 has those that are in every row of the
 * result.  The right side of each left join is a group of its own, inside the
 * group that the join is in: its tables are all present in a row, or all NULL.
 * So is a subquery, inside the group whose condition has it.  Its tables are
 * hidden: they bear on the rows of the result, but are in none.
 */
#ifndef WIDE_QUERY_JOIN_H
#define WIDE_QUERY_JOIN_H

#include "nodes/parsenodes.h"

/* An equality between an expression over one table and one over another. */
typedef struct WideEquality
{
	OpExpr *op;
	int tables[2]; /* of its left and right argument */
	int group;	   /* it holds in the rows where this group is present */
} WideEquality;

typedef struct WideJoinTable
{
	Index rti;
	Oid relid;
	int group;

	/* Set by wide_join_root(). */
	int parent; /* -1 for the root */
	List *edge; /* the WideEqualities that join it to its parent */

	bool hidden;
} WideJoinTable;

typedef struct WideJoin
{
	Query *query;
	const char *irregular; /* why FROM is no such join, as a sentence; or NULL */
	int ntables;
	WideJoinTable *tables;
	List *equalities;
	List *conditions; /* those of ON and WHERE, equalities too */
	List *enclosing;  /* by group: the group that it is in, or -1 */

	/* The query's range table, followed by those of its subqueries. */
	Query *scope;

	/* Only from wide_whole_join(). */
	List *expressions; /* all that the query evaluates, with a blank for each subquery */
	List *subqueries;  /* SubLinks, at any depth */
} WideJoin;

/* An expression in which the columns of a join, as USING makes, are those of its tables. */
extern Node *wide_flatten_aliases(Query *query, Node *expr);

extern WideJoin *wide_join(Query *query);

/* The same with the tables of subqueries, and a function in FROM is not irregular. */
extern WideJoin *wide_whole_join(Query *query);

/*
 * Arranges the tables as a tree under a root in group 0, the same way each
 * time.  Returns a table that no equality reaches, or -1.
 */
extern int wide_join_root(WideJoin *join, int root);

/* The root under which most tables have one row for each row of their parent. */
extern int wide_join_choose_root(WideJoin *join);

/* Whether a group is the other, or inside it. */
extern bool wide_group_within(const WideJoin *join, int group, int outer);

/* The argument of an equality that reads the given table. */
extern Expr *wide_equality_side(const WideEquality *equality, int table);

/* A table's unique keys, the primary key first: Lists of expressions over it. */
extern List *wide_unique_keys(const WideJoin *join, int table);

#endif /* WIDE_QUERY_JOIN_H */
