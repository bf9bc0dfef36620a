/* position.h: places in a query or a file, for messages. */
#ifndef VALUE_POSITION_H
#define VALUE_POSITION_H

/* Both count from 1, and a column is a character. */
typedef struct TextPosition
{
    int64 line;
    int64 column;
} TextPosition;

/* Where end lies, if start is at position. */
extern TextPosition position_advance(TextPosition position, const char *start, const char *end);

#endif
