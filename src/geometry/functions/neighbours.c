/* neighbours.c: finds which of many boxes meet a given one. */
#include "graticule.h"

#include "geometry/builder.h"
#include "geometry/functions/neighbours.h"

void
neighbours_init(Neighbours *neighbours, const Box *boxes, int count)
{
    GeometryBuilder builder;

    builder_init(&builder, SRID_UNKNOWN, AXES_XY);
    builder_open(&builder, GEOMETRY_MULTILINESTRING);
    for (int i = 0; i < count; i++)
    {
        const double ends[] = {boxes[i].xmin, boxes[i].ymin, boxes[i].xmax, boxes[i].ymax};

        builder_add_path(&builder, GEOMETRY_LINESTRING,
                         (Points){ends, box_is_empty(boxes[i]) ? 0 : 2, AXES_XY});
    }
    builder_close(&builder);
    neighbours->boxes = boxes;
    neighbours->diagonals = geometry_shape(builder_finish(&builder));
}

void
neighbours_find(Neighbours *neighbours, Box box)
{
    CHECK_FOR_INTERRUPTS();
    box_search_begin(&neighbours->search, neighbours->diagonals, box);
}

bool
neighbours_next(Neighbours *neighbours, int *index)
{
    while (box_search_next_part(&neighbours->search, index))
        if (box_intersects(neighbours->boxes[*index], neighbours->search.box))
            return true;
    return false;
}
