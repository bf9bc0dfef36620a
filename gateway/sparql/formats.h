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

/* Only the extension knows a query's form, so it is offered a format for each. Either may be NULL.
 */
typedef struct Offer
{
    const Format *results;
    const Format *graph;
} Offer;

/* The best that an Accept header allows. */
extern Offer formats_accepted(Text accept);

/* As an array in SQL's notation. */
extern Text offer_names(Offer offer);

/* For the one that the extension chose. */
extern const char *offer_content_type(Offer offer, Text name);

/* For a document to load, by its Content-Type or else its file's name. NULL if neither is known. */
extern const Format *format_of_document(Text content_type, Text file_name);

#endif
