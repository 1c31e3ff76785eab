/*
 * missing.h
 *	  Rows that are older than one of their columns.
 *
 * ADD COLUMN leaves the stored rows alone, and keeps the default in the catalog.
 * So in the store, a row with no cell for that column has the default.  Above the
 * store, no cell means NULL, as for any column.  Each record is therefore
 * supplied with such values as it is read, and padded with nulls as it is written.
 */
#ifndef WIDE_ROW_MISSING_H
#define WIDE_ROW_MISSING_H

#include "utils/snapshot.h"

#include "src/row/row.h"

/* Holds one changed copy of a record at a time.  It starts as {.context = context}. */
typedef struct WideRecordRoom
{
	MemoryContext context;
	LsmRecord *record;
	int ncells;
} WideRecordRoom;

/* A complete record, or NULL, as it reads.  Only the first natts columns are supplied. */
extern const LsmRecord *wide_supply_missing(const WideTable *table, int natts,
											const LsmRecord *stored, WideRecordRoom *room);

/* The same in place, for records that were read under a projection. */
extern void wide_supply_projected(const WideTable *table, LsmRecord *records, int count);

/*
 * A partition may have no record of statics, so ALTER stores a static's default.
 * This supplies it for a snapshot that knows only natts columns.
 */
extern const LsmRecord *wide_supply_statics(const WideTable *table, int natts,
											const LsmRecord *statics, WideRecordRoom *room);

/* A record as it is to be stored.  Its key and values still point into the argument. */
extern const LsmRecord *wide_pad_record(const WideTable *table, const LsmRecord *record,
										WideRecordRoom *room);

/* Gives a new column of a table that has a store its option "missing". */
extern void wide_mark_filled(Relation rel, AttrNumber attnum, const char *option);

/*
 * How many columns a snapshot knows.  It is 40001 if a later one is wanted (by
 * attnum - 1) whose values were computed, since the snapshot cannot see them.
 */
extern int wide_check_known_columns(Relation rel, Snapshot snapshot, const bool *wanted);

#endif /* WIDE_ROW_MISSING_H */
