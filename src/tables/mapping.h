/*
 * mapping.h: what one call knows of a graph's sources, and what it has read of them.
 *
 * A source is locked and described only when the call first needs it. Nothing here outlives the
 * call, so nothing that one role has read can reach another.
 */
#ifndef TABLES_MAPPING_H
#define TABLES_MAPPING_H

#include "formats/sql_value.h"
#include "store/mapped.h"
#include "tables/catalog.h"
#include "tables/row_index.h"

/* A number for each row, or 0 where none is known yet. */
typedef struct Cells
{
    uint64 *values;
    int64 capacity;
} Cells;

/* Numbers of rows. */
typedef struct RowList
{
    uint64 *rows;
    int64 count;
    int64 capacity;
} RowList;

/* How much has been read along one way into a source; see pace.h. */
typedef struct Pace
{
    int queries;
    int64 keys;
    double rows;
    bool is_whole;
} Pace;

typedef struct Posting
{
    TermId value;
    int64 row;
} Posting;

typedef struct SourceColumn
{
    const char *name; /* quoted */
    TermId key;
    Oid type; /* not a domain */
    int32 modifier;
    Oid collation;
    bool is_readable;
    bool is_never_null;
    bool is_indexed; /* it leads an index */
    bool is_unique;
    SqlConversion *conversion; /* made on first use */

    bool is_asked; /* for some row, so that every later query brings it too */
    Cells terms;
    Pace pace;         /* of reading it by rows */
    Pace search_pace;  /* of finding rows by it */
    Posting *postings; /* once it is whole and has been searched: by value */
    int64 posting_count;

    /* The rows that spatial searches have found: the last of each value, and the one before it. */
    IdMap last_places;
    Cells earlier_places;
} SourceColumn;

/* An edge without a key is known by both its ends and a number. */
typedef struct KeyColumns
{
    int count;
    SourceColumn *columns[2 * MAX_KEY_COLUMNS + 1];
} KeyColumns;

typedef struct EdgeEnd
{
    struct Mapping *vertices; /* NULL if their label is not mapped */
    KeyColumns columns;
    KeyColumns targets; /* the vertices' columns that they refer to */
    bool is_direct;     /* they spell the vertex's id, so that no join is needed to find it */

    Cells vertex_rows; /* by edge, plus one */
    Cells spans;       /* by vertex, into edges */
    RowList edges;
    bool is_grouped; /* every span is known */
} EdgeEnd;

typedef enum Verdict
{
    VERDICT_UNKNOWN,
    VERDICT_YES,
    VERDICT_NO
} Verdict;

/* The part of a mapping that mapping_open makes. */
typedef struct OpenSource
{
    const char *relation; /* for FROM */
    const char *keyed;    /* the same, or a subquery that adds a column of the key */
    bool is_foreign;      /* it or a partition is */
    bool is_table;        /* its indexes can be known */
    SourceColumn *columns;
    int column_count;
    KeyColumns key;
    EdgeEnd ends[2];

    RowList rows; /* the element of each; see rows.h */
    Cells notes;  /* by row: whether it exists, and the last query that gave it */
    RowIndex index;
    int64 indexed;        /* the rows that it has so far */
    const void *only_way; /* along which all the rows were read, if no two of its queries overlap */
    RowList met;          /* those that a search has come to, each with its wave in the high half */
    Cells met_at;         /* by row: its place there, plus one */
    Pace pace;            /* of reading it by its key */
    Pace hop_pace;        /* and by either end */
    int64 count;          /* plus one, once it has been counted */
} OpenSource;

typedef struct Mapping
{
    MappedGraph *graph;
    const MappingDefinition *definition;
    int number;
    TermId label;
    Verdict is_readable;
    double size; /* of the table, or 0 if that is not known. Not to be shown */
    Verdict shows_size;
    OpenSource *source;
} Mapping;

struct MappedGraph
{
    Graph *graph;
    Snapshot snapshot;
    MemoryContext memory;
    Mapping *mappings;
    int count;
    Mapping *last_named; /* by an id that was looked up */
    TermTable terms;
    StringInfoData spelling; /* of the last id that was worked out */
    uint64 queries;
    uint32 wave; /* of the rows that are being met */
};

extern MappedGraph *mapped_graph_open(Graph *handle, Oid schema, Snapshot snapshot);

/* The labels or keys that the caller can see, by their tag, in no order and perhaps twice. */
extern int mapped_list_names(MappedGraph *graph, TermTag tag, TermId **names);

static inline bool
mapping_is_edge(const Mapping *mapping)
{
    return mapping->definition->is_edge;
}

/* The vertices at one end of edges, or NULL. */
static inline Mapping *
mapping_end(const Mapping *edges, EndSide side)
{
    int number = edges->definition->ends[side].vertices;

    return number < 0 ? NULL : &edges->graph->mappings[number];
}

/* Edges give nothing while either of their ends' labels is not mapped. */
static inline bool
mapping_is_dormant(const Mapping *mapping)
{
    return mapping_is_edge(mapping) &&
           (mapping_end(mapping, END_FROM) == NULL || mapping_end(mapping, END_TO) == NULL);
}

/* Whether the caller may read its keys, and those of its ends. It takes no lock. */
extern bool mapping_is_readable(Mapping *mapping);

/* Raises 42501 for a mapping that is not readable, or else for a column that is not. */
extern _Noreturn void mapping_refuse(Mapping *mapping, const SourceColumn *column);

/* How many rows to expect. It tells nothing of those that the caller cannot see. */
extern double mapping_estimate(Mapping *mapping);

extern OpenSource *mapping_describe(Mapping *mapping);

static inline OpenSource *
mapping_open(Mapping *mapping)
{
    return likely(mapping->source != NULL) ? mapping->source : mapping_describe(mapping);
}

/* NULL if there is none, and then the source need not be opened. It may not be readable. */
extern SourceColumn *mapping_column(Mapping *mapping, TermId key);

/* As array_grow, in the graph's memory, and with zeros in the new part. */
extern void *mapped_grow(MappedGraph *graph, void *array, int64 *capacity, int64 needed, Size size);

#endif
