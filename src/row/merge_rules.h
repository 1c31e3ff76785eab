/*
 * merge_rules.h
 *	  How a write meets what is stored, where that takes knowing what its values mean.
 *
 * Without such rules, as in SQL, the later write wins a tie and a value is written whole.
 */
#ifndef WIDE_ROW_MERGE_RULES_H
#define WIDE_ROW_MERGE_RULES_H

#include "nodes/bitmapset.h"

#include "src/row/row.h"

/* One column's part in a write that is merged element by element. */
typedef struct WideElementMerge
{
	const WideCellType *type;
	LsmCell write;			/* the column's cell, as the write has it */
	const LsmCell *deleted; /* the row's WIDE_CELL_DELETED, or NULL */
	bool breaks_ties;
	int64 now;

	/* As they are stored, and then as they are to be.  Either may be LSM_CELL_ABSENT. */
	LsmCell cell;
	LsmCell history;

	int64 lost_to; /* raised to the time of whatever beats the write */
} WideElementMerge;

/* Embed it in a struct that knows more. */
typedef struct WideMergeRules WideMergeRules;
struct WideMergeRules
{
	/* If set, it asks for Cassandra's rule on equal write times, and orders values for that. */
	int (*compare)(const WideMergeRules *rules, AttrNumber attnum, Datum a, Datum b);

	/*
	 * The attnums that are merged element by element.  The function is called for
	 * those that are edited, which the write's value need not describe, and for the
	 * others where the stored cell is not older than the write.
	 */
	Bitmapset *collections;
	Bitmapset *edited;
	void (*merge)(const WideMergeRules *rules, WideElementMerge *merge);
};

/*
 * Positive if a write beats one that was stored before it, and negative if it
 * loses.  Zero, only when ties are broken, leaves it to the greater value.
 */
extern int wide_precedence(const LsmCell *later, const LsmCell *earlier, bool breaks_ties,
						   int64 now);

/* The same, with values compared if need be.  rules may be NULL. */
extern bool wide_cell_wins(const WideTable *table, const WideMergeRules *rules,
						   const LsmCell *later, const LsmCell *earlier, int64 now);

#endif /* WIDE_ROW_MERGE_RULES_H */
