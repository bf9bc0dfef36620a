/* nearby.c: asks a graph's spatial index which geometry literals may lie near another. */
#include "graticule.h"

#include "utils/memutils.h"

#include "formats/rdf/view_terms.h"
#include "geometry/earth/geodesic.h"
#include "sparql/functions/geo_call.h"
#include "sparql/source/nearby.h"
#include "sparql/source/source.h"
#include "store/spatial.h"
#include "value/id_set.h"
#include "value/memory_limit.h"

/* A relation is decided in one CRS and the index is in another, so boxes get a margin: a metre. */
#define MARGIN_DEGREES 1e-5

/* Metres on the plane of a projection may be that much shorter than those on the ground. */
#define PROJECTION_SLACK 1.05

struct NearbySearch
{
    Graph *graph;
    SpatialSearch *index;
    bool is_lon_lat; /* all that the index holds */
    MemoryContext context;
    MemoryContext scratch;
    TermId *viewed;
    int64 viewed_capacity;
};

bool
relation_needs_contact(const SparqlFunction *function)
{
    static const char *const apart[] = {"sfDisjoint", "ehDisjoint", "rcc8dc", "relate"};

    for (size_t i = 0; i < lengthof(apart); i++)
        if (strncmp(function->name, GEOF_NAMESPACE, strlen(GEOF_NAMESPACE)) == 0 &&
            strcmp(function->name + strlen(GEOF_NAMESPACE), apart[i]) == 0)
            return false;
    for (const SparqlFunction *relation = geo_relation_functions; relation->name != NULL;
         relation++)
        if (relation == function)
            return true;
    return false;
}

NearbySearch *
nearby_open(Graph *graph)
{
    NearbySearch *search = palloc0(sizeof(NearbySearch));

    search->graph = graph;
    search->index = spatial_open(graph);
    /* A property graph indexes a geometry in its own coordinates, which may be projected ones. */
    search->is_lon_lat = !spatial_has_other_crs(search->index);
    search->context = CurrentMemoryContext;
    search->scratch =
        AllocSetContextCreate(CurrentMemoryContext, "nearby search", ALLOCSET_DEFAULT_SIZES);
    return search;
}

/* Empty if the term has no place on the earth. */
static Box
box_within_reach(Graph *graph, TermId id, Reach reach)
{
    RdfTerm term = rdf_term_read(graph, id);
    const Geometry *geometry = geo_literal_lon_lat(&term);

    if (geometry == NULL || geometry_is_empty(geometry) || !geometry_is_on_earth(geometry))
        return EMPTY_BOX;

    Box box = box_expand(geometry_box(geometry), MARGIN_DEGREES);

    if (reach.distance <= 0)
        return box;
    if (reach.in_degrees)
        return box_expand(box, reach.distance);
    return lon_lat_expand(box, reach.distance * PROJECTION_SLACK);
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
    if (term_tag(term) != TAG_GEOMETRY_LITERAL || !search->is_lon_lat || !isfinite(reach.distance))
        return -1;

    MemoryContext outer = MemoryContextSwitchTo(search->scratch);
    Box box = box_within_reach(search->graph, term, reach);

    MemoryContextSwitchTo(outer);
    MemoryContextReset(search->scratch);
    if (box_is_empty(box))
        return -1;

    int64 count = spatial_find_on_earth(search->index, box, limit, found);

    if (count <= 0 || graph_model(search->graph) == MODEL_RDF)
        return count;
    return view_terms(search, count, found);
}
