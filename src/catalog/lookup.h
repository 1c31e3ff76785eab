/*
 * lookup.h
 *	  Questions to PostgreSQL's catalogs that have no function there.
 */
#ifndef WIDE_CATALOG_LOOKUP_H
#define WIDE_CATALOG_LOOKUP_H

#include "catalog/dependency.h"
#include "catalog/pg_depend.h"
#include "nodes/parsenodes.h"

/* Copies of the rows of pg_depend for what an object needs, and for what needs it. */
extern List *wide_dependencies_of(Oid catalog, Oid object);
extern List *wide_dependencies_on(Oid catalog, Oid object);

/* The relations that depend on one in this way or, with upward, that it does on; ascending. */
extern List *wide_bound_relations(Oid relid, DependencyType type, bool upward);

/* The OIDs of the database's foreign tables, of any wrapper, ascending. */
extern List *wide_foreign_tables(void);

/* InvalidOid if the relation is gone. */
extern Oid wide_relation_owner(Oid relid);

/* The name of a relation whose OID a user gave; 42P01 if there is none. */
extern char *wide_require_name(Oid relid);

/* Quoted, and good under any search_path. */
extern char *wide_qualified_name(Oid relid);

/* Refuses, with 42501, a current role that does not own the relation. */
extern void wide_require_owner(Oid relid, ObjectType kind);

/* Whether a function is the one of that name in the schema "wide". */
extern bool wide_is_own_function(Oid function, const char *name);

#endif /* WIDE_CATALOG_LOOKUP_H */
