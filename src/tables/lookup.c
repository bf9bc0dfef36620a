/* lookup.c: asks the source's indexes, until it pays to read it whole and index it here. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "tables/lookup.h"
#include "tables/pace.h"
#include "tables/values.h"
#include "value/id_set.h"

/* A span is this flag, where a vertex's edges start, and how many there are. */
#define SPAN_IS_KNOWN (UINT64CONST(1) << 63)
#define HALF_BITS 32

#define USUAL_DEGREE 8

/* A plan that knows of so many reads the table in the order of its pages. */
#define MANY_EDGES 2000

typedef struct EndSearch
{
    const EdgeEnd *end;
    const char *alias;
    const RowList *vertices;
    double rows; /* expected */
} EndSearch;

typedef struct TermSearch
{
    MappedGraph *graph;
    const SourceColumn *column;
    TermRange terms;
} TermSearch;

static const char *
end_condition(void *context, SqlParameters *parameters)
{
    const EndSearch *search = context;
    const EdgeEnd *end = search->end;

    parameters->shape_plan = search->rows > MANY_EDGES;
    return rows_condition(parameters, end->is_direct ? SOURCE_ALIAS : search->alias,
                          end->is_direct ? &end->columns : &end->vertices->source->key,
                          end->vertices, search->vertices);
}

/* found must have all the edges of each vertex that it has any of. It is used up. */
static void
group_by_vertex(MappedGraph *graph, EdgeEnd *end, RowList *found)
{
    uint64 *pairs = found->rows;

    for (int64 i = 0; i < found->count; i++)
        pairs[i] |= (end->vertex_rows.values[pairs[i]] - 1) << HALF_BITS;
    ids_sort(pairs, found->count);
    for (int64 first = 0, last = 0; first < found->count; first = last)
    {
        uint64 vertex = pairs[first] >> HALF_BITS;
        uint64 start = end->edges.count;

        query_tick();
        for (; last < found->count && pairs[last] >> HALF_BITS == vertex; last++)
            row_list_add(graph, &end->edges, (uint32) pairs[last]);
        cell_set(graph, &end->spans, (int64) vertex,
                 SPAN_IS_KNOWN | start << HALF_BITS | (last - first));
    }
    row_list_free(found);
}

/* The vertex of an edge that exists, or else -1. */
static inline int64
vertex_of(const Mapping *edges, const EdgeEnd *end, int64 row)
{
    return row_is_known_to_exist(edges, row) ? (int64) cell_get(&end->vertex_rows, row) - 1 : -1;
}

/* A counting sort, in which the low half of each span counts twice. */
static void
group_all(Mapping *edges, EdgeEnd *end)
{
    rows_select_all(edges, NULL);

    int64 count = edges->source->rows.count;
    int64 vertices = end->vertices->source->rows.count;

    cell_set(edges->graph, &end->spans, vertices, 0);
    end->edges.rows =
        mapped_grow(edges->graph, end->edges.rows, &end->edges.capacity, count, sizeof(uint64));

    uint64 *spans = memset(end->spans.values, 0, vertices * sizeof(uint64));

    for (int64 row = 0; row < count; row++)
        if (vertex_of(edges, end, row) >= 0)
            spans[vertex_of(edges, end, row)]++;
    end->edges.count = 0;
    for (int64 vertex = 0; vertex < vertices; vertex++)
    {
        int64 degree = (int64) spans[vertex];

        spans[vertex] = (uint64) end->edges.count << HALF_BITS;
        end->edges.count += degree;
    }
    for (int64 row = 0; row < count; row++)
    {
        int64 vertex = vertex_of(edges, end, row);

        CHECK_FOR_INTERRUPTS();
        if (vertex < 0)
            continue;
        end->edges.rows[(spans[vertex] >> HALF_BITS) + (uint32) spans[vertex]] = row;
        spans[vertex]++;
    }
    end->is_grouped = true;
}

static void
fetch_edges(Mapping *edges, EndSide side, int64 vertex)
{
    EdgeEnd *end = &edges->source->ends[side];
    double degree = edges->size > 0 && end->vertices->size > 0 ? edges->size / end->vertices->size
                                                               : USUAL_DEGREE;
    RowList vertices = rows_lacking(end->vertices, &end->spans, vertex,
                                    pace_keys(&edges->source->hop_pace, degree), true);

    if (edges->source->pace.is_whole ||
        pace_prefers_whole(&edges->source->hop_pace, edges, vertices.count,
                           (double) vertices.count * Max(degree, 1), key_is_indexed(&end->columns)))
        group_all(edges, end);
    else
    {
        wave_follow(end->vertices, vertex);

        RowList found = rows_select_at_end(edges, end, end_condition,
                                           &(EndSearch){end, end_aliases[side], &vertices,
                                                        (double) vertices.count * (degree - 1)});

        for (int64 i = 0; i < vertices.count; i++)
            cell_set(edges->graph, &end->spans, (int64) vertices.rows[i], SPAN_IS_KNOWN);
        group_by_vertex(edges->graph, end, &found);
    }
    row_list_free(&vertices);
}

static void
bring_forward(Mapping *edges, EndSide side, int64 vertex, RowList rows)
{
    const EdgeEnd *far = &edges->source->ends[!side];

    wave_follow(edges->source->ends[side].vertices, vertex);
    for (int64 i = 0; i < rows.count; i++)
        wave_add(far->vertices, (int64) far->vertex_rows.values[rows.rows[i]] - 1);
}

RowList
edges_at_vertex(Mapping *edges, EndSide side, int64 vertex)
{
    EdgeEnd *end = &edges->source->ends[side];

    if (unlikely(cell_get(&end->spans, vertex) == 0) && !end->is_grouped)
        fetch_edges(edges, side, vertex);

    uint64 span = cell_get(&end->spans, vertex) & ~SPAN_IS_KNOWN;

    if ((uint32) span == 0)
        return (RowList){0};

    RowList rows = {end->edges.rows + (span >> HALF_BITS), (uint32) span};

    if (!end->is_grouped && wave_has_changed(end->vertices, vertex))
        bring_forward(edges, side, vertex, rows);
    return rows;
}

static int
compare_postings(const void *left, const void *right)
{
    TermId one = ((const Posting *) left)->value;
    TermId other = ((const Posting *) right)->value;

    CHECK_FOR_INTERRUPTS();
    return (one > other) - (one < other);
}

static void
make_postings(Mapping *mapping, SourceColumn *column)
{
    rows_select_all(mapping, column);
    column->postings = mapped_grow(mapping->graph, NULL, &(int64){0},
                                   mapping->source->rows.count + 1, sizeof(Posting));
    for (int64 row = 0; row < mapping->source->rows.count; row++)
        if (row_is_known_to_exist(mapping, row))
            column->postings[column->posting_count++] =
                (Posting){row_term(mapping, row, column), row};
    qsort(column->postings, column->posting_count, sizeof(Posting), compare_postings);
}

static void
add_posted(Mapping *mapping, SourceColumn *column, TermRange terms, RowList *rows)
{
    int64 low = 0;

    if (column->postings == NULL)
        make_postings(mapping, column);
    for (int64 high = column->posting_count; low < high;)
    {
        int64 middle = (low + high) / 2;

        if (column->postings[middle].value < terms.first)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < column->posting_count && column->postings[low].value <= terms.last; low++)
        row_list_add(mapping->graph, rows, column->postings[low].row);
}

static const char *
term_condition(void *context, SqlParameters *parameters)
{
    const TermSearch *search = context;

    return column_within(search->graph, parameters, SOURCE_ALIAS, search->column, search->terms);
}

static void
add_rows_within(Mapping *mapping, SourceColumn *column, TermRange terms, RowList *rows)
{
    int64 place = terms.first == terms.last ? id_map_get(&column->last_places, terms.first) : 0;

    column->is_asked = true;
    if (place != 0)
    {
        for (; place != 0; place = (int64) cell_get(&column->earlier_places, place - 1) - 1)
            row_list_add(mapping->graph, rows, place - 1);
        return;
    }
    if (column->pace.is_whole ||
        pace_prefers_whole(&column->search_pace, mapping, 1, 0, column->is_indexed))
    {
        add_posted(mapping, column, terms, rows);
        return;
    }
    wave_begin(mapping->graph);

    RowList found = rows_select(mapping, term_condition,
                                &(TermSearch){mapping->graph, column, terms}, NO_ROW_LIMIT, NULL);

    column->search_pace.rows += (double) found.count;
    for (int64 i = 0; i < found.count; i++)
        row_list_add(mapping->graph, rows, found.rows[i]);
    row_list_free(&found);
}

/* In the dictionary, a range is either a whole tag or terms that happen to be neighbours. */
void
rows_with_terms(Mapping *mapping, SourceColumn *column, TermRange terms, RowList *rows)
{
    if (!term_in_dictionary(terms.first) || terms.last - terms.first > PG_INT32_MAX)
        add_rows_within(mapping, column, terms, rows);
    else
        for (TermId term = terms.first; term <= terms.last; term++)
        {
            query_tick();
            add_rows_within(mapping, column, (TermRange){term, term}, rows);
        }
}

void
note_places(Mapping *mapping, SourceColumn *column, const RowList *rows)
{
    for (int64 i = 0; i < rows->count; i++)
    {
        int64 row = (int64) rows->rows[i];

        query_tick();
        if (cell_get(&column->earlier_places, row) != 0)
            continue;

        int64 *last = id_map_enter(&column->last_places, row_term(mapping, row, column));

        cell_set(mapping->graph, &column->earlier_places, row, *last + 1);
        *last = row + 1;
    }
}
