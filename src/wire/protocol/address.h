/*
 * address.h
 *	  The address on which a listener listens.  Uses nothing of PostgreSQL.
 */
#ifndef WIDE_WIRE_PROTOCOL_ADDRESS_H
#define WIDE_WIRE_PROTOCOL_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>

typedef union WireAddress
{
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
} WireAddress;

/* Takes an IPv4 or IPv6 address, "localhost" or "*".  It looks nothing up. */
extern bool wire_parse_address(const char *text, int port, WireAddress *address);

/* The text has room for INET6_ADDRSTRLEN bytes. */
extern void wire_print_address(const WireAddress *address, char *text);

extern int wire_port_of(const WireAddress *address);
extern bool wire_is_loopback(const WireAddress *address);

#endif /* WIDE_WIRE_PROTOCOL_ADDRESS_H */
