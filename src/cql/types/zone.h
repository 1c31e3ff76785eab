/*
 * zone.h
 *	  The time zones of timestamps, as Cassandra reads them.
 */
#ifndef WIDE_CQL_TYPES_ZONE_H
#define WIDE_CQL_TYPES_ZONE_H

#include "datatype/timestamp.h"

/* Turns a local time into an instant, by a zone's name or, given "", the session's.  False if
 * malformed. */
extern bool cql_apply_zone_name(const char *name, Timestamp *time);

#endif /* WIDE_CQL_TYPES_ZONE_H */
