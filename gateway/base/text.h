/* text.h: a run of bytes that belongs to someone else. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define lengthof(array) (sizeof(array) / sizeof((array)[0]))

/* The arguments of "%.*s" that quote the start of a text in a message. */
#define EXCERPT(text) (int) ((text).length < 80 ? (text).length : 80), (text).data

typedef struct Text
{
    const char *data; /* NULL for no text at all */
    size_t length;
} Text;

static inline Text
text_of(const char *string)
{
    return (Text){string, string == NULL ? 0 : strlen(string)};
}

static inline Text
text_after(Text text, size_t count)
{
    return (Text){text.data + count, text.length - count};
}

static inline bool
text_is(Text text, const char *string)
{
    return text.data != NULL && text.length == strlen(string) &&
           memcmp(text.data, string, text.length) == 0;
}

extern bool text_is_any_case(Text text, const char *string);
extern bool text_is_among(Text text, const char *const *strings, size_t count);

/* Without the white space at its ends. */
extern Text text_trim(Text text);

/* Takes what stands before the separator from rest. After the last part, rest is no text. */
extern Text text_split(Text *rest, const char *separator);

/* A terminated copy in request memory. Fails if it holds a zero byte, which would cut it short. */
extern char *text_to_string(Text text);

/* Of the first character of a text that is not empty; 0 if that is not UTF-8. */
extern size_t utf8_character_size(Text text);

/* These take from the front of a binary message, and fail if it is too short. Big-endian. */
extern Text take_bytes(Text *rest, uint64_t count);
extern uint64_t take_unsigned(Text *rest, int size);
extern int64_t take_signed(Text *rest, int size);
extern double take_double(Text *rest);

#endif
