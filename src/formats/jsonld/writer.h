/* writer.h: writes JSON-LD in expanded form. */
#ifndef JSONLD_WRITER_H
#define JSONLD_WRITER_H

#include "formats/sink.h"
#include "store/graph.h"

typedef struct JsonLdWriter JsonLdWriter;

extern JsonLdWriter *jsonld_writer_begin(Graph *graph, Sink *sink);

/* Says that the facts to come are stored ones, so that their lists can be looked up. */
extern void jsonld_writer_use_lists(JsonLdWriter *writer);

/*
 * Any order will do, though a node is written once only if its facts come together, by predicate,
 * and before those of the graph that it names. What JSON-LD cannot hold raises 22000.
 */
extern void jsonld_writer_add(JsonLdWriter *writer, const Fact *fact);

extern void jsonld_writer_end(JsonLdWriter *writer);

#endif
