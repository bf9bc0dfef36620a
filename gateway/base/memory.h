/* memory.h: request memory, which a thread takes piece by piece and gives back all at once. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/text.h"

/* A request may take this many times the limit on a message, once it is decoded. */
#define MEMORY_PER_MESSAGE_BYTE 32

typedef struct MemoryMark
{
    struct Block *block;
    size_t used;
} MemoryMark;

/* Not cleared. Fails past the limit. */
extern void *memory_take(size_t size);

/* These add a zero byte. */
extern char *memory_copy(Text text);
extern char *memory_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Frees all that was taken since the mark, or all that the thread took. */
extern MemoryMark memory_mark(void);
extern void memory_release(MemoryMark mark);
extern void memory_release_all(void);

#endif
