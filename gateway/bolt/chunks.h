/* chunks.h: Bolt's framing. A message is chunks, each after its length, and then an empty one. */
#ifndef BOLT_CHUNKS_H
#define BOLT_CHUNKS_H

#include "base/buffer.h"
#include "net/inbox.h"

typedef struct Dechunker
{
    Buffer message;   /* lasting */
    size_t limit;     /* of a message's size */
    int length_bytes; /* of the next chunk's two, how many have come */
    size_t length;    /* of what is still to come of this chunk */
} Dechunker;

/* Consumes bytes until a message is whole. Then returns true, and the caller clears the message. */
extern bool dechunk(Dechunker *dechunker, Text *bytes);

extern void chunks_write(Buffer *out, Text message);

#endif
