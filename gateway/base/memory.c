/* memory.c: a stack of blocks for each thread. */
#include <stdalign.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/failure.h"
#include "base/memory.h"
#include "base/options.h"

/* The fuzzers make it 0, so that the sanitizers guard each piece by itself. */
#ifndef BLOCK_SIZE
#define BLOCK_SIZE 16384
#endif

typedef struct Block
{
    struct Block *below;
    size_t size;
    size_t used;
    size_t total; /* with the sizes of those below */
    alignas(max_align_t) char data[];
} Block;

static _Thread_local Block *top;

static void
add_block(size_t size)
{
    size_t limit = (size_t) MEMORY_PER_MESSAGE_BYTE * options.max_message;
    size_t total = top == NULL ? 0 : top->total;

    if (size > limit - total)
        fail(TOO_LARGE, "a message or a row needs more than %zu MB once it is decoded",
             limit >> 20);

    Block *block = malloc(sizeof(Block) + size);

    if (block == NULL)
        fail(OUT_OF_MEMORY, "the gateway is out of memory");
    *block = (Block){top, size, 0, total + size};
    top = block;
}

void *
memory_take(size_t size)
{
    size_t start = top == NULL ? 0 : (top->used + 7) & ~(size_t) 7;

    if (top == NULL || start > top->size || size > top->size - start)
    {
        add_block(size > BLOCK_SIZE ? size : BLOCK_SIZE);
        start = 0;
    }
    top->used = start + size;
    return top->data + start;
}

char *
memory_copy(Text text)
{
    char *copy = memory_take(text.length + 1);

    if (text.length > 0)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return copy;
}

char *
memory_format(const char *format, ...)
{
    char brief[64];
    va_list arguments;

    va_start(arguments, format);

    size_t length = vsnprintf(brief, sizeof brief, format, arguments);

    va_end(arguments);
    if (length < sizeof brief)
        return memory_copy((Text){brief, length});

    char *string = memory_take(length + 1);

    va_start(arguments, format);
    vsnprintf(string, length + 1, format, arguments);
    va_end(arguments);
    return string;
}

MemoryMark
memory_mark(void)
{
    return (MemoryMark){top, top == NULL ? 0 : top->used};
}

void
memory_release(MemoryMark mark)
{
    while (top != mark.block)
    {
        Block *block = top;

        top = block->below;
        free(block);
    }
    if (top != NULL)
        top->used = mark.used;
}

void
memory_release_all(void)
{
    memory_release((MemoryMark){0});
}
