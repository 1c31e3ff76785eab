/*
 * listener.h
 *	  The background worker that owns a database's port and connections.
 */
#ifndef WIDE_WIRE_LISTEN_LISTENER_H
#define WIDE_WIRE_LISTEN_LISTENER_H

#include "postmaster/bgworker.h"

#include "src/host/shared.h"
#include "src/wire/listen/config.h"

/* The postmaster starts it again whenever it exits, for as long as that config is saved. */
extern BackgroundWorker wire_listener_entry(const WireConfig *config);

/* A copy of the database's slot, whose pid is 0 if it has none. */
extern WideListenerSlot wire_find_listener(Oid database);

extern PGDLLEXPORT void wire_listener_main(Datum database);

#endif /* WIDE_WIRE_LISTEN_LISTENER_H */
