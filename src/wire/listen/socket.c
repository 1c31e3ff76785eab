/*
 * socket.c
 *	  Sockets that never block, with or without TLS.
 *
 * The server builds the TLS context, from its own settings.  We cannot use its
 * code for connections, which blocks.
 */
#include "postgres.h"

#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef USE_OPENSSL
#include <openssl/err.h>
#include <openssl/ssl.h>
#endif

#include "postmaster/postmaster.h"

#include "src/wire/listen/socket.h"
#include "src/wire/protocol/libpq.h"

/* No less than a TLS record, so that OpenSSL keeps back nothing that it has decrypted. */
#define MIN_READ_SIZE (16 * 1024)
#define MAX_READ_SIZE (256 * 1024)

#define TLS_HANDSHAKE 0x16

static bool
turn_on(pgsocket fd, int level, int option)
{
	return setsockopt(fd, level, option, &(int){1}, sizeof(int)) == 0;
}

pgsocket
wire_listen(WireAddress *address)
{
	pgsocket fd = socket(address->any.sa_family, SOCK_STREAM, 0);
	socklen_t size = address->any.sa_family == AF_INET ? sizeof(address->v4) : sizeof(address->v6);

	if (fd == PGINVALID_SOCKET ||
		(turn_on(fd, SOL_SOCKET, SO_REUSEADDR) && pg_set_noblock(fd) &&
		 bind(fd, &address->any, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
		 getsockname(fd, &address->any, &size) == 0))
		return fd;

	int error = errno;

	closesocket(fd);
	errno = error;
	return PGINVALID_SOCKET;
}

static bool
would_block(void)
{
	return errno == EAGAIN || errno == EINTR;
}

bool
wire_accept(pgsocket listening, WireSocket *socket, WireAddress *peer)
{
	*socket = (WireSocket){.fd = accept(listening, &peer->any, &(socklen_t){sizeof(*peer)})};
	if (socket->fd == PGINVALID_SOCKET)
	{
		errno = would_block() || errno == ECONNABORTED ? 0 : errno;
		return false;
	}
	if (pg_set_noblock(socket->fd) && turn_on(socket->fd, IPPROTO_TCP, TCP_NODELAY) &&
		turn_on(socket->fd, SOL_SOCKET, SO_KEEPALIVE))
		return true;
	closesocket(socket->fd);
	errno = 0;
	return false;
}

#ifdef USE_OPENSSL

static SSL_CTX *tls_context = NULL;
static SSL_CTX *being_built;
static openssl_tls_init_hook_typ next_hook;

static void
note_context(SSL_CTX *context, bool at_server_start)
{
	being_built = context;
	next_hook(context, at_server_start);
}

/* The server frees the old context only once it has a new one. */
bool
wire_configure_tls(void)
{
	next_hook = openssl_tls_init_hook;
	openssl_tls_init_hook = note_context;
	if (!EnableSSL)
		tls_context = NULL;
	else if (secure_initialize(false) == 0)
		tls_context = being_built;
	openssl_tls_init_hook = next_hook;
	return tls_context != NULL;
}

static bool
begin_tls(WireSocket *socket)
{
	socket->tls = tls_context ? SSL_new(tls_context) : NULL;
	if (socket->tls == NULL || !SSL_set_fd(socket->tls, socket->fd))
		return false;
	SSL_set_mode(socket->tls, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
	SSL_set_verify(socket->tls, SSL_VERIFY_NONE, NULL);
	SSL_set_accept_state(socket->tls);
	return true;
}

/* Gives what recv() or send() would. */
static ssize_t
transfer_tls(WireSocket *socket, bool reading, char *data, int size)
{
	ERR_clear_error();

	int count = reading ? SSL_read(socket->tls, data, size) : SSL_write(socket->tls, data, size);
	int error = SSL_get_error(socket->tls, count);

	if (reading)
		socket->must_write = error == SSL_ERROR_WANT_WRITE;
	errno = error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE ? EAGAIN : ECONNRESET;
	return count > 0 ? count : -1;
}

#else

#define begin_tls(socket) false
#define transfer_tls(socket, reading, data, size) (-1)
#define SSL_free(tls) ((void) 0)

bool
wire_configure_tls(void)
{
	return false;
}

#endif

bool
wire_receive(WireSocket *socket, StringInfo in)
{
	ssize_t count;

	if (!socket->has_spoken)
	{
		char first;

		count = recv(socket->fd, &first, 1, MSG_PEEK);
		if (count <= 0)
			return count < 0 && would_block();
		socket->has_spoken = true;
		if (first == TLS_HANDSHAKE && !begin_tls(socket))
			return false;
	}

	enlargeStringInfo(in, MIN_READ_SIZE);

	char *end = in->data + in->len;
	int room = Min(in->maxlen - in->len - 1, MAX_READ_SIZE);

	count = socket->tls ? transfer_tls(socket, true, end, room) : recv(socket->fd, end, room, 0);
	in->len += (int) Max(count, 0);
	return count > 0 || (count < 0 && would_block());
}

bool
wire_send(WireSocket *socket, StringInfo out)
{
	while (out->cursor < out->len)
	{
		char *rest = out->data + out->cursor;
		int size = out->len - out->cursor;
		ssize_t count =
			socket->tls ? transfer_tls(socket, false, rest, size) : send(socket->fd, rest, size, 0);

		if (count < 0)
			return would_block();
		out->cursor += (int) count;
	}
	return true;
}

void
wire_close(WireSocket *socket)
{
	SSL_free(socket->tls);
	closesocket(socket->fd);
	*socket = (WireSocket){.fd = PGINVALID_SOCKET};
}
