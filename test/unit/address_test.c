/*
 * address_test.c
 *	  Which addresses the listener takes for loopback, and so serves without TLS.  It opens no
 *socket.
 */
#include <string.h>

#include "check.h"
#include "src/wire/protocol/address.h"

static void
check_address(const char *given, const char *printed, bool is_loopback)
{
	WireAddress address;
	char text[INET6_ADDRSTRLEN];

	CHECK(wire_parse_address(given, 1234, &address));
	wire_print_address(&address, text);
	CHECK(strcmp(text, printed) == 0);
	CHECK(wire_port_of(&address) == 1234);
	CHECK(wire_is_loopback(&address) == is_loopback);
}

static void
test_loopback(void)
{
	check_address("127.0.0.1", "127.0.0.1", true);
	check_address("127.8.9.10", "127.8.9.10", true);
	check_address(" LocalHost\n", "127.0.0.1", true);
	check_address("0:0::1", "::1", true);
}

static void
test_others(void)
{
	check_address("*", "0.0.0.0", false);
	check_address("::", "::", false);
	check_address("192.0.2.127", "192.0.2.127", false);
	check_address("2001:DB8::1", "2001:db8::1", false);
}

static void
test_malformed(void)
{
	static const char *const texts[] = {"", "127.1", "127.0.0.1 ::1", "127.0.0.1/8", "localhost.x"};
	WireAddress address;

	for (int i = 0; i < LENGTH(texts); i++)
		CHECK(!wire_parse_address(texts[i], 0, &address));
}

int
main(void)
{
	static const Test tests[] = {{"loopback addresses", test_loopback, 1},
								 {"other addresses", test_others, 1},
								 {"malformed addresses", test_malformed, 1}};

	return run_tests(tests, LENGTH(tests));
}
