/*
 * instant.h
 *	  Times as JSON holds them.
 */
#ifndef WIDE_TYPES_INSTANT_H
#define WIDE_TYPES_INSTANT_H

#include "datatype/timestamp.h"
#include "utils/numeric.h"

/* Seconds since 1970.  What no timestamp can hold is 22008. */
extern TimestampTz wide_instant_from_epoch(Numeric seconds);

#endif /* WIDE_TYPES_INSTANT_H */
