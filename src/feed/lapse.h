/*
 * lapse.h
 *	  The instants at which a stored record loses a value, or ends, with no write.
 */
#ifndef WIDE_FEED_LAPSE_H
#define WIDE_FEED_LAPSE_H

#include "src/row/row.h"

/* The first of them, for a record as it is stored or NULL.  LSM_NEVER if there is none. */
extern int64 wide_next_lapse(const WideTable *table, const LsmRecord *record);

/* A copy without the values that have expired by then.  It points into the original. */
extern LsmRecord *wide_record_after(const LsmRecord *record, int64 time);

#endif /* WIDE_FEED_LAPSE_H */
