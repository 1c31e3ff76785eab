/*
 * cells.h
 *	  What a write makes of a row: the rules of write times and expiries.
 *
 * Conflicts are settled here, under the row's lock, so the newest version of a
 * row is always the whole truth.  Results are in the current memory context and
 * may point into the arguments.
 */
#ifndef WIDE_ROW_CELLS_H
#define WIDE_ROW_CELLS_H

#include "nodes/bitmapset.h"

#include "src/row/merge_rules.h"

/* What every cell of one write shares. */
typedef struct WideStamp
{
	LsmXid xid;
	CommandId cid;
	int64 time;
	bool dated;
	int64 expiry;
	int64 now;
} WideStamp;

/* Which cells of a slot a write sets, beside those that its key needs. */
typedef struct WideCellList
{
	bool marker;
	int ncolumns;
	AttrNumber *columns; /* ascending */
} WideCellList;

/* Lists the static, or else the other, columns among some attnums. */
extern WideCellList wide_cell_list(const WideTable *table, const Bitmapset *attnums, bool statics,
								   bool marker);

/* Makes a record of only the listed cells.  cells has room for natts + 1. */
extern void wide_form_record(const WideTable *table, WideKey key, const TupleTableSlot *slot,
							 const WideCellList *list, const WideStamp *stamp, LsmCell *cells,
							 LsmRecord *record);

/* Sets a record's kind and expiry from its cells, and checks its size. */
extern void wide_finish_record(Relation rel, const WideTable *table, LsmRecord *record);

/* The cells of both, each column's from its later write.  old may be NULL, or dead. */
extern LsmRecord *wide_merge_records(const WideTable *table, const LsmRecord *old,
									 const LsmRecord *fresh, int64 now);

/* The same under rules, or NULL.  *lost_to gets the latest time that beat it, or INT64_MIN. */
extern LsmRecord *wide_merge_by_rules(const WideTable *table, const WideMergeRules *rules,
									  const LsmRecord *old, const LsmRecord *fresh, int64 now,
									  int64 *lost_to);

/* The same, but every fresh cell wins, and takes the time of what it beats if that is later. */
extern LsmRecord *wide_override_record(const WideTable *table, const WideMergeRules *rules,
									   const LsmRecord *old, const LsmRecord *fresh, int64 now);

/*
 * The latest time in an old version, which may be NULL, that a fresh one competes
 * with, or with NULL a delete; INT64_MIN if none.
 */
extern int64 wide_latest_rival(const WideTable *table, const LsmRecord *old, const LsmRecord *fresh,
							   bool only_dated);

/* Of two cells of one column.  Either may be NULL, which is as a null one. */
extern bool wide_same_value(const LsmCell *a, const LsmCell *b);

/* A fresh record whose attributes include those of a live one that it lacks. */
extern const LsmRecord *wide_merge_attributes(const WideTable *table, const LsmRecord *old,
											  const LsmRecord *fresh);

/* What is left of a key, whose newest version is old or NULL, after a delete. */
extern LsmRecord *wide_delete_cells(const WideTable *table, WideKey key, const LsmRecord *old,
									const WideStamp *stamp);

/* Adds or replaces a cell of a record that one of those above made.  An absent one is removed. */
extern void wide_set_cell(LsmRecord *record, LsmCell cell);

#endif /* WIDE_ROW_CELLS_H */
