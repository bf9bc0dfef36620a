/* property.h: the readers and writers of property graphs, for the format table. */
#ifndef FORMATS_PROPERTY_H
#define FORMATS_PROPERTY_H

#include "formats/request.h"
#include "formats/sink.h"

extern int64 csv_load(const LoadRequest *request);
extern int64 graphson_load(const LoadRequest *request);
extern int64 graphml_load(const LoadRequest *request);

/* csv_export writes the other two one after the other. */
extern void csv_export(Graph *graph, Sink *sink);
extern void csv_export_vertices(Graph *graph, Sink *sink);
extern void csv_export_edges(Graph *graph, Sink *sink);
extern void graphson_export(Graph *graph, Sink *sink);
extern void graphml_export(Graph *graph, Sink *sink);
extern void dot_export(Graph *graph, Sink *sink);

/* GraphML has six types. An attribute "type" of this namespace on a key names any of ours. */
#define GRAPHML_TYPE_NAMESPACE "urn:graticule:graphml"

#endif
