/* to_rdf.h: loads expanded JSON-LD as quads. */
#ifndef JSONLD_TO_RDF_H
#define JSONLD_TO_RDF_H

#include "formats/jsonld/expand.h"

typedef struct QuadMaker
{
    Processor *processor;
    ValueMap *odd_labels; /* the blank nodes whose labels other formats could not write */
    bool is_muted;        /* within a graph whose name is no IRI */
} QuadMaker;

/* Expands a document, or an item of one that is an array, and loads what it says. */
extern void jsonld_load_value(QuadMaker *maker, const ActiveContext *active, const Json *json,
                              bool is_whole_document);

#endif
