/*
 * periods.h
 *	  Joining the records that a row has in each period between two expiries.
 */
#ifndef WIDE_VIEW_KEYED_PERIODS_H
#define WIDE_VIEW_KEYED_PERIODS_H

#include "src/view/keyed/record.h"

/* Where a row is in a view for some time.  They are linked in key order, one for a key. */
typedef struct WideViewRow
{
	LsmRecord record;
	struct WideViewRow *next;
	int64 until; /* when the element that gave it expires, if that is within its period */
	bool ended;	 /* its expiry is settled */
} WideViewRow;

/*
 * Takes the records that are present from a time on into a row's, and ends the others.
 * Those of the first period, from PG_INT64_MIN, are linked in; later ones are copied.
 */
extern void wide_merge_period(Relation view, WideViewRow **at, List *present, int64 time);

/* Appends a null cell that has the record's time and expiry.  There must be room. */
static inline LsmCell *
wide_add_cell(LsmRecord *record, int column)
{
	LsmCell *cell = &record->cells[record->ncells++];

	*cell = (LsmCell){
		.column = column, .kind = LSM_CELL_NULL, .time = record->time, .expiry = record->expiry};
	return cell;
}

#endif /* WIDE_VIEW_KEYED_PERIODS_H */
