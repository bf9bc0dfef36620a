/* reader.h: what the readers of geometry formats share. Not for use outside this folder. */
#ifndef GEOMETRY_READER_H
#define GEOMETRY_READER_H

#include "geometry/builder.h"
#include "geometry/io/formats.h"

/* Functions that take one and return bool return false after a failure that was not raised. */
typedef struct Reader
{
    const char *format; /* its name, for messages */
    const char *start, *next, *end;
    char **problem;
    GeometryBuilder builder;
    bool takes_any_type;
    bool has_crs; /* the GeoJSON geometry, or one of its members, has named its system */
} Reader;

extern void reader_init(Reader *reader, const char *format, const char *input, size_t length,
                        char **problem);

/* Reports a problem at the reader's position, as formats.h says. */
extern void reader_report(Reader *reader, int sqlstate, const char *format, ...)
    pg_attribute_printf(3, 4);

#define reader_fail(reader, ...)                                                                   \
    (reader_report(reader, ERRCODE_INVALID_TEXT_REPRESENTATION, __VA_ARGS__), false)

/* Opens a shape in the builder, unless it would be nested too deeply. */
extern bool reader_open(Reader *reader, GeometryType type);

/* Closes the open shape, unless it has too few points, or is a ring that is not closed. */
extern bool reader_close_path(Reader *reader);

extern bool reader_set_srid(Reader *reader, int64 srid);

/* The geometry if all went well and the input is used up; otherwise NULL. */
extern Geometry *reader_finish(Reader *reader, bool succeeded);

/* Reports a curve or a surface as unsupported, unless the reader takes any type. */
extern bool reader_admits(Reader *reader, GeometryType type);

/* Reads a decimal number, correctly rounded. False, with nothing read or reported, if none. */
extern bool reader_number(Reader *reader, double *number);

/* The readers behind geometry_parse, which carry on from the reader's position. */
extern bool read_wkt(Reader *reader);
extern bool read_hex_wkb(Reader *reader);
extern bool read_geojson(Reader *reader);

/* Skips white space, and returns the next character or NUL at the end. */
static inline char
reader_peek(Reader *reader)
{
    for (; reader->next < reader->end; reader->next++)
        if (*reader->next != ' ' && (*reader->next < '\t' || *reader->next > '\r'))
            return *reader->next;
    return '\0';
}

static inline bool
reader_accept(Reader *reader, char wanted)
{
    if (reader_peek(reader) != wanted)
        return false;
    reader->next++;
    return true;
}

static inline bool
reader_expect(Reader *reader, char wanted)
{
    return reader_accept(reader, wanted) || reader_fail(reader, "expected \"%c\"", wanted);
}

/* Takes a word in any case, without looking at what follows it. */
static inline bool
reader_accept_word(Reader *reader, const char *word)
{
    size_t length = strlen(word);

    reader_peek(reader);
    if ((size_t) (reader->end - reader->next) < length ||
        pg_strncasecmp(reader->next, word, length) != 0)
        return false;
    reader->next += length;
    return true;
}

#endif
