/* buffer.c: grows buffers by doubling. */
#include <stdlib.h>

#include "base/buffer.h"
#include "base/failure.h"
#include "base/memory.h"

#define FIRST_CAPACITY 256
#define KEPT_CAPACITY 131072

static void
grow(Buffer *buffer, size_t needed)
{
    size_t capacity = buffer->capacity == 0 ? FIRST_CAPACITY : 2 * buffer->capacity;

    capacity = capacity < needed ? needed : capacity;

    char *data = buffer->is_lasting ? realloc(buffer->data, capacity) : memory_take(capacity);

    if (data == NULL)
        fail(OUT_OF_MEMORY, "the gateway is out of memory");
    if (!buffer->is_lasting && buffer->length > 0)
        memcpy(data, buffer->data, buffer->length);
    buffer->data = data;
    buffer->capacity = capacity;
}

char *
buffer_extend(Buffer *buffer, size_t count)
{
    if (buffer->data == NULL || count > buffer->capacity - buffer->length)
        grow(buffer, buffer->length + count);
    buffer->length += count;
    return buffer->data + buffer->length - count;
}

void
buffer_add(Buffer *buffer, Text text)
{
    if (text.length > 0)
        memcpy(buffer_extend(buffer, text.length), text.data, text.length);
}

void
buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

void
buffer_add_byte(Buffer *buffer, int byte)
{
    *buffer_extend(buffer, 1) = (char) byte;
}

void
buffer_add_integer(Buffer *buffer, uint64_t number, int size)
{
    char *bytes = buffer_extend(buffer, size);

    for (int i = size - 1; i >= 0; i--, number >>= 8)
        bytes[i] = (char) number;
}

void
buffer_add_double(Buffer *buffer, double real)
{
    uint64_t bits;

    memcpy(&bits, &real, sizeof bits);
    buffer_add_integer(buffer, bits, 8);
}

void
buffer_clear(Buffer *buffer)
{
    if (buffer->capacity > KEPT_CAPACITY)
        buffer_free(buffer);
    buffer->length = 0;
}

void
buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = LASTING_BUFFER;
}
