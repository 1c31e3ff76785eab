/*
 * value.h
 *	  CQL's values: their order, their text, their JSON and their Datums.
 *
 * A null pointer is a null.  A value does not know its type, is not changed once
 * made, and may point into the Datum or the text that it was made from.
 */
#ifndef WIDE_CQL_TYPES_VALUE_H
#define WIDE_CQL_TYPES_VALUE_H

#include "datatype/timestamp.h"
#include "lib/stringinfo.h"
#include "utils/jsonb.h"
#include "utils/numeric.h"

#include "src/compat.h"
#include "src/cql/types/name.h"
#include "src/cql/types/user_type.h"

/* From CQL's epoch to PostgreSQL's. */
#define CQL_EPOCH_DAYS (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE)
#define CQL_EPOCH_USECS (CQL_EPOCH_DAYS * USECS_PER_DAY)

#define CQL_UUID_RANK_SIZE 17

typedef union CqlValue
{
	int64 integer; /* also a boolean, and a timestamp, date or time as PostgreSQL counts it */
	double real;
	Numeric numeric; /* a varint or a decimal */
	Interval duration;

	/* Text, a blob, a uuid, or the 4 or 16 bytes of an address. */
	struct
	{
		const char *bytes;
		int length;
	};

	/* A set's elements and a map's keys are sorted and distinct. */
	struct
	{
		const union CqlValue **items;
		int nitems;
	};
} CqlValue;

/* value.c */

/* As the value of a marker, it leaves a column, a TTL, a timestamp or a limit alone. */
extern const CqlValue cql_unset;
#define CQL_UNSET (&cql_unset)

extern const CqlValue *cql_new_value(CqlValue value);
#define cql_value(...) cql_new_value((CqlValue){__VA_ARGS__})

extern const CqlValue *cql_text_value(const char *text);
extern const CqlValue **cql_new_items(int count);

/* Takes the items, and sorts those of a set or a map.  Of equal keys the last stays. */
extern const CqlValue *cql_compound_value(const CqlType *type, const CqlValue **items, int nitems);

/* NULL in place of an unfrozen collection that is empty, or an unfrozen type's value of nulls. */
extern const CqlValue *cql_null_if_empty(const CqlType *type, const CqlValue *value);

/* In Cassandra's order.  A null is least. */
extern int cql_compare(const CqlType *type, const CqlValue *a, const CqlValue *b);

/* Bytes that sort as Cassandra sorts the uuid. */
extern void cql_uuid_rank(const char *uuid, char *rank);

/* The position among the items of a set's element or a map's key, or -1. */
extern int cql_find_key(const CqlType *type, const CqlValue *collection, const CqlValue *key);

/* A copy that points to nothing else. */
extern const CqlValue *cql_copy_value(const CqlType *type, const CqlValue *value);

/* scalar.c */

/* Reads a scalar from its text.  An error names the receiver, such as: column "a". */
extern const CqlValue *cql_parse_scalar(const CqlType *type, const char *text,
										const char *receiver);

/* The text of a scalar that is not null, without quotes. */
extern void cql_print_scalar(StringInfo out, const CqlType *type, const CqlValue *value);

/* temporal.c: the same for timestamps, dates, times and durations.  NULL if malformed. */

extern const CqlValue *cql_parse_temporal(CqlKind kind, const char *text);
extern void cql_print_temporal(StringInfo out, CqlKind kind, const CqlValue *value);

/* Division that rounds down, as that of instants before an epoch must. */
static inline int64
cql_floor_divide(int64 a, int64 b)
{
	return (a / b) - (a % b < 0);
}

/*
 * CQL's timestamps and dates go further than SQL's.  Their very ends are SQL's
 * infinities.  What else SQL lacks becomes a value just out of range, which compares
 * rightly with all that is stored, and is 22008 wherever more is asked of it.
 */
extern const CqlValue *cql_timestamp_from_millis(int64 millis);
extern const CqlValue *cql_date_from_days(int64 days); /* since 1970 */
extern void cql_check_range(CqlKind kind, const CqlValue *value);

/* json.c */

/* As SELECT JSON spells it.  With exact, as it is stored: NaN and -0.0 are strings. */
extern void cql_print_json(StringInfo out, const CqlType *type, const CqlValue *value, bool exact);

extern const CqlValue *cql_from_json(const CqlType *type, const JsonbValue *json,
									 const char *receiver);

/* The same for what cql_print_json() wrote with exact. */
extern const CqlValue *cql_from_stored_json(const CqlType *type, Jsonb *jsonb);

/* Refuses a user's JSON that has more values than a statement may have terms. */
extern void cql_check_json_size(JsonbContainer *json);

/* The value at the top of the JSON in a text. */
extern const JsonbValue *cql_parse_json(const char *text, int length);

/* datum.c: sql_type is a base type of which cql_column_type() has given the type. */

extern Datum cql_to_datum(const CqlType *type, Oid sql_type, const CqlValue *value);
extern const CqlValue *cql_from_datum(const CqlType *type, Oid sql_type, Datum datum);

/* A Datum only to look for or to compare with, which may be out of range. */
extern Datum cql_bound_datum(const CqlType *type, Oid sql_type, const CqlValue *value);

#endif /* WIDE_CQL_TYPES_VALUE_H */
