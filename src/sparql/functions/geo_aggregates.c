/* geo_aggregates.c: gathers a group's geometries, and applies a function to them all. */
#include "graticule.h"

#include <math.h>

#include "base/memory_limit.h"
#include "geometry/functions/library.h"
#include "geometry/operations.h"
#include "sparql/functions/geo_aggregates.h"
#include "sparql/functions/geo_call.h"

/* Where the convex hull decides the result, it takes the place of this many geometries. */
#define GEOMETRIES_FOR_A_HULL 4096

struct GeoGroup
{
    const Aggregate *aggregate;
    MemoryContext memory;
    GeoLiteral first; /* that is not empty, if there is one; its geometry is NULL before any */
    Geometries parts; /* in its CRS, without the empty ones */
};

GeoGroup *
geo_group_create(const Aggregate *aggregate)
{
    GeoGroup *group = palloc(sizeof(GeoGroup));

    *group = (GeoGroup){aggregate, CurrentMemoryContext};
    return group;
}

static const Geometry *
gathered(const GeoGroup *group)
{
    return geometries_gather(group->parts, GEOMETRY_COLLECTION, group->first.geometry);
}

static void
keep_part(GeoGroup *group, const Geometry *geometry, int64 times)
{
    MemoryContext caller = MemoryContextSwitchTo(group->memory);
    const Geometry *copy = geometry_copy(geometry);

    for (int64 i = 0; i < times; i++)
    {
        query_tick();
        geometries_append(&group->parts, copy);
    }
    MemoryContextSwitchTo(caller);
}

static void
keep_first(GeoGroup *group, const GeoLiteral *literal)
{
    MemoryContext caller = MemoryContextSwitchTo(group->memory);

    group->first = *literal;
    group->first.crs = rdf_text_copy(literal->crs);
    group->first.geometry =
        geometry_make_empty(GEOMETRY_COLLECTION, geometry_srid(literal->geometry), AXES_XY);
    MemoryContextSwitchTo(caller);
}

static void
replace_by_hull(GeoGroup *group)
{
    const Geometry *hull = geometry_convex_hull(gathered(group));

    while (group->parts.count > 0)
        pfree(unconstify(Geometry *, group->parts.items[--group->parts.count]));
    keep_part(group, hull, 1);
}

static bool
is_finite(const Geometry *geometry)
{
    Points points = geometry_points(geometry);

    for (int i = 0; i < points.count; i++)
        if (!isfinite(points_at(points, i)[0]) || !isfinite(points_at(points, i)[1]))
            return false;
    return true;
}

bool
geo_group_add(GeoGroup *group, Graph *graph, TermId id, int64 times)
{
    AggregateKind kind = group->aggregate->kind;
    RdfTerm term = rdf_term_read(graph, id);
    GeoLiteral literal;

    if (!geo_literal_read(&term, &literal))
        return false;

    bool is_empty = geometry_is_empty(literal.geometry);

    if (group->first.geometry == NULL || (group->parts.count == 0 && !is_empty))
        keep_first(group, &literal);
    if (is_empty)
        return true;

    const Geometry *geometry = geo_in_crs_of(&literal, &group->first);

    if (geometry == NULL || !is_finite(geometry))
        return false;
    keep_part(group, geometry, kind == AGGREGATE_CENTROID ? times : 1);
    if (kind <= AGGREGATE_CONVEX_HULL && group->parts.count >= GEOMETRIES_FOR_A_HULL)
        replace_by_hull(group);
    return true;
}

typedef struct GroupCall
{
    GeoCall base;
    const GeoGroup *group;
} GroupCall;

static bool
combine(const GeoCall *call, Operand *result)
{
    static const Geometry *(*const of_collection[AGGREGATE_KINDS])(const Geometry *) = {
        [AGGREGATE_BOUNDING_BOX] = geometry_envelope,
        [AGGREGATE_BOUNDING_CIRCLE] = geometry_bounding_circle,
        [AGGREGATE_CONVEX_HULL] = geometry_convex_hull,
        [AGGREGATE_CENTROID] = geometry_centroid,
    };
    const GeoGroup *group = ((const GroupCall *) call)->group;
    AggregateKind kind = group->aggregate->kind;
    GeoCall united = *call;

    if (group->parts.count == 0)
        return geo_return(call, group->first.geometry, result);
    if (of_collection[kind] != NULL)
        return geo_return(call, of_collection[kind](gathered(group)), result);
    united.first.geometry = geometries_union(group->parts, NO_GRID);
    return kind == AGGREGATE_UNION ? geo_return(call, united.first.geometry, result)
                                   : geo_concave_hull(&united, result);
}

bool
geo_group_result(const GeoGroup *group, Operand *result)
{
    const RdfTerm *given = group->aggregate->ratio;
    Operand ratio;
    GroupCall call = {{.first = group->first, .rest = &ratio, .rest_count = given != NULL}, group};

    if (given != NULL)
        operand_set_term(&ratio, *given);
    return group->first.geometry != NULL && geo_compute(&call.base, combine, result);
}
