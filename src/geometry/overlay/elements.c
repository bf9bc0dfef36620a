/* elements.c: lists the points, lines and polygons of many geometries. */
#include "graticule.h"

#include "geometry/overlay/elements.h"

Elements
list_elements(Geometries list, int dimension)
{
    Elements elements = {.like = geometry_make_empty(GEOMETRY_POINT, geometries_srid(list),
                                                     geometries_axes(list) & AXES_XYZ)};
    size_t capacity = 8;
    ShapeWalk walk;
    Shape element;

    elements.shapes = palloc(capacity * sizeof(Shape));
    for (int i = 0; i < list.count; i++)
        for (walk_elements(&walk, geometry_shape(list.items[i])); walk_next(&walk, &element);)
        {
            if (dimension != ANY_DIMENSION && shape_dimension(element) != dimension)
                continue;
            if ((size_t) elements.count == capacity)
            {
                check_geometry_count(elements.count);
                capacity *= 2;
                elements.shapes = repalloc_huge(elements.shapes, capacity * sizeof(Shape));
            }
            elements.shapes[elements.count++] = element;
        }
    return elements;
}

Bulk
elements_bulk(Elements elements)
{
    Bulk bulk = {0, elements.count};

    for (int i = 0; i < elements.count; i++)
    {
        bulk.points += shape_all_points(elements.shapes[i]).count;
        bulk.parts += elements.shapes[i].type == GEOMETRY_POLYGON ? elements.shapes[i].count : 0;
    }
    return bulk;
}

Geometry *
elements_collect(Elements elements)
{
    GeometryBuilder builder;

    builder_init(&builder, SRID_UNKNOWN, AXES_XY);
    builder_open(&builder, GEOMETRY_COLLECTION);
    for (int i = 0; i < elements.count; i++)
        builder_add_shape(&builder, elements.shapes[i]);
    builder_close(&builder);
    return builder_finish(&builder);
}

GEOSGeometry *
geos_from_elements(GeosScope *scope, const Elements *elements)
{
    GEOSGeometry **members = palloc(elements->count * sizeof(GEOSGeometry *));

    for (int i = 0; i < elements->count; i++)
        members[i] = geos_from_shape(scope, elements->shapes[i], 0);

    GEOSGeometry *collection = geos_collect(scope, GEOMETRY_COLLECTION, members, elements->count);

    pfree(members);
    return collection;
}
