/* position.c: counts lines and columns. */
#include "graticule.h"

#include "base/position.h"

SourcePosition
position_advance(SourcePosition position, const char *start, const char *end)
{
    for (const char *newline; (newline = memchr(start, '\n', end - start)) != NULL;)
    {
        position = (SourcePosition){position.line + 1, 1};
        start = newline + 1;
    }
    for (; start < end; start++)
        position.column += (*start & 0xC0) != 0x80;
    return position;
}
