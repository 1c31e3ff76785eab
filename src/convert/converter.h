/*
 * converter.h
 *	  The rows of a table that is being converted, as records of its shadow.
 *
 * The shadow is a wide table with the same columns, at the same attnums, and the
 * new key.  The table is an ordinary or a wide one.
 */
#ifndef WIDE_CONVERT_CONVERTER_H
#define WIDE_CONVERT_CONVERTER_H

#include "utils/snapshot.h"

#include "src/row/row.h"

typedef struct WideConverter WideConverter;

/* Lives in a memory context of its own.  Use it either to scan or to look up. */
extern WideConverter *wide_converter_begin(Relation rel, Relation shadow, Snapshot snapshot);
extern void wide_converter_end(WideConverter *converter);

/* A record is good until the next call.  NULL at the end, or if the place has no row. */
extern const LsmRecord *wide_converter_next(WideConverter *converter);
extern const LsmRecord *wide_converter_at(WideConverter *converter, LsmSlice place);

#endif /* WIDE_CONVERT_CONVERTER_H */
