/*
 * lapse.h
 *	  The instants at which a stored record loses a value or an element, or ends, with no write.
 */
#ifndef WIDE_FEED_LAPSE_H
#define WIDE_FEED_LAPSE_H

#include "src/row/row.h"

/* The first of them, for a record as it is stored or NULL.  LSM_NEVER if there is none. */
extern int64 wide_next_lapse(const WideTable *table, const LsmRecord *record);

/* A copy in which what has expired by then is null, or spent.  It points into the original. */
extern LsmRecord *wide_record_after(const WideTable *table, const LsmRecord *record, int64 time);

#endif /* WIDE_FEED_LAPSE_H */
