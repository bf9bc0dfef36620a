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

Text
formats_accepted(Text accept)
{
    int ranks[lengthof(formats)];
    Buffer names = {0};

    for (size_t i = 0; i < lengthof(formats); i++)
        ranks[i] = accept_rank(accept, formats[i].media_type);
    buffer_add_byte(&names, '{');
    for (;;)
    {
        size_t best = 0;

        for (size_t i = 1; i < lengthof(formats); i++)
            best = ranks[i] > ranks[best] ? i : best;
        if (ranks[best] == 0)
            break;
        buffer_add_string(&names, names.length > 1 ? "," : "");
        buffer_add_string(&names, formats[best].name);
        ranks[best] = 0;
    }
    buffer_add_byte(&names, '}');
    return buffer_text(&names);
}

const char *
format_content_type(Text name, Text accept)
{
    const char *best = "application/octet-stream";
    int best_rank = 0;

    for (size_t i = 0; i < lengthof(formats); i++)
    {
        int rank = text_is(name, formats[i].name) ? accept_rank(accept, formats[i].media_type) : 0;

        if (rank > best_rank)
        {
            best = formats[i].media_type;
            best_rank = rank;
        }
    }
    return strncmp(best, "text/", 5) == 0 ? memory_format("%s; charset=utf-8", best) : best;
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
