/* chunks.c: joins chunks into messages, and cuts messages into chunks. */
#include "bolt/chunks.h"
#include "base/failure.h"

bool
dechunk(Dechunker *dechunker, Text *bytes)
{
    while (bytes->length > 0)
    {
        if (dechunker->length_bytes < 2)
        {
            dechunker->length = dechunker->length << 8 | take_unsigned(bytes, 1);
            if (++dechunker->length_bytes < 2 || dechunker->length > 0)
                continue;
            dechunker->length_bytes = 0;

            /* An empty chunk by itself only keeps the connection alive. */
            if (dechunker->message.length > 0)
                return true;
            continue;
        }

        size_t count = dechunker->length < bytes->length ? dechunker->length : bytes->length;

        if (dechunker->message.length + count > dechunker->limit)
            fail(TOO_LARGE, "a message may have at most %zu kB; see --max-message",
                 dechunker->limit >> 10);
        buffer_add(&dechunker->message, take_bytes(bytes, count));
        dechunker->length -= count;
        if (dechunker->length == 0)
            dechunker->length_bytes = 0;
    }
    return false;
}

void
chunks_write(Buffer *out, Text message)
{
    while (message.length > 0)
    {
        size_t length = message.length < UINT16_MAX ? message.length : UINT16_MAX;

        buffer_add_integer(out, length, 2);
        buffer_add(out, take_bytes(&message, length));
    }
    buffer_add_integer(out, 0, 2);
}
