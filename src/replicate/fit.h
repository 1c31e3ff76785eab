/*
 * fit.h
 *	  Fitting a publisher's records to the subscriber's table, which may have more columns.
 */
#ifndef WIDE_REPLICATE_FIT_H
#define WIDE_REPLICATE_FIT_H

#include "src/row/writer.h"

typedef struct WideFit WideFit;

/*
 * Refuses a table that cannot hold the rows of one with that heading.  Returns NULL
 * if it has no columns of its own.  Lives in the current memory context.
 */
extern WideFit *wide_fit_begin(Relation rel, const char *heading, bool first_copy);
extern void wide_fit_end(WideFit *fit);

/*
 * A copy of a live record, whose values the slot has, in which the table's own columns
 * are as in the row that it replaces, or else have their defaults.  So is the slot.
 */
extern LsmRecord *wide_fit_record(WideFit *fit, WideWriter *writer, LsmRecord *record,
								  TupleTableSlot *slot);

#endif /* WIDE_REPLICATE_FIT_H */
