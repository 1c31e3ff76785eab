/*
 * socket.h
 *	  Sockets that never block, with or without TLS.
 */
#ifndef WIDE_WIRE_LISTEN_SOCKET_H
#define WIDE_WIRE_LISTEN_SOCKET_H

#include "lib/stringinfo.h"

#include "src/wire/protocol/address.h"

typedef struct WireSocket
{
	pgsocket fd;
	bool has_spoken; /* its first byte has told whether it speaks TLS */
	struct ssl_st *tls;
	bool must_write; /* before it can read again */
} WireSocket;

/* Listens there, and fills in a port of 0.  PGINVALID_SOCKET leaves errno set. */
extern pgsocket wire_listen(WireAddress *address);

/* False if nobody is waiting, or with errno set if nobody can be accepted. */
extern bool wire_accept(pgsocket listening, WireSocket *socket, WireAddress *peer);

/* Appends some of what has come, if anything has.  False at the end. */
extern bool wire_receive(WireSocket *socket, StringInfo in);

/* Sends what it can from the cursor on, and moves that.  False if the peer is gone. */
extern bool wire_send(WireSocket *socket, StringInfo out);

extern void wire_close(WireSocket *socket);

/* Takes up the server's certificate and settings, if "ssl" is on.  False if it has none. */
extern bool wire_configure_tls(void);

#endif /* WIDE_WIRE_LISTEN_SOCKET_H */
