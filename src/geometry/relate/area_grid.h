/*
 * area_grid.h: remembers where points lie in a polygon that is asked about many of them.
 *
 * Cells that a ring may cross know nothing. All points in a row of other cells lie alike, so the
 * first one that is located answers for them all. The answers are exactly locate_point's.
 */
#ifndef GEOMETRY_AREA_GRID_H
#define GEOMETRY_AREA_GRID_H

#include "geometry/relate/planar.h"

/* What a cell holds, if not LOCATION_INTERIOR or LOCATION_EXTERIOR. */
#define CELL_UNVISITED 0
#define CELL_CROSSED LOCATION_BOUNDARY

typedef struct GridAxis
{
    double origin, scale, last;
} GridAxis;

typedef struct AreaGrid
{
    GridAxis x, y;
    int columns, cell_count;
    uint8 cells[FLEXIBLE_ARRAY_MEMBER];
} AreaGrid;

/*
 * How many points must have been located exactly to pay for a first grid, if the grid is NULL, or
 * for a finer one. At most 60,000.
 */
extern int area_grid_due(const AreaGrid *grid, const Geometry *area);

/* The bytes of that next grid; 0 if there is to be none. */
extern size_t area_grid_next_size(const AreaGrid *grid, const Geometry *area);

/* For polygons to which fast paths apply. */
extern void area_grid_build(AreaGrid *grid, size_t size, const Geometry *area);

/* As locate_point, and remembers the answer. */
extern Location area_grid_locate(AreaGrid *grid, const Geometry *area, const double *point);

/* Never falls as the ordinate rises, however it rounds, and that is all that exactness needs. */
static inline int
grid_axis_cell(const GridAxis *axis, double ordinate)
{
    double cell = (ordinate - axis->origin) * axis->scale;

    cell = Max(cell, 0);
    return (int) Min(cell, axis->last);
}

static inline uint8 *
area_grid_cell(AreaGrid *grid, const double *point)
{
    return &grid->cells[grid_axis_cell(&grid->y, point[1]) * grid->columns +
                        grid_axis_cell(&grid->x, point[0])];
}

#endif
