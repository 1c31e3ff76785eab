/*
 * cursor.h
 *	  Reading a set of ranges, one after another or merged.
 */
#ifndef WIDE_RANGE_CURSOR_H
#define WIDE_RANGE_CURSOR_H

#include "src/range/ranges.h"
#include "src/row/reader.h"

typedef struct WideMerge WideMerge;

/* A reader, and the slot that holds its row. */
typedef struct WideLane
{
	WideReader *reader;
	TupleTableSlot *slot;
	int part; /* that it is reading for a merge, or -1 */
} WideLane;

typedef struct WideCursor
{
	Relation rel;
	Snapshot snapshot;
	WideReadOptions options;
	MemoryContext context;

	WideLane first;
	List *lanes; /* the others, which merges have needed */

	WideRanges ranges;
	int part; /* the range being read, if the parts are read in turn */
	int span;
	bool reading;
	StringInfoData passed; /* a prefix that may go on in the part's next span, or empty */
	StringInfoData key;	   /* of a part that is one row */
	WideMerge *merge;	   /* or NULL */
	const WideLane *giver; /* of the last row */
} WideCursor;

/* Allocates in the current memory context.  The slot is of the relation's row type. */
extern void wide_cursor_begin(WideCursor *cursor, Relation rel, Snapshot snapshot,
							  const WideReadOptions *options, TupleTableSlot *slot);
extern void wide_cursor_end(WideCursor *cursor);

/* The ranges, and the current memory context, must last until the next start. */
extern void wide_cursor_start(WideCursor *cursor, WideRanges ranges, bool merged);

extern TupleTableSlot *wide_cursor_advance(WideCursor *cursor);

/* The next row, good until the next call, or NULL. */
static inline TupleTableSlot *
wide_cursor_next(WideCursor *cursor)
{
	if (likely(cursor->reading) && wide_reader_next(cursor->first.reader, cursor->first.slot))
		return cursor->first.slot;
	return wide_cursor_advance(cursor);
}

/*
 * Gives no more of the rows that share the first nkeys key columns of the last one, and
 * leaps over them.  Those take in the partition key, and the cursor must not be merging.
 * With rows_only, some key column must be among those read.
 */
extern void wide_cursor_pass(WideCursor *cursor, int nkeys);

extern void wide_add_stats(LsmScanStats *sum, const LsmScanStats *stats);
extern void wide_cursor_add_stats(const WideCursor *cursor, LsmScanStats *sum);

/* How many partitions a merge can keep a reader for. */
extern int wide_merge_width(void);

#endif /* WIDE_RANGE_CURSOR_H */
