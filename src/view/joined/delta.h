/*
 * delta.h
 *	  Rows that have left a copy's join and rows that have entered it.
 *
 * Each is a record of the copy or, if that is grouped, a contribution to one.
 */
#ifndef WIDE_VIEW_JOINED_DELTA_H
#define WIDE_VIEW_JOINED_DELTA_H

#include "src/view/joined/statements.h"
#include "src/view/keyed/sorted.h"

typedef enum WideSide
{
	WIDE_BEFORE,
	WIDE_AFTER,
	WIDE_NSIDES
} WideSide;

/* A copy at work.  The caller has its owner's rights throughout. */
typedef struct WideCopy
{
	const WideCopyStatements *statements;
	Relation rel;
	WideTotals *totals; /* or NULL */
} WideCopy;

/* The caller has locked it. */
extern WideCopy wide_copy_open(const WideCopyStatements *statements);
extern void wide_copy_close(WideCopy *copy);

/* Where the rows of the join go, as records. */
typedef struct WideCopySink
{
	const WideCopy *copy;
	WideRecordSink sink;
	void *arg;
} WideCopySink;

/* A WideRowCallback. */
extern void wide_copy_row(void *copy_sink, TupleTableSlot *slot);

typedef struct WideDelta
{
	WideSorted *sides[WIDE_NSIDES];
} WideDelta;

/* It lives in the current memory context. */
extern WideDelta wide_delta_begin(void);
extern void wide_delta_end(WideDelta *delta);

/* Registers a copy that sees this transaction's commands before the given one. */
extern Snapshot wide_snapshot_at(Snapshot snapshot, CommandId command);

/* Registers a snapshot of what has committed, and of all our writes, even this command's. */
extern Snapshot wide_latest_with_own_writes(void);

#endif /* WIDE_VIEW_JOINED_DELTA_H */
