/* input.h: the bytes of a document, from memory or a server file, through a sliding window. */
#ifndef FORMATS_INPUT_H
#define FORMATS_INPUT_H

#include "datatype/timestamp.h"

#include "base/position.h"

/* The most that a reader may hold in the window at once: one token, line or record. */
#define INPUT_WINDOW_LIMIT ((size_t) 256 * 1024 * 1024)

/*
 * The window is [next, end). It starts empty, holds only whole and valid UTF-8 characters (U+0000
 * among them), never a leading byte-order mark, and is followed by a zero byte. A reader consumes
 * input by advancing next. An input lives in the memory context in which it was opened, and its
 * file is closed with that context at the latest.
 */
typedef struct Input
{
    const char *next;
    const char *end;
    const char *format; /* for messages: "invalid <format> at line ..."; set by the reader */
    bool is_text;   /* it came as SQL text or is converted, so it is UTF-8 whatever it declares */
    bool unchecked; /* set before the first fill to get the bytes as they are */
} Input;

/* The bytes must outlive the input. */
extern Input *input_open_bytes(const char *bytes, size_t length, bool is_text);

/* Opens a plain or gzipped file. Needs the privileges of pg_read_server_files. */
extern Input *input_open_file(const char *path);

/* The same for a large object, which the caller must be allowed to read. */
extern Input *input_open_large_object(Oid object);

/* Before the first fill: has the bytes converted from an encoding, by the server's number for it.
 */
extern void input_set_encoding(Input *input, int encoding);

/* The end of a message about bytes that are not UTF-8. */
#define ENCODING_ADVICE "save the file as UTF-8, or name its encoding in the option \"encoding\""

extern void input_close(Input *input);

/*
 * Keeps [next, end), possibly at another address, and appends more; false at the end of input.
 * The window at least doubles, so a reader that scans an unfinished token again stays linear.
 * Checks for interrupts, and reports progress every few seconds.
 */
extern bool input_fill(Input *input);

/* True once in every few seconds. *reported must start as zero. */
extern bool progress_is_due(TimestampTz *reported);

/* Consumes a line, which stays in the window until the next fill. Its LF or CRLF is left off. */
extern bool input_read_line(Input *input, const char **line, size_t *length);

/* Where a byte of the window lies. Cheap when successive calls move forwards. */
extern TextPosition input_position(Input *input, const char *at);

/* Both raise 22P02: "invalid <format> at line L, column C: <cause>". */
#define input_fail(input, at, ...) input_fail_at(input, input_position(input, at), __VA_ARGS__)
#define input_fail_at(input, position, ...) input_raise(input, position, psprintf(__VA_ARGS__))
extern void input_raise(const Input *input, TextPosition position, const char *cause)
    __attribute__((noreturn));

#endif
