/*
 * events.h
 *	  Hearing of DDL where event triggers do not fire.
 */
#ifndef WIDE_DDL_EVENTS_H
#define WIDE_DDL_EVENTS_H

/* Called when the library is loaded; does nothing outside pg_upgrade. */
extern void wide_watch_upgrade(void);

#endif /* WIDE_DDL_EVENTS_H */
