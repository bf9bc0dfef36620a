/* fields.h: decodes forms and the values of headers, into request memory. */
#ifndef HTTP_FIELDS_H
#define HTTP_FIELDS_H

#include "base/text.h"

typedef struct Field
{
    struct Field *next;
    Text name;
    Text value;
} Field;

extern Text percent_decode(Text text);

/* Reads application/x-www-form-urlencoded, and puts its fields before others. */
extern Field *form_parse(Text text, Field *others);

/* The only value of that name, or no text. Fails if there are several. */
extern Text form_value(const Field *fields, const char *name);

/* A header's value before any ";", and one of the parameters after that. */
extern Text header_main_value(Text header);
extern Text header_parameter(Text header, const char *name);

/* Whether a list such as "keep-alive, Upgrade" holds the word. */
extern bool header_lists(Text header, const char *word);

/*
 * How much an Accept header wants a media type; 0 is not at all. Of equal qualities, a type that is
 * named ranks above one that a star stands for.
 */
extern int accept_rank(Text accept, const char *type);

typedef struct Part
{
    struct Part *next;
    Text type;      /* its Content-Type, or no text */
    Text file_name; /* or no text */
    Text content;
} Part;

/* Reads multipart/form-data. */
extern Part *multipart_parse(Text body, Text boundary);

/* Fails if it is malformed. */
extern Text base64_decode(Text text);

#endif
