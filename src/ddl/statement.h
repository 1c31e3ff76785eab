/*
 * statement.h
 *	  Finding the wide tables and stores that a utility statement reaches.
 *
 * A statement that reaches none costs a few catalog lookups, and takes no lock
 * that it would not have taken anyway.
 */
#ifndef WIDE_DDL_STATEMENT_H
#define WIDE_DDL_STATEMENT_H

#include "nodes/pg_list.h"

/* What must be known from before the statement, to make sense of what it did. */
typedef struct WideDdl
{
	Node *node;
	Oid relid;	   /* what it names, if that concerns us */
	List *befores; /* a WideBefore for each table whose rows it may concern */
} WideDdl;

/* Given only the node.  Allocates in the current memory context. */
extern void wide_ddl_begin(WideDdl *statement);
extern void wide_ddl_end(const WideDdl *statement);

/* The part of that which pg_upgrade needs: linking what was created or given an owner. */
extern void wide_link_what_is_named(const Node *node);

#endif /* WIDE_DDL_STATEMENT_H */
