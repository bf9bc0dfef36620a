/* formats.h: media types, and the extension's names for them. */
#ifndef SPARQL_FORMATS_H
#define SPARQL_FORMATS_H

#include "base/text.h"

typedef struct Format
{
    const char *media_type;
    const char *name;
    const char *extension; /* of a file that can be loaded; NULL for a format of results */
    bool has_graphs;       /* a document may name graphs of its own */
} Format;

/* The names of those that an Accept header allows, best first, as an array in SQL's notation. */
extern Text formats_accepted(Text accept);

/* The Content-Type for a document in the format that the extension chose from those. */
extern const char *format_content_type(Text name, Text accept);

/* For a document to load, by its Content-Type or else its file's name. NULL if neither is known. */
extern const Format *format_of_document(Text content_type, Text file_name);

#endif
