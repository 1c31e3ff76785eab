/*
 * key.h
 *	  Datums to and from the bytes of a key.
 *
 * A key is the token, then the partition key's fields, then the clustering
 * key's.  Fields sort by memcmp as their values do, and none is a prefix of
 * another of its column.  Values that compare equal have the same field.
 */
#ifndef WIDE_TYPES_KEY_H
#define WIDE_TYPES_KEY_H

#include "access/attnum.h"
#include "lib/stringinfo.h"

#include "lsm.h"

/* The limit on the values of a key, before they are encoded. */
#define WIDE_MAX_KEY_SIZE 8192

typedef struct WideKeyType WideKeyType;

typedef struct WideKeyColumn
{
	AttrNumber attnum;
	Oid base_type; /* the column's type, seen through domains */
	Oid collation;
	const WideKeyType *type;
	bool descending;
	bool ordered; /* fields sort as the column does: not so for enums and most collations */
} WideKeyColumn;

/*
 * NULL if the type cannot be in a key.  Pass a column's own type rather than its
 * base type: the domains wide.tinyint and wide.varint have tokens of their own.
 */
extern const WideKeyType *wide_key_type(Oid type);
extern bool wide_key_is_enum(const WideKeyType *type);

/*
 * Whether it is that of an array, a composite type or jsonb.  Those sort as in CQL,
 * not SQL, and a value that cannot be stored may have the field of one that can.
 */
extern bool wide_key_is_compound(const WideKeyType *type);

/* Appends a value's field. */
extern void wide_key_append(StringInfo key, const WideKeyColumn *column, Datum value);

/*
 * Appends the bytes that start the field of every text or bytea value that
 * starts with this one, and of no other.
 */
extern void wide_key_append_prefix(StringInfo key, const WideKeyColumn *column, Datum value);

/*
 * Reads the field at *at and moves past it.  The Datum is in the current memory
 * context.  Bytes that are no field are an error, XX001.
 */
extern Datum wide_key_read(const WideKeyColumn *column, const uint8 **at, const uint8 *end);
extern void wide_key_skip(const WideKeyColumn *column, const uint8 **at, const uint8 *end);

/* Whether the value differs from what its field reads back as: 2.50, or -0. */
extern bool wide_key_is_lossy(const WideKeyColumn *column, Datum value);
extern bool wide_key_may_be_lossy(const WideKeyColumn *column);

/* What a value counts toward WIDE_MAX_KEY_SIZE. */
extern Size wide_key_value_size(const WideKeyColumn *column, Datum value);

/* Cassandra's token for a partition key.  Empties scratch, and uses it. */
extern int64 wide_key_token(StringInfo scratch, const WideKeyColumn *columns, int ncolumns,
							const Datum *values);

/* Empties key and puts the token and the fields of a partition key in it. */
extern void wide_key_partition(StringInfo key, const WideKeyColumn *columns, int ncolumns,
							   const Datum *values);

/* Describes the fixed-width fields that a clustering key starts with. */
extern void wide_key_shape(const WideKeyColumn *columns, int ncolumns, LsmShape *shape);

/* A token as a key starts with it, read big-endian, and back. */
static inline uint64
wide_token_to_key(int64 token)
{
	return (uint64) token ^ (UINT64CONST(1) << 63);
}

static inline int64
wide_token_from_key(uint64 prefix)
{
	return (int64) (prefix ^ (UINT64CONST(1) << 63));
}

#endif /* WIDE_TYPES_KEY_H */
