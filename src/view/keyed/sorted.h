/*
 * sorted.h
 *	  Records of a view, put in key order.
 */
#ifndef WIDE_VIEW_KEYED_SORTED_H
#define WIDE_VIEW_KEYED_SORTED_H

#include "src/row/row.h"

typedef struct WideSorted
{
	LsmBatch *batch;
	int kilobytes;
	uint64 count;
	LsmRecord record; /* the last one read */
} WideSorted;

/* Lives in the current memory context, and spills to disk beyond so many kilobytes. */
extern WideSorted *wide_sorted_begin(int kilobytes);
extern void wide_sorted_end(WideSorted *sorted);

/* A WideRecordSink for a WideSorted.  Records with one key are all kept. */
extern void wide_sorted_add(void *arg, const LsmRecord *record);

/* These give NULL at the end.  A record is good until the next call. */
extern const LsmRecord *wide_sorted_first(WideSorted *sorted);
extern const LsmRecord *wide_sorted_next(WideSorted *sorted);

#endif /* WIDE_VIEW_KEYED_SORTED_H */
