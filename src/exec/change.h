/*
 * change.h
 *	  Changing the rows of a wide table, for callers that have no SQL statement.
 *
 * Each call is a statement of its own, as the INSERT, UPDATE or DELETE that it
 * stands for would be: it sees all that the transaction has done, checks the
 * current role's privileges, fires statement and row triggers, keeps constraints
 * and tells the table's observers.  The table is open, with RowExclusiveLock.
 */
#ifndef WIDE_EXEC_CHANGE_H
#define WIDE_EXEC_CHANGE_H

#include "src/range/ranges.h"
#include "src/row/writer.h"

typedef struct WideChange
{
	/*
	 * An INSERT is an upsert.  An UPDATE changes the row of a whole key, if there
	 * is one.  A DELETE of a whole key leaves a tombstone even if there is none.
	 */
	CmdType command;

	/*
	 * By attnum - 1.  A value is of its column's base type, and is held to the
	 * column's domain and type modifier here.  An UPDATE or a DELETE finds its row
	 * by the key columns, or with options.statics_only its partition.
	 */
	const Datum *values;
	const bool *nulls;

	const Bitmapset *columns;	/* attnums that are set from values; an INSERT lists its key */
	const Bitmapset *defaulted; /* those that an INSERT lists as DEFAULT */
	const Bitmapset *read;		/* others that the caller needs SELECT on */

	WideWriteOptions options;
	bool if_new; /* an INSERT leaves an existing row alone */

	/*
	 * A DELETE may name ranges in place of a key.  One that is a whole partition
	 * takes its statics too.  Where the ranges hold more rows than are meant,
	 * a filter picks them; it is given every column.  With no filter and no BEFORE
	 * ROW trigger, each range in a partition is deleted by one record, which also
	 * hides later writes that are back-dated, and its rows may go uncounted.
	 */
	const WideRanges *ranges;
	bool (*filter)(void *arg, TupleTableSlot *row);
	void *filter_arg;

	/* If not NULL, gets the row that an INSERT or an UPDATE stored. */
	TupleTableSlot *returning;
} WideChange;

/* Returns how many rows it changed. */
extern uint64 wide_exec_change(Relation rel, const WideChange *change);

/*
 * Locks the key of a change until the transaction ends, whether or not it has a
 * row, so that what is read next still holds when the change is made.  With
 * statics, or options.statics_only, the partition's statics are locked first.  It
 * asks for the change's privilege on some column, and for SELECT on what it reads.
 *
 * Returns whether there is a row.  The returning slot gets it, or else the statics
 * that were locked, or else nulls.
 */
extern bool wide_exec_lock(Relation rel, const WideChange *change, bool statics);

#endif /* WIDE_EXEC_CHANGE_H */
