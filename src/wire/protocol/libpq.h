/*
 * libpq.h
 *	  The server's headers for passwords, TLS and its own protocol.
 *
 * They would include Kerberos's, which the packages of the server's headers do not
 * bring.  That is only for a member of Port, which we never touch.
 */
#ifndef WIDE_WIRE_PROTOCOL_LIBPQ_H
#define WIDE_WIRE_PROTOCOL_LIBPQ_H

#undef ENABLE_GSS

#include "libpq/crypt.h"
#include "libpq/libpq.h"
#include "libpq/pqmq.h"
#include "libpq/scram.h"

#endif /* WIDE_WIRE_PROTOCOL_LIBPQ_H */
