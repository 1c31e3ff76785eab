/*
 * patience.h
 *	  Stopping a request that would hold up others.
 *
 * A quick worker stops one that runs for long or waits for a lock.  A patient
 * worker stops one only when the listener urges it to.
 */
#ifndef WIDE_WIRE_EXECUTE_PATIENCE_H
#define WIDE_WIRE_EXECUTE_PATIENCE_H

#include "port/atomics.h"

/* A quick worker is never urged, and passes NULL. */
extern void wire_init_patience(pg_atomic_uint32 *listeners_urge);
extern bool wire_is_patient(void);

extern void wire_begin_turn_clock(void);
extern void wire_end_turn_clock(void);

/* Whether the turn's first requests have waited long enough for their answers. */
extern bool wire_turn_is_late(void);

/* Between these two a request can be cancelled, by us or by anybody.  A commit cannot. */
extern void wire_begin_watch(void);

/* Returns whether we have cancelled it, even if it has caught the error and gone on. */
extern bool wire_end_watch(void);

extern void wire_handle_cancel(SIGNAL_ARGS);

#endif /* WIDE_WIRE_EXECUTE_PATIENCE_H */
