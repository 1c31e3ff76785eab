/*
 * timeuuid.h
 *	  The order of wide.timeuuid, whose Datums are version 1 uuids.
 */
#ifndef WIDE_TYPES_TIMEUUID_H
#define WIDE_TYPES_TIMEUUID_H

#include "datatype/timestamp.h"
#include "fmgr.h"
#include "utils/uuid.h"

#define WIDE_TIMEUUID_MAX_TICKS ((UINT64CONST(1) << 60) - 1)

/* Two words that compare, unsigned and in turn, as Cassandra compares timeuuids. */
typedef struct WideTimeuuidRank
{
	uint64 ticks; /* of 100 ns since 1582-10-15 */
	uint64 rest;  /* the last 8 bytes, each with its top bit flipped: Java's are signed */
} WideTimeuuidRank;

extern WideTimeuuidRank wide_timeuuid_rank(const pg_uuid_t *uuid);
extern pg_uuid_t *wide_timeuuid_from_rank(WideTimeuuidRank rank);

/* What wide.gen_timeuuid() returns. */
extern pg_uuid_t *wide_timeuuid_generate(void);

/* For DirectFunctionCall: these do what the SQL functions of the same names do. */
extern PGDLLEXPORT Datum wide_min_timeuuid(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum wide_max_timeuuid(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum wide_timeuuid_time(PG_FUNCTION_ARGS);

/* -1 before the times that a timeuuid can hold, 1 after them, and otherwise 0. */
extern int wide_timeuuid_time_side(TimestampTz time);

#endif /* WIDE_TYPES_TIMEUUID_H */
