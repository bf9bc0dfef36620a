/* position.h: places in a query or a file, for messages. */
#ifndef VALUE_POSITION_H
#define VALUE_POSITION_H

/* Both count from 1, and a column is a character. */
typedef struct SourcePosition
{
    int64 line;
    int64 column;
} SourcePosition;

/* Where end lies, if start is at position. */
extern SourcePosition position_advance(SourcePosition position, const char *start, const char *end);

#endif
