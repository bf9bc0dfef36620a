/* nearest.c: searches ever larger boxes of the spatial index. */
#include "graticule.h"

#include <math.h>

#include "utils/memutils.h"

#include "algorithms/edges.h"
#include "algorithms/nearest.h"
#include "base/memory_limit.h"
#include "geometry/earth/geodesic.h"
#include "store/model/elements.h"
#include "store/model/value_terms.h"
#include "store/spatial/spatial.h"
#include "value/id_map.h"

#define FIRST_METRES 16
#define FIRST_UNITS 1e-4
#define GROWTH 4
#define MOST_ROUNDS 24

typedef struct NearestSearch
{
    Graph *graph;
    const Geometry *place;
    bool is_on_earth;
    Fact key;
    FactCursor *cursor;
    MemoryContext scratch;

    NearVertex *found;
    int64 count;
    int64 capacity;
} NearestSearch;

/* A graph has no column type to declare an SRID, so one that is unknown matches any. */
static double
distance_to(const NearestSearch *search, const Geometry *geometry)
{
    int32 srid = geometry_srid(search->place);
    Nearest nearest;

    if (geometry_is_empty(geometry))
        return INFINITY;
    if ((geometry_srid(geometry) != srid && geometry_srid(geometry) != SRID_UNKNOWN &&
         srid != SRID_UNKNOWN) ||
        (search->is_on_earth && !geometry_is_lon_lat(geometry)))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the place (SRID %d) and a geometry of the graph (SRID %d) are in different systems",
             srid, geometry_srid(geometry));
    if (search->is_on_earth)
        return lon_lat_distance(geometry, search->place);
    return geometry_nearest(geometry_set_srid(geometry_copy(geometry), srid), search->place,
                            &nearest)
               ? nearest.distance
               : INFINITY;
}

static void
add_within(NearestSearch *search, TermRange terms, double radius)
{
    cursor_seek_range(search->cursor, &search->key, 1, terms);
    for (Fact fact; cursor_next_fact(search->cursor, &fact);)
    {
        query_tick();
        if (!term_is_vertex(fact.subject))
            continue;

        MemoryContext caller = MemoryContextSwitchTo(search->scratch);
        double distance =
            distance_to(search, (const Geometry *) term_value(search->graph, fact.object).geometry);

        MemoryContextSwitchTo(caller);
        MemoryContextReset(search->scratch);
        if (distance > radius || !isfinite(distance))
            continue;
        search->found =
            array_grow(search->found, &search->capacity, search->count + 1, sizeof(NearVertex));
        search->found[search->count++] = (NearVertex){distance, fact.subject};
    }
}

static int
compare_found(const void *left, const void *right)
{
    const NearVertex *one = left;
    const NearVertex *other = right;

    CHECK_FOR_INTERRUPTS();
    if (one->distance != other->distance)
        return one->distance < other->distance ? -1 : 1;
    return (one->vertex > other->vertex) - (one->vertex < other->vertex);
}

/* A vertex with several geometries counts once, at the nearest. */
static void
keep_nearest(NearestSearch *search, int wanted)
{
    IdMap seen = {CurrentMemoryContext};
    int64 kept = 0;

    if (search->count > 0)
        qsort(search->found, search->count, sizeof(NearVertex), compare_found);
    for (int64 i = 0; i < search->count && kept < wanted; i++)
        if ((*id_map_enter(&seen, search->found[i].vertex))++ == 0)
            search->found[kept++] = search->found[i];
    search->count = kept;
    id_map_free(&seen);
}

/* False if reading all the key's geometries is the better way, or the only one. */
static bool
search_boxes(NearestSearch *search, int wanted, int64 total)
{
    SpatialSearch *index = spatial_open(search->graph, search->key.predicate);
    Box box = geometry_box(search->place);
    double radius = search->is_on_earth ? FIRST_METRES : FIRST_UNITS;

    for (int round = 0; round < MOST_ROUNDS && search->count < wanted; round++, radius *= GROWTH)
    {
        const TermId *terms;
        int64 count =
            search->is_on_earth
                ? spatial_find_on_earth(index, lon_lat_expand(box, radius), total / 2, &terms)
                : spatial_find(index, box_expand(box, radius), total / 2, &terms);

        search->count = 0;
        if (count < 0)
            return false;
        for (int64 i = 0; i < count; i++)
            add_within(search, (TermRange){terms[i], terms[i]}, radius);
        keep_nearest(search, wanted);
    }
    return search->count == wanted;
}

static void
find_nearest(NearestSearch *search, int wanted)
{
    TermRange geometries = term_tag_range(TAG_GEOMETRY);
    Fact first;

    cursor_seek_range(search->cursor, &search->key, 1, geometries);

    int64 total = cursor_size(search->cursor);

    if (!cursor_next_fact(search->cursor, &first) || geometry_is_empty(search->place))
        return;
    search->is_on_earth =
        geometry_is_lon_lat(search->place) &&
        (geometry_srid(search->place) == SRID_LON_LAT ||
         geometry_is_lon_lat((const Geometry *) term_value(search->graph, first.object).geometry));
    if (search_boxes(search, wanted, total))
        return;
    search->count = 0;
    add_within(search, geometries, INFINITY);
    keep_nearest(search, wanted);
}

NearVertex *
nearest_vertices(Graph *graph, const char *key, const Geometry *place, int *count)
{
    NearestSearch search = {
        .graph = graph,
        .place = place,
        .key.predicate = key_in_use(graph, key, (TermRange){TERM_LABEL, TERM_LABEL}),
        .cursor = cursor_open(graph, ORDER_POSX, WANT_ANY_ORDER | WANT_NO_EDGES),
        .scratch = AllocSetContextCreate(CurrentMemoryContext, "distance", ALLOCSET_DEFAULT_SIZES),
    };

    find_nearest(&search, *count);
    MemoryContextDelete(search.scratch);
    *count = (int) search.count;
    return search.found;
}
