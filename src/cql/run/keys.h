/*
 * keys.h
 *	  The keys that a WHERE names, and where their rows lie in the store.
 */
#ifndef WIDE_CQL_RUN_KEYS_H
#define WIDE_CQL_RUN_KEYS_H

#include "src/cql/bind/where.h"
#include "src/range/ranges.h"

/* The combinations of a filled WHERE's = and IN, numbered in Cassandra's order. */
typedef struct CqlKeys
{
	const CqlWhere *where;
	int64 count; /* one if it is not keyed */
	int64 per_partition;
	const CqlValue **values; /* of the chosen one, for the first nbound columns */
} CqlKeys;

/* Sorts the values of each IN.  Too many combinations are 54000. */
extern CqlKeys cql_keys(const CqlWhere *where, bool reverse);
extern void cql_choose_key(CqlKeys *keys, int64 combination);

/* Refuses a statement, or a batch, that names so many keys. */
extern void cql_check_key_count(double count);

/* The rows under the chosen key that are within the slice.  It may have no span. */
extern WidePart cql_key_part(const CqlKeys *keys);

/*
 * A store sorts uuids by their bytes, and Cassandra by their rank.  This is the
 * first clustering column from a position on that is one, or else nkeys.
 */
extern int cql_first_ranked(const CqlTable *table, int position);

/* Whether, for that reason, a part holds more rows than the slice allows. */
extern bool cql_slice_is_loose(const CqlWhere *where);
extern bool cql_slice_holds(const CqlWhere *where, CqlRow row);

/* Appends a key column's field, or in a uuid's place bytes that sort by its rank. */
extern void cql_append_sort_field(StringInfo key, const CqlTable *table, int position, Datum value);

/* The attnums of the columns by which a WHERE finds its rows. */
extern Bitmapset *cql_key_attnums(const CqlWhere *where);

static inline LsmSlice
cql_bytes(const StringInfoData *buffer)
{
	return (LsmSlice){(const uint8 *) buffer->data, buffer->len};
}

#endif /* WIDE_CQL_RUN_KEYS_H */
