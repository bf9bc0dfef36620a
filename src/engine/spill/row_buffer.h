/* row_buffer.h: rows of ids that are all written and then read, the first of them from memory. */
#ifndef ENGINE_ROW_BUFFER_H
#define ENGINE_ROW_BUFFER_H

#include "engine/spill/spool.h"

/* Empty when zeroed but for the engine and the width, which is at least 1. */
typedef struct RowBuffer
{
    Engine *engine;
    int width;
    int64 count;
    TermId *rows;
    int64 capacity; /* of those, in rows */
    Spool *rest;    /* NULL while they fit */
} RowBuffer;

/* Room for the next row, which the caller fills. */
extern TermId *row_buffer_append(RowBuffer *buffer);

/* Valid until the next call. */
static inline const TermId *
row_buffer_row(const RowBuffer *buffer, int64 number)
{
    return number < buffer->capacity ? buffer->rows + number * buffer->width
                                     : spool_row(buffer->rest, number - buffer->capacity);
}

/* Keeps a little of its memory, for the next rows. */
extern void row_buffer_clear(RowBuffer *buffer);

#endif
