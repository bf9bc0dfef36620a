/*
 * mapped.h: how the store reaches the facts of a graph over tables. Private to src/store and
 * src/tables, which gives the methods.
 *
 * Such a graph stores nothing. Its dictionary gives an id to whatever it is asked for, and its
 * cursors run SQL.
 */
#ifndef STORE_MAPPED_H
#define STORE_MAPPED_H

#include "utils/snapshot.h"

#include "geometry/box.h"
#include "store/dictionary/term_table.h"
#include "store/graph_types.h"

struct Key;

typedef struct MappedGraph MappedGraph;
typedef struct MappedScan MappedScan;

typedef struct MappedMethods
{
    MappedGraph *(*open)(Graph *graph, Oid schema, Snapshot snapshot);

    /* The OIDs of the views that keep mappings, even of ones that have been altered. */
    List *(*list_views)(Oid schema);

    TermId (*find_term)(MappedGraph *graph, const TermProbe *probe);
    TermEntry (*read_term)(MappedGraph *graph, uint64 number);

    /* Selects the keys from start to high, which agree in bound columns, and moves to low. */
    MappedScan *(*scan_open)(MappedGraph *graph, FactOrder order, int wanted);
    void (*scan_close)(MappedScan *scan);
    void (*scan_place)(MappedScan *scan, const struct Key *start, const struct Key *high,
                       const struct Key *low);
    int (*scan_read)(MappedScan *scan, uint64 *const *columns, int room);
    int64 (*scan_count)(MappedScan *scan);
    int64 (*scan_estimate)(MappedScan *scan);

    /* As spatial_find, in no order and perhaps twice, in the current memory context. */
    int64 (*find_places)(MappedGraph *graph, TermId key, Box box, int64 limit, TermId **terms);
    List *(*list_srids)(MappedGraph *graph);
} MappedMethods;

/* Set when the library is loaded. */
extern const MappedMethods *mapped_methods;

#endif
