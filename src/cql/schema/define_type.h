/*
 * define_type.h
 *	  Defining, listing and describing user-defined types.
 */
#ifndef WIDE_CQL_SCHEMA_DEFINE_TYPE_H
#define WIDE_CQL_SCHEMA_DEFINE_TYPE_H

#include "src/cql/types/user_type.h"

/* define_type.c */

/* CREATE, ALTER or DROP TYPE. */
extern void cql_define_type(const CqlStatement *statement);

/* The CqlTypes of a schema's composite types: by name, but each after those that it uses. */
extern List *cql_list_types(Oid schema);

/* Not frozen.  A missing one is an error, or NULL. */
extern const CqlType *cql_find_type(CqlName name, bool missing_ok);

/* The statement that makes the type again. */
extern const char *cql_type_definition(const CqlType *type);

/* Frees a name for a table, a view or an index, if a type or a store has it. */
extern void cql_vacate_name(Oid schema, const char *name);

/* Drops the types that CQL made in a schema, and their domains. */
extern void cql_drop_types(Oid schema);

/* define_domain.c */

/* Makes a domain that tells the type, for a column or a field of owner, and returns its name. */
extern const char *cql_create_domain(Oid schema, const char *owner, const char *column,
									 const CqlType *type);

/* Drops those of the caller's in a schema that nothing uses any more. */
extern void cql_drop_unused_domains(Oid schema);

#endif /* WIDE_CQL_SCHEMA_DEFINE_TYPE_H */
