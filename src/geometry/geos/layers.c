/* layers.c: takes collections apart by dimension. */
#include "graticule.h"

#include "geometry/geos/layers.h"

bool
geometry_has_layer(const Geometry *geometry, int dimension)
{
    ShapeWalk walk;
    Shape element;

    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        if (shape_dimension(element) == dimension)
            return true;
    return false;
}

Layers
split_into_layers(GeosScope *scope, const Geometry *geometry)
{
    Layers layers = {0};

    for (int dimension = 0; dimension < DIMENSIONS; dimension++)
    {
        GeometryBuilder builder;
        ShapeWalk walk;
        Shape element;

        builder_init(&builder, SRID_UNKNOWN, geometry_axes(geometry));
        builder_open(&builder, GEOMETRY_MULTIPOINT + dimension);
        for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
            if (shape_dimension(element) == dimension)
                builder_add_shape(&builder, element);
        builder_close(&builder);

        Geometry *layer = builder_finish(&builder);

        if (!geometry_is_empty(layer))
            layers.of_dimension[dimension] = geos_from(scope, layer);
        pfree(layer);
    }

    /* The polygons of a collection may overlap, and those of a multipolygon may not. */
    if (layers.of_dimension[2] != NULL && geometry_type(geometry) == GEOMETRY_COLLECTION)
        layers.of_dimension[2] = geos_own(scope, GEOSUnaryUnion_r(geos, layers.of_dimension[2]));
    return layers;
}
