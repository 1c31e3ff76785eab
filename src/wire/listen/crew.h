/*
 * crew.h
 *	  The listener's workers: starting them, and giving them their turns.
 */
#ifndef WIDE_WIRE_LISTEN_CREW_H
#define WIDE_WIRE_LISTEN_CREW_H

#include "storage/dsm.h"

#include "src/wire/protocol/job.h"

/* The segment has a channel for each quick worker, and each patient one. */
extern void wire_init_crew(dsm_segment *segment, int quick_workers);

/* Takes the replies that have come, and notices workers that are gone. */
extern void wire_collect_replies(TimestampTz now);

/* Returns in how many milliseconds it must be called again, at the latest. */
extern long wire_hand_out_turns(TimestampTz now);

/* Of the workers that should always be there: whether all are, and whether one has no slot. */
extern bool wire_crew_is_ready(void);
extern bool wire_crew_lacks_slots(void);

/* Returns when they have exited, if asked to wait. */
extern void wire_dismiss_crew(bool wait);

#endif /* WIDE_WIRE_LISTEN_CREW_H */
