/*
 * binary.h
 *	  Values as Cassandra serializes them, for the native protocol and for tokens.
 */
#ifndef WIDE_CQL_TYPES_BINARY_H
#define WIDE_CQL_TYPES_BINARY_H

#include "src/cql/types/value.h"

/*
 * Any bytes are safe to give: what is malformed is 22P03, and names the receiver.
 * The value may point into them.  No bytes at all are a null, unless the type is
 * text, a blob or a collection.
 */
extern const CqlValue *cql_decode(const CqlType *type, const char *bytes, int length,
								  const char *receiver);

/* Appends the bytes of a value that is not null. */
extern void cql_encode(StringInfo out, const CqlType *type, const CqlValue *value);

/* The same after their length in four bytes, which is -1 for a null. */
extern void cql_encode_with_length(StringInfo out, const CqlType *type, const CqlValue *value);

#endif /* WIDE_CQL_TYPES_BINARY_H */
