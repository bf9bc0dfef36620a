/* names.h: the IRIs that a query's ids, labels and column names stand for. */
#ifndef FORMATS_QUERY_NAMES_H
#define FORMATS_QUERY_NAMES_H

#include "formats/property/builder.h"
#include "formats/rdf/load.h"
#include "value/rdf/text_map.h"

typedef struct RowNames
{
    GraphBuilder *builder; /* for errors and options */
    RdfLoad *load;
    TextMap *namespaces; /* by prefix, for those met so far */
} RowNames;

/* What a plain name is of. Without a base, that decides its namespace. */
typedef enum NameKind
{
    NAME_OF_VERTEX,
    NAME_OF_EDGE,
    NAME_OF_KEY
} NameKind;

/* Reads an IRI, a prefixed name, a blank node's label or a plain name. The result may point into
 * it. */
extern RdfTerm row_name_read(RowNames *names, Value name, NameKind kind);

#endif
