/*
 * source.h
 *	  The rows of a table that is being converted, as records of its shadow.
 *
 * The shadow is a wide table with the same columns, at the same attnums, and the
 * new key.  The table is an ordinary or a wide one.
 */
#ifndef WIDE_CONVERT_SOURCE_H
#define WIDE_CONVERT_SOURCE_H

#include "utils/snapshot.h"

#include "src/row/row.h"

typedef struct WideSource WideSource;

/* Lives in a memory context of its own.  Use it either to scan or to look up. */
extern WideSource *wide_source_begin(Relation rel, Relation shadow, Snapshot snapshot);
extern void wide_source_end(WideSource *source);

/* A record is good until the next call.  NULL at the end, or if the place has no row. */
extern const LsmRecord *wide_source_next(WideSource *source);
extern const LsmRecord *wide_source_at(WideSource *source, LsmSlice place);

#endif /* WIDE_CONVERT_SOURCE_H */
