/*
 * reader.h
 *	  Reading the rows of a wide table under a snapshot.  Checks no privilege.
 */
#ifndef WIDE_ROW_READER_H
#define WIDE_ROW_READER_H

#include "nodes/bitmapset.h"
#include "utils/snapshot.h"

#include "lsm_slab.h"
#include "src/row/row.h"

typedef struct WideReadOptions
{
	const Bitmapset *columns; /* attnums to read; the others come back NULL */
	bool all_columns;
	bool complete; /* all columns, and their times for wide_reader_record() */
	bool reverse;
	bool rows_only; /* the caller never asks for a row's record */

	/*
	 * Show a partition that has statics but no rows as one row, NULL in its
	 * other columns, unless the range bounds the clustering key.
	 */
	bool lone_statics;
} WideReadOptions;

typedef struct WideReader WideReader;

/* The reader lives in the current memory context. */
extern WideReader *wide_reader_begin(Relation rel, Snapshot snapshot,
									 const WideReadOptions *options);
extern void wide_reader_end(WideReader *reader);

/* Starts on a range, which is copied.  Takes the predicate locks for it. */
extern void wide_reader_seek(WideReader *reader, const LsmRange *range);

/*
 * Stores the next row in a slot as a virtual tuple, good until the next call on
 * the reader.  The slot must be the same one each time.  False at the end.
 */
extern bool wide_reader_next(WideReader *reader, TupleTableSlot *slot);

/* The next record, with no row made of it, even if a view has yet to show it.  NULL at the end. */
extern const LsmRecord *wide_reader_next_record(WideReader *reader);

/* Seeks to one row and reads it. */
extern bool wide_reader_get(WideReader *reader, WideKey key, TupleTableSlot *slot);

/*
 * Leaps over the rows that come next in this range and whose keys start with a prefix,
 * of at least a partition key.  With rows_only, some key column must be among those read.
 */
extern void wide_reader_pass(WideReader *reader, LsmSlice prefix);

/* For slab.h, on a reader with rows_only.  These are those of lsm_slab.h, for its scan. */
extern void wide_reader_demand(WideReader *reader, const LsmDemand *demands, int count);
extern void wide_reader_slab(WideReader *reader, bool one_partition, LsmSlab *slab);
extern void wide_reader_keep(WideReader *reader, const LsmMask *rows);
extern void wide_reader_check(WideReader *reader, LsmStatus status);

/* The record of the last row, and that of its partition's statics or NULL. */
extern const LsmRecord *wide_reader_record(const WideReader *reader);
extern const LsmRecord *wide_reader_statics(const WideReader *reader);

extern const LsmScanStats *wide_reader_stats(const WideReader *reader);

#endif /* WIDE_ROW_READER_H */
