/*
 * address.c
 *	  The address on which a listener listens.
 */
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "src/wire/protocol/address.h"

bool
wire_parse_address(const char *text, int port, WireAddress *address)
{
	char word[64];
	char more;

	if (sscanf(text, "%63s %c", word, &more) != 1)
		return false;
	text = strcasecmp(word, "localhost") == 0 ? "127.0.0.1"
		   : strcmp(word, "*") == 0			  ? "0.0.0.0"
											  : word;

	memset(address, 0, sizeof(*address));
	if (inet_pton(AF_INET, text, &address->v4.sin_addr) == 1)
	{
		address->v4.sin_family = AF_INET;
		address->v4.sin_port = htons(port);
		return true;
	}
	address->v6.sin6_family = AF_INET6;
	address->v6.sin6_port = htons(port);
	return inet_pton(AF_INET6, text, &address->v6.sin6_addr) == 1;
}

void
wire_print_address(const WireAddress *address, char *text)
{
	if (address->any.sa_family == AF_INET)
		inet_ntop(AF_INET, &address->v4.sin_addr, text, INET6_ADDRSTRLEN);
	else
		inet_ntop(AF_INET6, &address->v6.sin6_addr, text, INET6_ADDRSTRLEN);
}

int
wire_port_of(const WireAddress *address)
{
	return ntohs(address->any.sa_family == AF_INET ? address->v4.sin_port : address->v6.sin6_port);
}

bool
wire_is_loopback(const WireAddress *address)
{
	if (address->any.sa_family == AF_INET)
		return ntohl(address->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
	return IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
}
