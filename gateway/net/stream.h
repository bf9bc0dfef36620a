/* stream.h: the bytes to and from a client, for the protocols that keep a connection to themselves.
 */
#ifndef NET_STREAM_H
#define NET_STREAM_H

#include <sys/types.h>

#include "base/buffer.h"
#include "net/client.h"
#include "net/tls.h"

/* A whole TLS record fits, so none lies half read where poll() cannot see it. */
#define STREAM_READ_SIZE 16384

typedef struct Stream
{
    Client *client;
    gnutls_session_t tls; /* or NULL */
    bool waits;           /* for the read that is under way */
    Buffer out;
} Stream;

extern void stream_open(Stream *stream, Client *client);
extern void stream_start_tls(Stream *stream);
extern void stream_close(Stream *stream);

/* How many bytes came: 0 if none has and it must not wait, and -1 at the end. */
extern ssize_t stream_read(Stream *stream, void *data, size_t size, bool waits);

/* Sends out. Fails if the client has gone. */
extern void stream_flush(Stream *stream);

#endif
