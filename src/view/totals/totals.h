/*
 * totals.h
 *	  The records of a grouped copy, and what each row of its join contributes to one.
 *
 * A group's record has the copy's columns and, in cells that no column has, what it
 * takes to add a row or remove one.  A group that HAVING rejects is stored as never born.
 * A contribution is a record with the key of its group, and with only such cells.
 */
#ifndef WIDE_VIEW_TOTALS_TOTALS_H
#define WIDE_VIEW_TOTALS_TOTALS_H

#include "src/query/grouped.h"
#include "src/view/keyed/derive.h"

/* What stays the same from one use to the next. */
typedef struct WideTotalsRules WideTotalsRules;

/* One group at a time, while it is being worked out. */
typedef struct WideTotals WideTotals;

/* Both live in the current memory context.  A key that has an aggregate is 0A000. */
extern WideTotalsRules *wide_totals_rules(const WideGrouped *grouping, Relation copy);
extern WideTotals *wide_totals_begin(WideTotalsRules *rules, Relation copy);
extern void wide_totals_end(WideTotals *totals);

/* Makes the contribution of a row of the grouping's rows, unless its key has a NULL. */
extern void wide_totals_contribute(WideTotals *totals, const TupleTableSlot *row,
								   WideRecordSink sink, void *arg);

/* Starts on a group from its record, which may be NULL or dead. */
extern void wide_totals_load(WideTotals *totals, const LsmRecord *stored);

/* The sign is 1 or -1, and rows come before others leave. */
extern void wide_totals_count(WideTotals *totals, const LsmRecord *contribution, int sign);

/* False if the group must be read again, since the rest of its rows decide something now. */
extern bool wide_totals_is_known(const WideTotals *totals);

/* The group's record, good until the next load; or NULL if the group is gone. */
extern const LsmRecord *wide_totals_record(WideTotals *totals);

/*
 * Whether a stored record is as right as the wanted one, from which it differs.  Of values
 * that are equal but do not look it, as 1.0 and 1.00, either may stand for both.
 */
extern bool wide_totals_is_as_right(WideTotals *totals, const LsmRecord *stored,
									const LsmRecord *wanted);

#endif /* WIDE_VIEW_TOTALS_TOTALS_H */
