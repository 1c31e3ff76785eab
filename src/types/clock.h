/*
 * clock.h
 *	  The time by which rows expire.
 */
#ifndef WIDE_TYPES_CLOCK_H
#define WIDE_TYPES_CLOCK_H

#include "datatype/timestamp.h"

/* When the statement began.  A write takes this as its time, and its TTL counts from it. */
extern TimestampTz wide_statement_time(void);

/*
 * The time by which the present snapshot judges expiry, moved by
 * wide.clock_offset.  It stays the same for as long as the snapshot does.
 */
extern TimestampTz wide_now(void);

/* Refuses, with 25006, to write while wide.clock_offset is set. */
extern void wide_check_clock_for_write(void);

/* When something expires whose TTL starts then; 0 and overflow give LSM_NEVER. */
extern int64 wide_expiry(TimestampTz start, int64 ttl);

/* A TTL in microseconds.  A negative one is 22023; a huge one saturates. */
extern int64 wide_ttl_from_interval(const Interval *interval);

/* For timers: whether so long has gone by, or the clock has been set back. */
extern bool wide_has_elapsed(TimestampTz since, TimestampTz now, int milliseconds);

#endif /* WIDE_TYPES_CLOCK_H */
