/*
 * field.h
 *	  What each key type supplies to key.c.
 *
 * A type writes its fields ascending, and key.c inverts the bytes of a
 * descending one.  Readers undo that as they go.
 */
#ifndef WIDE_TYPES_FIELD_H
#define WIDE_TYPES_FIELD_H

#include "port/pg_bswap.h"

#include "src/types/key.h"

typedef struct WideFieldReader
{
	const uint8 *at;
	const uint8 *end;
	uint64 invert; /* all ones in a descending field */
} WideFieldReader;

/* The same as a key type's, for those that are made of other types. */
typedef struct WideCompoundMethods
{
	void (*append)(const WideKeyType *type, StringInfo key, Datum value);
	Datum (*read)(const WideKeyType *type, WideFieldReader *reader);
	void (*serialize)(const WideKeyType *type, StringInfo out, Datum value);
	bool (*is_lossy)(const WideKeyType *type, Datum value);
} WideCompoundMethods;

struct WideKeyType
{
	int width; /* of every field, or 0 if they vary */

	void (*append)(StringInfo key, Datum value);
	Datum (*read)(WideFieldReader *reader);

	/* Appends the value as Cassandra serializes it, which is what tokens hash. */
	void (*serialize)(StringInfo out, Datum value);

	void (*skip)(WideFieldReader *reader);				/* if the width varies */
	void (*append_prefix)(StringInfo key, Datum value); /* for strings */
	bool (*is_lossy)(Datum value);						/* if any value is */

	const WideCompoundMethods *compound; /* or NULL; with these, only skip is needed */
};

/* find is asked about every type that is no scalar key, and gives NULL or what lasts for ever. */
extern void wide_register_compound_keys(const WideKeyType *(*find)(Oid type));

extern const WideKeyType wide_bool_key;
extern const WideKeyType wide_tinyint_key;
extern const WideKeyType wide_int2_key;
extern const WideKeyType wide_int4_key;
extern const WideKeyType wide_int8_key;
extern const WideKeyType wide_enum_key;
extern const WideKeyType wide_float4_key;
extern const WideKeyType wide_float8_key;
extern const WideKeyType wide_date_key;
extern const WideKeyType wide_time_key;
extern const WideKeyType wide_timestamp_key;
extern const WideKeyType wide_uuid_key;
extern const WideKeyType wide_timeuuid_key;
extern const WideKeyType wide_text_key;
extern const WideKeyType wide_bytea_key;
extern const WideKeyType wide_inet_key;
extern const WideKeyType wide_decimal_key;
extern const WideKeyType wide_varint_key;

extern void wide_field_corrupt(void) __attribute__((noreturn));

/* Appends the low width bytes of a word, big-endian. */
static inline void
wide_field_put(StringInfo key, uint64 word, int width)
{
	if (unlikely(key->len + (int) sizeof(word) >= key->maxlen))
		enlargeStringInfo(key, sizeof(word));
	word = pg_hton64(word << (64 - 8 * width));
	memcpy(key->data + key->len, &word, sizeof(word));
	key->len += width;
	key->data[key->len] = '\0';
}

/* Reads what wide_field_put() wrote. */
static inline uint64
wide_field_get(WideFieldReader *reader, int width)
{
	uint64 word = 0;

	if (unlikely(reader->end - reader->at < width))
		wide_field_corrupt();
	memcpy(&word, reader->at, width);
	reader->at += width;
	return (pg_ntoh64(word) ^ reader->invert) >> (64 - 8 * width);
}

/* Inverts the bytes from start to the end of the key. */
static inline void
wide_field_invert(StringInfo key, int start)
{
	char *end = key->data + key->len;

	for (char *at = key->data + start; at < end; at++)
		*at = (char) ~*at;
}

#endif /* WIDE_TYPES_FIELD_H */
