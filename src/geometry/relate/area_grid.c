/* area_grid.c: marks the cells that rings may cross, and fills the others as points arrive. */
#include "graticule.h"

#include "geometry/box_tree.h"
#include "geometry/relate/area_grid.h"

#define CELLS_PER_POINT 4
#define REFINEMENT 16
#define LEAST_CELLS 256
#define MOST_CELLS (1 << 18)

/* The boxes of long slanting segments cover the same cells again and again. */
#define MOST_MARKS_PER_CELL 64

typedef struct CellRange
{
    int left, bottom, width, height;
} CellRange;

static int
next_cell_count(const AreaGrid *grid, const Geometry *area)
{
    int64 count = grid != NULL ? (int64) grid->cell_count * REFINEMENT
                               : (int64) geometry_points(area).count * CELLS_PER_POINT;

    return (int) Min(Max(count, LEAST_CELLS), MOST_CELLS);
}

/* A grid must be marked, and each of its rows needs a point or two located before it helps. */
int
area_grid_due(const AreaGrid *grid, const Geometry *area)
{
    int cells = next_cell_count(grid, area);
    double due = 2 * sqrt(cells) + cells / 256.0 + geometry_points(area).count / 64.0;

    return (int) Min(grid != NULL ? 2 * due : due, 60000);
}

size_t
area_grid_next_size(const AreaGrid *grid, const Geometry *area)
{
    if (grid != NULL && grid->cell_count > MOST_CELLS / 4)
        return 0;
    return offsetof(AreaGrid, cells) + next_cell_count(grid, area);
}

static GridAxis
make_axis(double low, double high, int count)
{
    double scale = count / (high - low);

    return (GridAxis){low, isfinite(scale) && scale > 0 ? scale : 0, count - 1};
}

static inline CellRange
cells_under(const AreaGrid *grid, Box box)
{
    int left = grid_axis_cell(&grid->x, box.xmin);
    int bottom = grid_axis_cell(&grid->y, box.ymin);

    return (CellRange){left, bottom, Max(grid_axis_cell(&grid->x, box.xmax) - left, 0) + 1,
                       Max(grid_axis_cell(&grid->y, box.ymax) - bottom, 0) + 1};
}

/* Returns the number of cells. */
static inline int
mark_cells(AreaGrid *grid, CellRange range)
{
    for (int row = range.bottom; row < range.bottom + range.height; row++)
        for (int column = range.left; column < range.left + range.width; column++)
            grid->cells[row * grid->columns + column] = CELL_CROSSED;
    return range.width * range.height;
}

static int
mark_segments(AreaGrid *grid, Points run)
{
    int marks = 0;

    for (int i = 0; i < segment_count(run); i++)
        marks += mark_cells(grid, cells_under(grid, segment_box(run, i)));
    return marks;
}

/* The stored box of a short run saves reading its points. Returns the marks that are left. */
static int64
mark_ring(AreaGrid *grid, Shape ring, int64 marks_left)
{
    BoxTree tree;

    if (ring.tree == 0)
        return marks_left - mark_segments(grid, shape_points(ring));
    box_tree_open(&tree, ring);
    for (int leaf = 0; leaf < (int) tree.level_start[1] && marks_left > 0; leaf++)
    {
        CellRange range = cells_under(grid, box_tree_box(&tree, 0, leaf));

        CHECK_FOR_INTERRUPTS();
        marks_left -= range.width <= 2 && range.height <= 2
                          ? mark_cells(grid, range)
                          : mark_segments(grid, path_run(shape_points(ring), leaf));
    }
    return marks_left;
}

void
area_grid_build(AreaGrid *grid, size_t size, const Geometry *area)
{
    Box box = geometry_box(area);
    int count = (int) (size - offsetof(AreaGrid, cells));
    double square_columns = sqrt(count * (box.xmax - box.xmin) / (box.ymax - box.ymin));
    int64 marks_left = (int64) count * MOST_MARKS_PER_CELL;
    ShapeWalk walk;
    Shape ring;

    grid->cell_count = count;
    grid->columns = (int) fmin(fmax(square_columns, 1), count);
    grid->x = make_axis(box.xmin, box.xmax, grid->columns);
    grid->y = make_axis(box.ymin, box.ymax, count / grid->columns);
    memset(grid->cells, CELL_UNVISITED, count);
    for (walk_paths(&walk, geometry_shape(area)); marks_left > 0 && walk_next(&walk, &ring);)
        marks_left = mark_ring(grid, ring, marks_left);
    if (marks_left <= 0)
        memset(grid->cells, CELL_CROSSED, count);
}

Location
area_grid_locate(AreaGrid *grid, const Geometry *area, const double *point)
{
    Location location = locate_point(geometry_shape(area), point);
    uint8 *row = &grid->cells[grid_axis_cell(&grid->y, point[1]) * grid->columns];
    int column = grid_axis_cell(&grid->x, point[0]);

    if (row[column] != CELL_UNVISITED)
        return location;
    for (int i = column; i < grid->columns && row[i] == CELL_UNVISITED; i++)
        row[i] = location;
    for (int i = column - 1; i >= 0 && row[i] == CELL_UNVISITED; i--)
        row[i] = location;
    return location;
}
