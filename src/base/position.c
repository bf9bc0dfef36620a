/* position.c: counts lines and columns. */
#include "graticule.h"

#include "base/position.h"

TextPosition
position_advance(TextPosition position, const char *start, const char *end)
{
    for (const char *newline; (newline = memchr(start, '\n', end - start)) != NULL;)
    {
        position = (TextPosition){position.line + 1, 1};
        start = newline + 1;
    }
    for (; start < end; start++)
        position.column += (*start & 0xC0) != 0x80;
    return position;
}
