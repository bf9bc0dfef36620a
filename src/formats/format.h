/* format.h: the file formats that graphs are loaded from and exported to. */
#ifndef FORMATS_FORMAT_H
#define FORMATS_FORMAT_H

#include "formats/rdf/writer.h"
#include "formats/request.h"

typedef struct Format
{
    const char *name;
    const char *title;      /* as messages spell it */
    const char *endings[4]; /* of file names, without the dot */
    GraphModel model;
    int64 (*load)(const LoadRequest *request); /* returns the elements or quads added */
    void (*export)(Graph *graph, Sink *sink);  /* of property graphs */

    /* How an RDF format is written. */
    RdfLayout layout;
    bool holds_named_graphs;
} Format;

/* Both ignore case, and raise 22023 if there is no such format. A final ".gz" is passed over. */
extern const Format *format_named(const char *name);
extern const Format *format_of_path(const char *path);

/* Both check that the format suits the graph. format_load closes the input. */
extern int64 format_load(const Format *format, const LoadRequest *request);
extern void format_export(const Format *format, Graph *graph, Sink *sink);

/* The same for one graph of a dataset: named_graph is its IRI, or "default". NULL is for all. */
extern void format_export_part(const Format *format, Graph *graph, const char *named_graph,
                               Sink *sink);

#endif
