/* view_state.h: the inside of a View, for the files that implement view.h. */
#ifndef GREMLIN_VIEW_STATE_H
#define GREMLIN_VIEW_STATE_H

#include "gremlin/exec/run.h"
#include "store/cursor.h"

/* A computed vertex property. */
typedef struct Overlay
{
    Value name;
    TermId key;
    ValueMap *facts; /* by vertex, each an opaque Fact */
} Overlay;

typedef struct View
{
    bool is_rdf;
    TermId label_predicate; /* TERM_NONE in an RDF graph without types */
    List *overlays;
    List *unpacked; /* of incidence.h */
    double unpacked_size;
    FactCursor *labels;
    TermId *label_buffer;
    int64 label_capacity;
    struct Access *all_properties;
    uint64 computed; /* how many properties the overlays have */
} View;

#endif
