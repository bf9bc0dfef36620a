/* homogenize.c: ST_CollectionHomogenize, the simplest way to write the members of a collection. */
#include "graticule.h"

#include "geometry/functions/library.h"

/* By the type that holds many of them. Empty members count. */
static void
sort_members(Shape shape, Geometries *groups)
{
    if (!type_is_collection(shape.type) && shape.type != GEOMETRY_TIN)
        geometries_append(&groups[type_multi(shape.type)], geometry_from_shape(shape));
    else
        for (int i = 0; i < shape.count; i++)
            sort_members(shape_part(shape, i), groups);
}

const Geometry *
geometry_homogenize(const Geometry *geometry)
{
    Geometries groups[GEOMETRY_LAST_TYPE + 1] = {0};
    Geometries members = {0};

    if (!type_is_collection(geometry_type(geometry)))
        return geometry;
    if (geometry_is_empty(geometry))
        return empty_like(geometry_type(geometry), geometry);
    if (geometry_type(geometry) != GEOMETRY_COLLECTION)
        return geometry_unwrap(geometry);
    sort_members(geometry_shape(geometry), groups);
    for (int type = GEOMETRY_MULTIPOINT; type <= GEOMETRY_LAST_TYPE; type++)
        if (groups[type].count > 0)
            geometries_append(&members, groups[type].count == 1 ? groups[type].items[0]
                                                                : geometries_collect(groups[type]));
    return members.count == 1 ? members.items[0]
                              : geometries_gather(members, GEOMETRY_COLLECTION, geometry);
}

SQL_FUNCTION(collection_homogenize)
{
    PG_RETURN_GEOMETRY(geometry_homogenize(PG_GETARG_GEOMETRY(0)));
}
