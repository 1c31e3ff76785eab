/*
 * session.h
 *	  The conversation with a client: what the listener answers itself, and what it passes on.
 */
#ifndef WIDE_WIRE_LISTEN_SESSION_H
#define WIDE_WIRE_LISTEN_SESSION_H

#include "src/wire/listen/queue.h"

/* With an anonymous role, nobody is asked to log in. */
extern void wire_init_sessions(WireSegment *segment, Oid anonymous);

extern void wire_hear_frame(WireConnection *connection, WireHeader header, const char *body);

/* These answer a call, and free it.  The second says that its outcome is not known. */
extern void wire_hear_reply(WireCall *call, const WireReply *reply);
extern void wire_time_out(WireCall *call, const char *message);

#endif /* WIDE_WIRE_LISTEN_SESSION_H */
