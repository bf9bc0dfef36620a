/*
 * text.h: Unicode text as UTF-8 bytes and a length, whatever the locale.
 *
 * The text may hold U+0000. Bytes that are not UTF-8 read as U+FFFD, one at a time.
 */
#ifndef VALUE_TEXT_H
#define VALUE_TEXT_H

#include "lib/stringinfo.h"

/* Unlike the server's check, this allows U+0000. */
extern bool utf8_is_valid(const char *text, Size length);

/*
 * Reads the character at *position, which must be less than length, and moves past it.
 * Checks for interrupts, and so then do all the functions that go character by character.
 */
extern int32 utf8_next(const char *text, Size length, Size *position);

extern void utf8_append(StringInfo out, int32 character);

/* The number of characters. */
extern Size utf8_count(const char *text, Size length);

/* The bytes that the first count characters take; length if there are fewer. */
extern Size utf8_skip(const char *text, Size length, int64 count);

/* Java's white space, which leaves out the spaces that do not break. */
extern bool character_is_space(int32 character);

/* Append Unicode's full case mappings, in which one character may become several. */
extern void utf8_upper(StringInfo out, const char *text, Size length);
extern void utf8_lower(StringInfo out, const char *text, Size length);

extern bool utf8_equal_ignoring_case(const char *left, Size left_length, const char *right,
                                     Size right_length);

/* Orders by code point, as a negative number, zero or a positive one. */
static inline int
utf8_compare(const char *left, Size left_length, const char *right, Size right_length)
{
    int order = memcmp(left, right, Min(left_length, right_length));

    return order != 0 ? order : (left_length > right_length) - (left_length < right_length);
}

/* Where part first occurs in text, in linear time; NULL if it does not. */
extern const char *utf8_find(const char *text, Size length, const char *part, Size part_length);

/* Appends bytes, holding the buffer's growth to graticule.memory_limit. */
extern void text_append(StringInfo out, const char *text, Size length);

/* Appends the text as a quoted JSON string. */
extern void text_append_json(StringInfo out, const char *text, Size length);

/* A terminated copy for an error message: cut short if long, and valid whatever the bytes. */
extern char *text_excerpt(const char *text, Size length);

#endif
