/*
 * user_type.h
 *	  What the catalogs hold of CQL's types: composite types, and domains.
 *
 * A user-defined type is a composite type.  A column tells in an option what its
 * SQL type does not.  A field has no options, and a key's bytes must follow from
 * its SQL type alone, so there a domain tells it, in a constraint:
 *
 *	  CONSTRAINT cql_type CHECK (wide._fits_cql(VALUE, 'map<int, frozen<a>>',
 *ARRAY['ks.a'::regtype]))
 */
#ifndef WIDE_CQL_TYPES_USER_TYPE_H
#define WIDE_CQL_TYPES_USER_TYPE_H

#include "nodes/pg_list.h"
#include "utils/array.h"

#include "src/cql/types/type.h"

/* A type may have the name of a table in CQL, but not in SQL.  It then gets this after it. */
#define CQL_TYPE_SUFFIX " type"

/* The comment on a type that CQL made.  A column of another is text to CQL, unless told. */
#define CQL_TYPE_COMMENT "a user-defined type of CQL"

/* The comment on a field, before the name that it has in stored JSON if that is not its own. */
#define CQL_STORED_NAME_COMMENT "in jsonb: "

/* What the user-defined types in the name of a type are. */
typedef struct CqlTypeScope
{
	Oid schema;		 /* where they are looked up, once given is used up */
	List *given;	 /* their OIDs, in the order in which they are named */
	bool missing_ok; /* an unknown one makes the whole type NULL */
	int *nfields;	 /* described so far */
} CqlTypeScope;

/* type.c */

/* The type that a text names, if a column of the SQL type can hold it; or else NULL. */
extern const CqlType *cql_declared_type(CqlTypeScope scope, const char *text, Oid sql_type);

/* The type of a field or of a key, where any composite type is a user-defined one. */
extern const CqlType *cql_inner_type(Oid sql_type, int *nfields);

/* user_type.c */

/* Whether the type was made by CREATE TYPE AS, and is not that of a table's rows. */
extern bool cql_is_composite(Oid sql_type);
extern bool cql_made_composite(Oid sql_type);

/* The composite type that CQL knows by a name, or InvalidOid. */
extern Oid cql_find_user_type(Oid schema, const char *name);

/* Describes a composite type.  nfields may be NULL. */
extern const CqlType *cql_user_type(Oid sql_type, bool frozen, int *nfields);

/* What the arguments of wide._fits_cql say, and what a domain's constraint does; or NULL. */
extern const CqlType *cql_constrained_type(Oid sql_type, const char *text, ArrayType *user_types,
										   int *nfields);
extern const CqlType *cql_domain_type(Oid domain, int *nfields);

/* The position of a field.  A missing one is an error, or -1. */
extern int cql_find_field(const CqlType *type, const char *name, bool missing_ok);

/* Whether the composite type is the type, or is anywhere inside it. */
extern bool cql_type_uses(const CqlType *type, Oid user_type);

#endif /* WIDE_CQL_TYPES_USER_TYPE_H */
