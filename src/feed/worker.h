/*
 * worker.h
 *	  The background worker that answers the alarms of a database's feeds.
 */
#ifndef WIDE_FEED_WORKER_H
#define WIDE_FEED_WORKER_H

#include "datatype/timestamp.h"

/* Has it started when a database is first used. */
extern void wide_register_feed_worker(void);

/* For an alarm that has been written and, unless it is prepared, committed.  Never fails. */
extern void wide_wake_feed_worker(TimestampTz due);

/* Tries again to start one that is wanted, and for which there was no room. */
extern void wide_revive_feed_worker(void);

extern PGDLLEXPORT void wide_feed_worker_main(Datum slot);

#endif /* WIDE_FEED_WORKER_H */
