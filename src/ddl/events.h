/*
 * events.h
 *	  Hearing of DDL: by event triggers, and where those do not fire.
 */
#ifndef WIDE_DDL_EVENTS_H
#define WIDE_DDL_EVENTS_H

#include "commands/event_trigger.h"
#include "fmgr.h"

/* What an event trigger's function was called for.  Any other call is an error. */
extern const EventTriggerData *wide_event_of(FunctionCallInfo fcinfo);

/* Called when the library is loaded; does nothing outside pg_upgrade. */
extern void wide_watch_upgrade(void);

#endif /* WIDE_DDL_EVENTS_H */
