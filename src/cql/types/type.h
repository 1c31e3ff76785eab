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
	CQL_TUPLE
} CqlKind;

typedef struct CqlType
{
	CqlKind kind;
	bool frozen;
	int nmembers; /* 1 for a list or a set, 2 for a map */
	const struct CqlType **members;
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

/* The type of a value's item.  A map's are its keys and values by turns. */
static inline const CqlType *
cql_item_type(const CqlType *type, int i)
{
	return type->members[i % type->nmembers];
}

extern const CqlType *cql_scalar_type(CqlKind kind);

/* A list or a set of the type. */
extern const CqlType *cql_collection_type(CqlKind kind, const CqlType *element);

/* NULL if no scalar type has the name. */
extern const CqlType *cql_scalar_type_named(const char *name);

/* Refuses what is not a valid type. */
extern const CqlType *cql_resolve_type(const CqlTypeName *name);

extern const char *cql_format_type(const CqlType *type);

/* Whether values of the two are alike; being frozen makes no difference. */
extern bool cql_same_type(const CqlType *a, const CqlType *b);

/* Whether values have an order that means something, as durations do not. */
extern bool cql_is_ordered(const CqlType *type);

/*
 * How SQL declares a column of the type.  Where that does not tell the type
 * again, *option is the column's "cql_type"; otherwise it is NULL.
 */
extern const char *cql_column_declaration(const CqlType *type, const char **option);

/*
 * The type of a column.  Whatever CQL has no type for is text.  The option, or
 * NULL, is believed only as far as it fits.
 */
extern const CqlType *cql_column_type(Oid type, const char *option);

#endif /* WIDE_CQL_TYPES_TYPE_H */
