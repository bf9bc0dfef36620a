/* stream.c: reads and writes a blocking socket, through GnuTLS if asked. */
#include <errno.h>
#include <fcntl.h>

#include "net/stream.h"

/* After each such piece, a slow reader has shown that it is still there. */
#define WRITE_SIZE 65536

static ssize_t
receive(void *state, void *data, size_t size)
{
    const Stream *stream = state;

    return recv(stream->client->input, data, size, stream->waits ? 0 : MSG_DONTWAIT);
}

static ssize_t
transmit(void *state, const void *data, size_t size)
{
    return send(((const Stream *) state)->client->input, data, size, 0);
}

void
stream_open(Stream *stream, Client *client)
{
    *stream = (Stream){.client = client, .waits = true, .out = LASTING_BUFFER};
    fcntl(client->input, F_SETFL, fcntl(client->input, F_GETFL) & ~O_NONBLOCK);
}

static void
check_tls(int status)
{
    if (status < 0)
        fail(MALFORMED, "TLS failed: %s", gnutls_strerror(status));
}

void
stream_start_tls(Stream *stream)
{
    int status;

    check_tls(gnutls_init(&stream->tls, GNUTLS_SERVER));
    check_tls(gnutls_priority_set_direct(stream->tls, TLS_PRIORITIES, NULL));
    check_tls(gnutls_credentials_set(stream->tls, GNUTLS_CRD_CERTIFICATE, tls.credentials));
    gnutls_transport_set_ptr(stream->tls, stream);
    gnutls_transport_set_pull_function(stream->tls, receive);
    gnutls_transport_set_push_function(stream->tls, transmit);
    gnutls_handshake_set_timeout(stream->tls, 0);
    do
        status = gnutls_handshake(stream->tls);
    while (status == GNUTLS_E_INTERRUPTED || status == GNUTLS_E_AGAIN);
    check_tls(status);
}

void
stream_close(Stream *stream)
{
    if (stream->tls != NULL)
    {
        gnutls_bye(stream->tls, GNUTLS_SHUT_WR);
        gnutls_deinit(stream->tls);
    }
    buffer_free(&stream->out);
}

ssize_t
stream_read(Stream *stream, void *data, size_t size, bool waits)
{
    stream->waits = waits;
    for (;;)
    {
        ssize_t count = stream->tls != NULL ? gnutls_record_recv(stream->tls, data, size)
                                            : receive(stream, data, size);
        bool is_early = stream->tls != NULL
                            ? count == GNUTLS_E_AGAIN || count == GNUTLS_E_INTERRUPTED
                            : count < 0 && (errno == EAGAIN || errno == EINTR);

        if (!is_early)
            return count > 0 ? count : -1;
        if (!waits)
            return 0;
    }
}

void
stream_flush(Stream *stream)
{
    for (Text rest = buffer_text(&stream->out); rest.length > 0;)
    {
        size_t size = rest.length < WRITE_SIZE ? rest.length : WRITE_SIZE;
        ssize_t count = stream->tls != NULL ? gnutls_record_send(stream->tls, rest.data, size)
                                            : transmit(stream, rest.data, size);

        if (count <= 0)
        {
            buffer_clear(&stream->out);
            fail(CLIENT_GONE, "the client went away before its answer was sent");
        }
        rest = text_after(rest, count);
        client_mark_active(stream->client);
    }
    buffer_clear(&stream->out);
}
