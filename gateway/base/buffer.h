/* buffer.h: bytes that grow at their end. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/text.h"

/* All zeros is an empty one in request memory. */
typedef struct Buffer
{
    char *data;
    size_t length;
    size_t capacity;
    bool is_lasting; /* it outlives requests, and needs buffer_free */
} Buffer;

#define LASTING_BUFFER ((Buffer){.is_lasting = true})

/* Adds that many bytes, and returns them for the caller to fill. */
extern char *buffer_extend(Buffer *buffer, size_t count);

extern void buffer_add(Buffer *buffer, Text text);
extern void buffer_add_string(Buffer *buffer, const char *string);
extern void buffer_add_byte(Buffer *buffer, int byte);

/* Big-endian. */
extern void buffer_add_integer(Buffer *buffer, uint64_t number, int size);
extern void buffer_add_double(Buffer *buffer, double real);

/* For a lasting one. Clearing keeps its memory, unless that is large. */
extern void buffer_clear(Buffer *buffer);
extern void buffer_free(Buffer *buffer);

static inline Text
buffer_text(const Buffer *buffer)
{
    return (Text){buffer->data == NULL ? "" : buffer->data, buffer->length};
}

#endif
