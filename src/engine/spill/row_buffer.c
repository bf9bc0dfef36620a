/* row_buffer.c: keeps rows in an array up to a share of memory, and the rest in a spool. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "base/settings.h"
#include "engine/spill/row_buffer.h"

/* Of graticule.memory_limit, since a statement has several buffers. */
#define MEMORY_SHARE 16

#define KEPT_BYTES 8192

static Size
array_bytes(const RowBuffer *buffer)
{
    return buffer->capacity * buffer->width * sizeof(TermId);
}

static void
make_room(RowBuffer *buffer)
{
    if (2 * array_bytes(buffer) / 1024 > (Size) Min(work_mem, setting_memory_limit / MEMORY_SHARE))
    {
        buffer->rest = spool_create(buffer->engine, buffer->width);
        return;
    }

    MemoryContext caller = MemoryContextSwitchTo(buffer->engine->context);

    buffer->rows = array_grow(buffer->rows, &buffer->capacity, buffer->count + 1,
                              buffer->width * sizeof(TermId));
    MemoryContextSwitchTo(caller);
}

TermId *
row_buffer_append(RowBuffer *buffer)
{
    if (buffer->count == buffer->capacity)
        make_room(buffer);
    buffer->count++;
    return buffer->rest != NULL ? spool_append(buffer->rest)
                                : buffer->rows + (buffer->count - 1) * buffer->width;
}

void
row_buffer_clear(RowBuffer *buffer)
{
    if (buffer->rest != NULL)
        spool_free(buffer->rest);
    buffer->rest = NULL;
    buffer->count = 0;
    if (array_bytes(buffer) > KEPT_BYTES)
    {
        pfree(buffer->rows);
        *buffer = (RowBuffer){buffer->engine, buffer->width};
    }
}
