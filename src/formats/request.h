/* request.h: what the reader of a file format is given. */
#ifndef FORMATS_REQUEST_H
#define FORMATS_REQUEST_H

#include "formats/input.h"
#include "formats/load_options.h"
#include "store/graph.h"

typedef struct LoadRequest
{
    Graph *graph;            /* open for writing, and of the format's model */
    Input *input;            /* NULL for the rows of a query */
    const char *base_iri;    /* or NULL */
    const char *named_graph; /* or NULL */
    LoadOptions options;
    StringInfo warning; /* for a caller that may run the load again, and so must warn later */
} LoadRequest;

static inline void
load_warn(const LoadRequest *request, const char *message)
{
    if (request->warning != NULL)
        appendStringInfoString(request->warning, message);
    else
        ereport(WARNING, (errmsg("%s", message)));
}

#endif
