/*
 * type.h
 *	  CQL's types, and the PostgreSQL types that hold them.
 */
#ifndef WIDE_CQL_TYPES_TYPE_H
#define WIDE_CQL_TYPES_TYPE_H

#include "src/cql/parse/ast.h"

/* The numbers are in the order in which arithmetic widens them. */
typedef enum CqlKind
{
	CQL_ASCII,
	CQL_TEXT,
	CQL_BLOB,
	CQL_INET,
	CQL_UUID,
	CQL_TIMEUUID,
	CQL_BOOLEAN,
	CQL_TINYINT,
	CQL_SMALLINT,
	CQL_INT,
	CQL_BIGINT,
	CQL_COUNTER,
	CQL_VARINT,
	CQL_FLOAT,
	CQL_DOUBLE,
	CQL_DECIMAL,
	CQL_TIMESTAMP,
	CQL_DATE,
	CQL_TIME,
	CQL_DURATION,
	CQL_LIST,
	CQL_SET,
	CQL_MAP,
	CQL_TUPLE,
	CQL_UDT /* a user-defined type */
} CqlKind;

typedef struct CqlTypeField
{
	const char *name;
	const char *stored_name;		/* in jsonb */
	const struct CqlType *declared; /* its member is the same, but frozen */
	int attnum;						/* in the composite type */
	Oid sql_type;					/* seen through domains */
	Oid domain;						/* that values must be checked against, or InvalidOid */
} CqlTypeField;

typedef struct CqlType
{
	CqlKind kind;
	bool frozen;
	int nmembers; /* 1 for a list or a set, 2 for a map */
	const struct CqlType **members;
	bool takes_nulls; /* it is the list of an IN, and no column's */

	/* Of a user-defined type.  It has a member for each field, and so has each of its values. */
	Oid oid;
	const char *keyspace;
	const char *name;
	const CqlTypeField *fields;
} CqlType;

static inline bool
cql_is_text(const CqlType *type)
{
	return type->kind <= CQL_TEXT;
}

static inline bool
cql_is_number(const CqlType *type)
{
	return type->kind >= CQL_TINYINT && type->kind <= CQL_DECIMAL;
}

static inline bool
cql_is_whole(const CqlType *type)
{
	return type->kind >= CQL_TINYINT && type->kind <= CQL_VARINT;
}

static inline bool
cql_is_real(const CqlType *type)
{
	return type->kind == CQL_FLOAT || type->kind == CQL_DOUBLE;
}

/* Its values are PostgreSQL's numerics. */
static inline bool
cql_is_numeric(const CqlType *type)
{
	return type->kind == CQL_VARINT || type->kind == CQL_DECIMAL;
}

static inline bool
cql_is_scalar(const CqlType *type)
{
	return type->kind < CQL_LIST;
}

static inline bool
cql_is_collection(const CqlType *type)
{
	return type->kind >= CQL_LIST && type->kind <= CQL_MAP;
}

/* A collection whose elements can be written singly, and which is null when empty. */
static inline bool
cql_is_unfrozen(const CqlType *type)
{
	return cql_is_collection(type) && !type->frozen;
}

/* A user-defined type whose fields can be written singly, and which is null when they all are. */
static inline bool
cql_is_unfrozen_udt(const CqlType *type)
{
	return type->kind == CQL_UDT && !type->frozen;
}

/* Either of those: each element or field has its own write time and TTL. */
static inline bool
cql_has_elements(const CqlType *type)
{
	return cql_is_unfrozen(type) || cql_is_unfrozen_udt(type);
}

/* The type of a value's item.  A map's are its keys and values by turns. */
static inline const CqlType *
cql_item_type(const CqlType *type, int i)
{
	return type->members[i % type->nmembers];
}

extern const CqlType *cql_scalar_type(CqlKind kind);

/* The caller fills in the members. */
extern CqlType *cql_compound_type(CqlKind kind, int nmembers, bool frozen);

/* A list or a set of the type. */
extern const CqlType *cql_collection_type(CqlKind kind, const CqlType *element);

/* NULL if no scalar type has the name. */
extern const CqlType *cql_scalar_type_named(const char *name);

/* Refuses what is not a valid type.  Those that users define must be in the schema. */
extern const CqlType *cql_resolve_type(const CqlTypeName *name, Oid schema);

extern const CqlType *cql_frozen(const CqlType *type);

extern const char *cql_format_type(const CqlType *type);

/* Whether values of the two are alike; being frozen makes no difference. */
extern bool cql_same_type(const CqlType *a, const CqlType *b);

/* Whether values have an order that means something, as durations do not. */
extern bool cql_is_ordered(const CqlType *type);

/* How SQL declares a column of the type, the clause that may end that, and whether it is jsonb. */
extern const char *cql_sql_declaration(const CqlType *type);
extern const char *cql_sql_collation(const CqlType *type);
extern bool cql_is_json(const CqlType *type);

/* Whether that declaration tells the type again, of a column and of a field. */
extern bool cql_is_evident_column(const CqlType *type);
extern bool cql_is_evident_field(const CqlType *type);

/*
 * The type of a column of a table in a schema.  Whatever CQL has no type for is
 * text.  Its option "cql_type", or NULL, is believed only as far as it fits.
 */
extern const CqlType *cql_column_type_in(Oid schema, Oid type, const char *option);

/* The same where the option can name no user-defined type. */
extern const CqlType *cql_column_type(Oid type, const char *option);

#endif /* WIDE_CQL_TYPES_TYPE_H */
