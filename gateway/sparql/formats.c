/* formats.c: content negotiation. */
#include "base/buffer.h"
#include "base/memory.h"
#include "http/fields.h"
#include "sparql/formats.h"

/* Where a client likes several equally, the earlier wins. */
static const Format formats[] = {
    {"application/sparql-results+json", "json"},
    {"application/sparql-results+xml", "xml"},
    {"text/csv", "csv"},
    {"text/tab-separated-values", "tsv"},
    {"text/turtle", "turtle", "ttl"},
    {"application/n-triples", "ntriples", "nt"},
    {"application/rdf+xml", "rdfxml", "rdf"},
    {"application/ld+json", "jsonld", "jsonld"},
    {"application/trig", "trig", "trig", true},
    {"application/n-quads", "nquads", "nq", true},

    {"application/json", "json"},
    {"application/xml", "xml"},
    {"application/xml", "rdfxml", "owl"},
    {"application/x-turtle", "turtle", "ttl"},
    {"application/turtle", "turtle", "ttl"},
    {"text/n3", "turtle", "n3"},
    {"text/plain", "ntriples", "nt"},
};

static const Format *
best_format(Text accept, bool for_graph)
{
    const Format *best = NULL;
    int best_rank = 0;

    for (const Format *format = formats; format < formats + lengthof(formats); format++)
    {
        int rank = (format->extension != NULL) == for_graph && !format->has_graphs
                       ? accept_rank(accept, format->media_type)
                       : 0;

        if (rank > best_rank)
        {
            best = format;
            best_rank = rank;
        }
    }
    return best;
}

Offer
formats_accepted(Text accept)
{
    return (Offer){best_format(accept, false), best_format(accept, true)};
}

Text
offer_names(Offer offer)
{
    Buffer names = {0};

    buffer_add_byte(&names, '{');
    buffer_add_string(&names, offer.results != NULL ? offer.results->name : "");
    buffer_add_string(&names, offer.results != NULL && offer.graph != NULL ? "," : "");
    buffer_add_string(&names, offer.graph != NULL ? offer.graph->name : "");
    buffer_add_byte(&names, '}');
    return buffer_text(&names);
}

const char *
offer_content_type(Offer offer, Text name)
{
    const char *type =
        (offer.results != NULL && text_is(name, offer.results->name) ? offer.results : offer.graph)
            ->media_type;

    return strncmp(type, "text/", 5) == 0 ? memory_format("%s; charset=utf-8", type) : type;
}

const Format *
format_of_document(Text content_type, Text file_name)
{
    Text media_type = header_main_value(content_type);
    Text extension = {0};

    while (file_name.data != NULL)
        extension = text_split(&file_name, ".");

    /* A program that uploads a file often calls it plain text, whatever it holds. */
    for (size_t i = 0; i < lengthof(formats); i++)
        if (formats[i].extension != NULL && text_is_any_case(extension, formats[i].extension) &&
            (text_is(media_type, "text/plain") || text_is(media_type, "application/octet-stream") ||
             media_type.length == 0))
            return &formats[i];
    for (size_t i = 0; i < lengthof(formats); i++)
        if (formats[i].extension != NULL && text_is_any_case(media_type, formats[i].media_type))
            return &formats[i];
    return NULL;
}
