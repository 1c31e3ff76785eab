/*
 * standby.h
 *	  What a primary can know of the standbys that replay its WAL.
 */
#ifndef WIDE_HOST_STANDBY_H
#define WIDE_HOST_STANDBY_H

#include "lsm.h"

/* How many transactions behind xmin freezing must stay for "wide.freeze_delay". */
extern uint64 wide_freeze_age(LsmXid xmin);

/*
 * Shrinking takes a lock that cancels a standby's queries on the table, with or
 * without feedback.  So it is not done unasked while there is a standby, and
 * only VACUUM does it to one that has asked for its queries to be spared.
 */
extern bool wide_spares_standbys(bool asked);

#endif /* WIDE_HOST_STANDBY_H */
