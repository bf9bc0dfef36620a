/* grids.c: the cells of tile pyramids, and of square and hexagonal grids. */
#include "graticule.h"

#include "access/htup_details.h"
#include "funcapi.h"

#include "geometry/functions/arguments.h"

#define MAX_ZOOM 31
#define HEXAGON_HEIGHT 1.7320508075688772 /* in edges */

typedef struct Grid
{
    bool is_hexagonal;
    double size; /* of an edge */
    double origin[2];
    int32 srid;
} Grid;

/* Column by column, the cells that cover a box. */
typedef struct GridScan
{
    Grid grid;
    int64 column, last_column;
    int64 row;
    int64 first_row[2], last_row[2]; /* in even and in odd columns */
} GridScan;

SQL_FUNCTION(tile_envelope)
{
    int32 zoom = PG_GETARG_INT32(0);
    int32 x = PG_GETARG_INT32(1);
    int32 y = PG_GETARG_INT32(2);
    const Geometry *world = check_finite(PG_GETARG_ANY_GEOMETRY(3));
    Box bounds = geometry_box(world);
    double margin = get_finite(fcinfo, 4, "margin");

    if (!(bounds.xmin < bounds.xmax && bounds.ymin < bounds.ymax))
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "the bounds of the tiles must have a width and a height");
    if (zoom < 0 || zoom > MAX_ZOOM)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the zoom must be between 0 and %d, not %d", MAX_ZOOM,
             zoom);
    if (margin < -0.5)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the margin cannot be less than -0.5");

    double across = ldexp(1, zoom);
    double width = (bounds.xmax - bounds.xmin) / across;
    double height = (bounds.ymax - bounds.ymin) / across;

    if (x < 0 || x >= across || y < 0 || y >= across)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "there is no tile (%d, %d) at zoom %d, where x and y run from 0 to %.0f", x, y, zoom,
             across - 1);

    Box tile = {Max(bounds.xmin + width * (x - margin), bounds.xmin),
                Max(bounds.ymax - height * (y + 1.0 + margin), bounds.ymin),
                Min(bounds.xmin + width * (x + 1.0 + margin), bounds.xmax),
                Min(bounds.ymax - height * (y - margin), bounds.ymax)};

    PG_RETURN_GEOMETRY(geometry_make_rectangle(geometry_srid(world), tile));
}

/* A corner is worked out alike for all the cells that share it, so that they match exactly. */
static Geometry *
grid_cell(const Grid *grid, int64 column, int64 row)
{
    static const double hexagon[][2] = {{-1, 0},    {-0.5, -0.5}, {0.5, -0.5}, {1, 0},
                                        {0.5, 0.5}, {-0.5, 0.5},  {-1, 0}};
    double i = (double) column;
    double j = (double) row;
    GeometryBuilder builder;

    if (!grid->is_hexagonal)
        return geometry_make_rectangle(grid->srid, (Box){grid->origin[0] + grid->size * i,
                                                         grid->origin[1] + grid->size * j,
                                                         grid->origin[0] + grid->size * (i + 1),
                                                         grid->origin[1] + grid->size * (j + 1)});
    builder_init(&builder, grid->srid, AXES_XY);
    builder_open(&builder, GEOMETRY_POLYGON);
    builder_open(&builder, GEOMETRY_RING);
    for (size_t corner = 0; corner < lengthof(hexagon); corner++)
        builder_add_point(
            &builder,
            (double[]){grid->origin[0] + grid->size * (1.5 * i + hexagon[corner][0]),
                       grid->origin[1] + grid->size * HEXAGON_HEIGHT *
                                             (j + (column & 1 ? 0.5 : 0) + hexagon[corner][1])});
    builder_close(&builder);
    builder_close(&builder);
    return builder_finish(&builder);
}

static Datum
one_cell(FunctionCallInfo fcinfo, bool is_hexagonal)
{
    const Geometry *origin = get_geometry_of_type(fcinfo, 3, GEOMETRY_POINT);
    const double *point = geometry_points(origin).ordinates;

    if (geometry_is_empty(origin))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the origin of a grid cannot be empty");
    PG_RETURN_GEOMETRY(grid_cell(&(Grid){is_hexagonal,
                                         get_finite(fcinfo, 0, "size"),
                                         {point[0], point[1]},
                                         geometry_srid(origin)},
                                 PG_GETARG_INT32(1), PG_GETARG_INT32(2)));
}

SQL_FUNCTION(square)
{
    return one_cell(fcinfo, false);
}

SQL_FUNCTION(hexagon)
{
    return one_cell(fcinfo, true);
}

static int64
cell_number(double position)
{
    if (!(fabs(position) < PG_INT32_MAX - 1))
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED,
             "the cells are so small that their numbers are out of range for an integer");
    return (int64) floor(position);
}

static void
begin_scan(GridScan *scan, Box box)
{
    double size = scan->grid.size;
    bool is_hexagonal = scan->grid.is_hexagonal;
    double height = is_hexagonal ? size * HEXAGON_HEIGHT : size;

    /* A column of hexagons reaches an edge's length to either side of its centre. */
    scan->column = is_hexagonal ? -cell_number((size - box.xmin) / (1.5 * size))
                                : cell_number(box.xmin / size);
    scan->last_column =
        cell_number(is_hexagonal ? (box.xmax + size) / (1.5 * size) : box.xmax / size);
    for (int odd = 0; odd < 2; odd++)
    {
        double shift = is_hexagonal && !odd ? 0.5 : 0;

        scan->first_row[odd] = cell_number(box.ymin / height + shift);
        scan->last_row[odd] = cell_number(box.ymax / height + shift);
    }
    scan->row = scan->first_row[scan->column & 1];
    if ((double) (scan->last_column - scan->column + 1) *
            (double) (scan->last_row[0] - scan->first_row[0] + 1) >
        PG_INT32_MAX)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a grid cannot have more than %d cells", PG_INT32_MAX);
}

static Datum
all_cells(FunctionCallInfo fcinfo, bool is_hexagonal)
{
    if (SRF_IS_FIRSTCALL())
    {
        FuncCallContext *first = SRF_FIRSTCALL_INIT();
        const Geometry *bounds = check_finite(PG_GETARG_ANY_GEOMETRY(1));
        MemoryContext caller = MemoryContextSwitchTo(first->multi_call_memory_ctx);
        GridScan *scan = first->user_fctx = palloc(sizeof(GridScan));

        *scan =
            (GridScan){{is_hexagonal, get_finite(fcinfo, 0, "size"), .srid = geometry_srid(bounds)},
                       .last_column = -1};
        if (scan->grid.size > 0 && !geometry_is_empty(bounds))
            begin_scan(scan, geometry_box(bounds));
        get_call_result_type(fcinfo, NULL, &first->tuple_desc);
        BlessTupleDesc(first->tuple_desc);
        MemoryContextSwitchTo(caller);
    }

    FuncCallContext *call = SRF_PERCALL_SETUP();
    GridScan *scan = call->user_fctx;

    if (scan->column > scan->last_column)
        SRF_RETURN_DONE(call);

    Datum values[] = {PointerGetDatum(grid_cell(&scan->grid, scan->column, scan->row)),
                      Int32GetDatum((int32) scan->column), Int32GetDatum((int32) scan->row)};
    bool nulls[] = {false, false, false};

    if (scan->row++ == scan->last_row[scan->column & 1])
        scan->row = scan->first_row[++scan->column & 1];
    SRF_RETURN_NEXT(call, HeapTupleGetDatum(heap_form_tuple(call->tuple_desc, values, nulls)));
}

SQL_FUNCTION(square_grid)
{
    return all_cells(fcinfo, false);
}

SQL_FUNCTION(hexagon_grid)
{
    return all_cells(fcinfo, true);
}
