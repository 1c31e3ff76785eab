/*
 * control.h
 *	  Starting and stopping the current database's listener, and looking at it.
 */
#ifndef WIDE_WIRE_LISTEN_CONTROL_H
#define WIDE_WIRE_LISTEN_CONTROL_H

#include "src/wire/listen/config.h"
#include "src/wire/protocol/job.h"

/* Needs the address, the anonymous role and the workers.  Returns the port. */
extern int wire_start(WireConfig config);
extern void wire_stop(void);

/* Copies of WireClient. */
extern List *wire_list_clients(void);

/* While the library is preloaded: has the postmaster start every listener that was running. */
extern void wire_resume_listeners(void);

#endif /* WIDE_WIRE_LISTEN_CONTROL_H */
