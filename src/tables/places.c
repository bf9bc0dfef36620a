/* places.c: searches each geometry column for a box. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "geometry/geometry.h"
#include "geometry/typmod.h"
#include "tables/lookup.h"
#include "tables/places.h"
#include "tables/values.h"

/* What list_srids gives for a column that may hold any. */
#define ANY_SRID (-1)

typedef struct PlaceSearch
{
    Box box;
    int64 limit;
    const SourceColumn *column;
    TermId *terms;
    int64 count;
    int64 capacity;
} PlaceSearch;

typedef bool (*ColumnVisitor)(void *context, Mapping *mapping, SourceColumn *column);

/* Visits the readable columns under a key, or under any, that may hold geometries. */
static bool
each_spatial_column(MappedGraph *graph, TermId key, ColumnVisitor visit, void *context)
{
    for (Mapping *mapping = graph->mappings; mapping < graph->mappings + graph->count; mapping++)
    {
        if (!mapping_is_readable(mapping) || (key != TERM_NONE && !mapping_column(mapping, key)))
            continue;
        for (int i = 0; i < mapping_open(mapping)->column_count; i++)
        {
            SourceColumn *column = &mapping->source->columns[i];

            if (column->is_readable && (key == TERM_NONE || column->key == key) &&
                column_may_hold(column, term_tag_range(TAG_GEOMETRY)) &&
                !visit(context, mapping, column))
                return false;
        }
    }
    return true;
}

static const char *
box_condition(void *context, SqlParameters *parameters)
{
    const PlaceSearch *search = context;

    return column_meets_box(parameters, SOURCE_ALIAS, search->column, search->box);
}

static bool
search_column(void *context, Mapping *mapping, SourceColumn *column)
{
    PlaceSearch *search = context;
    bool is_cut;

    if (!column_is_geometry(column))
        return false;
    search->column = column;
    column->is_asked = true;
    wave_begin(mapping->graph);

    RowList found =
        rows_select(mapping, box_condition, search,
                    search->limit >= PG_INT32_MAX ? NO_ROW_LIMIT : search->limit + 1, &is_cut);

    if (!is_cut)
        note_places(mapping, column, &found);
    search->terms =
        array_grow(search->terms, &search->capacity, search->count + found.count, sizeof(TermId));
    for (int64 i = 0; i < found.count; i++)
    {
        search->terms[search->count] = row_term(mapping, (int64) found.rows[i], column);
        search->count += term_tag(search->terms[search->count]) == TAG_GEOMETRY;
    }
    row_list_free(&found);
    return !is_cut;
}

int64
mapped_find_places(MappedGraph *graph, TermId key, Box box, int64 limit, TermId **terms)
{
    PlaceSearch search = {box, limit};
    bool is_complete = each_spatial_column(graph, key, search_column, &search);

    *terms = search.terms;
    return is_complete ? search.count : -1;
}

static bool
add_srid(void *context, Mapping *mapping, SourceColumn *column)
{
    List **srids = context;
    int32 srid = column_is_geometry(column) ? typmod_srid(column->modifier) : SRID_UNKNOWN;

    *srids = list_append_unique_int(*srids, srid == SRID_UNKNOWN ? ANY_SRID : srid);
    return true;
}

List *
mapped_list_srids(MappedGraph *graph)
{
    List *srids = NIL;

    each_spatial_column(graph, TERM_NONE, add_srid, &srids);
    return srids;
}
