/*
 * nearby.c: asks a graph's spatial index which geometry literals may lie near another.
 *
 * A function of two geometries works in the CRS of the first, where a metre may be any length on
 * the ground. So the reach is laid out in that CRS, and only then turned into longitudes and
 * latitudes, which the index holds.
 */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "formats/rdf/view_terms.h"
#include "geometry/earth/geodesic.h"
#include "geometry/earth/projection.h"
#include "sparql/source/nearby.h"
#include "store/model/rdf_terms.h"
#include "store/spatial/spatial.h"
#include "value/id_set.h"
#include "value/rdf/geo_bounds.h"
#include "value/rdf/geo_literal.h"

/* About a metre, for the rounding of transformations. */
#define MARGIN_DEGREES 1e-5

struct NearbySearch
{
    Graph *graph;
    SpatialSearch *index;
    List *srids; /* of all that the index holds */
    MemoryContext context;
    MemoryContext scratch;
    TermId *viewed;
    int64 viewed_capacity;
};

NearbySearch *
nearby_open(Graph *graph)
{
    NearbySearch *search = palloc0(sizeof(NearbySearch));

    search->graph = graph;
    search->index = spatial_open(graph, TERM_NONE);
    search->srids = spatial_srids(search->index);
    search->context = CurrentMemoryContext;
    search->scratch =
        AllocSetContextCreate(CurrentMemoryContext, "nearby search", ALLOCSET_DEFAULT_SIZES);
    return search;
}

/* Where a geometry may lie that is within reach of this one, as measured in a CRS. */
static Box
reach_in_crs(const Geometry *geometry, int32 srid, Reach reach)
{
    const Geometry *moved = geo_reproject(geometry, srid);
    ReferenceSystem system;

    /* The function fails too. */
    if (moved == NULL)
        return EMPTY_BOX;
    if (!reference_system_find(srid, &system) ||
        (system.is_lon_lat && !geometry_is_on_earth(moved)))
        return WHOLE_PLANE;

    Box box = geometry_box(moved);

    if (reach.distance > 0 && system.is_lon_lat && !reach.in_degrees)
        box = lon_lat_expand(box, reach.distance);
    else if (reach.distance > 0)
        box = box_expand(box, reach.distance / (system.is_lon_lat ? 1 : system.unit_metres));
    return box_expand(geo_lon_lat_bounds(box, srid), MARGIN_DEGREES);
}

static bool
holds_only(const NearbySearch *search, int32 srid)
{
    return search->srids == NIL ||
           (list_length(search->srids) == 1 && linitial_int(search->srids) == srid);
}

static Box
box_within_reach(const NearbySearch *search, TermId id, Reach reach)
{
    RdfTerm term = rdf_term_read(search->graph, id);
    GeoLiteral literal;
    Box box = EMPTY_BOX;
    ListCell *cell;

    if (!geo_literal_read(&term, &literal) || geometry_is_empty(literal.geometry) ||
        geometry_srid(literal.geometry) == SRID_UNKNOWN)
        return WHOLE_PLANE;

    int32 srid = geometry_srid(literal.geometry);

    /* Moved into a projection that is not meant for it, a geometry may come to lie anywhere. */
    if (reach.is_from_first)
        return srid == SRID_LON_LAT || holds_only(search, srid)
                   ? reach_in_crs(literal.geometry, srid, reach)
                   : WHOLE_PLANE;
    foreach (cell, search->srids)
    {
        query_tick();
        box = box_union(box, reach_in_crs(literal.geometry, lfirst_int(cell), reach));
    }
    return box;
}

static int64
view_terms(NearbySearch *search, int64 count, const TermId **terms)
{
    MemoryContext outer = MemoryContextSwitchTo(search->context);

    search->viewed = array_grow(search->viewed, &search->viewed_capacity, count, sizeof(TermId));
    MemoryContextSwitchTo(outer);
    for (int64 i = 0; i < count; i++)
    {
        query_tick();
        search->viewed[i] = property_view_term(search->graph, (*terms)[i]);
    }
    *terms = search->viewed;
    return ids_sort_distinct(search->viewed, count);
}

int64
nearby_find(NearbySearch *search, TermId term, Reach reach, int64 limit, const TermId **found)
{
    if ((term_tag(term) != TAG_GEOMETRY_LITERAL && term_tag(term) != TAG_LITERAL) ||
        !isfinite(reach.distance))
        return -1;

    /* A property graph indexes a geometry in its own coordinates. */
    if (graph_model(search->graph) == MODEL_PROPERTY && !holds_only(search, SRID_LON_LAT))
        return -1;

    MemoryContext outer = MemoryContextSwitchTo(search->scratch);
    Box box = box_within_reach(search, term, reach);

    MemoryContextSwitchTo(outer);
    MemoryContextReset(search->scratch);
    if (box_covers(box, WHOLE_PLANE))
        return -1;

    int64 count = spatial_find_on_earth(search->index, box, limit, found);

    if (count <= 0 || graph_model(search->graph) == MODEL_RDF)
        return count;
    return view_terms(search, count, found);
}
