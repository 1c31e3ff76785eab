/*
 * create.h
 *	  Checking a new wide table and giving it a store.
 */
#ifndef WIDE_DDL_CREATE_H
#define WIDE_DDL_CREATE_H

#include "utils/rel.h"

/*
 * If a relation that was just created or altered is a wide table with no store,
 * or a store with no table, gives it the other.  In a restore that may not have
 * come yet, or not have its owner: then this does nothing, and its turn will come.
 */
extern void wide_find_partner(Oid relid);

/* Gives a table an empty store like its former one, which the caller then drops. */
extern void wide_replace_store(Relation rel, Relation former);

/* Whether a new table of that name would clash with a relation or a type. */
extern bool wide_name_is_taken(const char *name, Oid schema);

/* A name for the store of a table, which is free in two schemas. */
extern char *wide_choose_store_name(const char *table_name, Oid schema, Oid other_schema);

#endif /* WIDE_DDL_CREATE_H */
