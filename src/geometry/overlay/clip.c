/* clip.c: cuts a geometry with boxes: ST_ClipByBox2D and ST_Subdivide. */
#include "graticule.h"

#include "funcapi.h"
#include "utils/memutils.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/operations.h"
#include "geometry/curves/linearize.h"

#define MIN_PIECE_VERTICES 5

/* Halving a box this often exhausts the digits of a double, in both directions. */
#define MAX_CUT_DEPTH 50

static GEOSGeometry *
clip_task(const GeosTask *task, GeosScope *scope)
{
    const Box *box = task->other;

    return GEOSClipByRect_r(geos, geos_from(scope, task->geometry), box->xmin, box->ymin, box->xmax,
                            box->ymax);
}

/* NULL if GEOS fails. */
static const Geometry *
try_clip(const Geometry *geometry, Box box, const Geometry *frame)
{
    /* GEOSClipByRect does not split lines where they cross, but can return the wrong side of a
     * polygon. */
    if (shape_dimension(geometry_shape(geometry)) == 2)
        return geometry_try_overlay(OVERLAY_INTERSECTION, geometry, frame);
    return geos_try((GeosTask){clip_task, geometry, .other = &box},
                    work_of_sorting(geometry_bulk(geometry)));
}

static const Geometry *
clip(const Geometry *geometry, Box box)
{
    Shape shape = geometry_shape(geometry);
    const Geometry *frame = geometry_from_box(geometry_srid(geometry), box);
    const Geometry *result = try_clip(check_magnitude(geometry), box, frame);

    /* Clipping is for display, so it must take invalid polygons too. */
    if (result == NULL)
        result =
            geometry_overlay(OVERLAY_INTERSECTION, geometry_make_valid(geometry), frame, NO_GRID);

    /* What only touches the box has a lower dimension, and goes. */
    if (shape.type != GEOMETRY_COLLECTION)
        result = geometry_unwrap(geometry_extract(result, GEOMETRY_POINT + shape_dimension(shape)));
    return geometry_is_empty(result) ? empty_like(GEOMETRY_COLLECTION, result) : result;
}

SQL_FUNCTION(clip_by_box)
{
    const Geometry *geometry = PG_GETARG_LINEARIZED(0);
    Box box = *(const Box *) PG_GETARG_POINTER(1);
    Box own = geometry_box(geometry);

    if (box_is_empty(own) || box_covers(box, own))
        PG_RETURN_GEOMETRY(geometry);
    if (box_is_empty(box) || !box_intersects(box, own))
        PG_RETURN_GEOMETRY(
            geometry_make_empty(geometry_type(geometry), geometry_srid(geometry), AXES_XY));

    /* The box may be endless, which GEOS does not take. */
    Box near = box_expand(own, 1 + Max(own.xmax - own.xmin, own.ymax - own.ymin));

    PG_RETURN_GEOMETRY(clip(geometry, (Box){Max(box.xmin, near.xmin), Max(box.ymin, near.ymin),
                                            Min(box.xmax, near.xmax), Min(box.ymax, near.ymax)}));
}

typedef struct Subdivision
{
    int max_vertices;
    double grid_size;
    int dimension;
    Geometries pieces;
    MemoryContext scratch; /* for one cut */
} Subdivision;

/* Cutting a polygon through a vertex near the middle adds fewer new vertices. */
static double
cut_position(Shape shape, int axis, double low, double high)
{
    double middle = low / 2 + high / 2;
    double best = low;

    if (shape.type != GEOMETRY_POLYGON)
        return middle;

    /* Where holes have most of the vertices, cutting through the largest opens it. */
    Points ring = shape_points(shape_part(shape, 0));
    bool is_mostly_holes = geometry_points(shape.geometry).count >= 2 * ring.count;
    double largest = 0;

    for (int i = 1; is_mostly_holes && i < shape.count; i++)
    {
        Points hole = shape_points(shape_part(shape, i));

        if (fabs(points_signed_area(hole)) >= largest)
        {
            largest = fabs(points_signed_area(hole));
            ring = hole;
        }
    }
    for (int i = 0; i < ring.count; i++)
        if (fabs(points_at(ring, i)[axis] - middle) < fabs(best - middle))
            best = points_at(ring, i)[axis];
    return best > low && best < high ? best : middle;
}

/* What lies on one side of a cut across the longer extent; NULL for nothing. */
static const Geometry *
cut_half(const Subdivision *subdivision, const Geometry *geometry, int side)
{
    Box box = geometry_box(geometry);
    double width = box.xmax - box.xmin;
    double height = box.ymax - box.ymin;

    /* A margin keeps the halves from being flat, and their other sides off the geometry. */
    Box frame = box_expand(box, Max(width, height));
    Box halves[] = {frame, frame};

    if (width > height)
        halves[0].xmax = halves[1].xmin =
            cut_position(geometry_shape(geometry), 0, box.xmin, box.xmax);
    else
        halves[0].ymax = halves[1].ymin =
            cut_position(geometry_shape(geometry), 1, box.ymin, box.ymax);

    /* Points and lines may lie on the cut, and must then go to one half only. */
    bool takes_rest = side == 1 && subdivision->dimension < 2;
    const Geometry *window =
        geometry_make_rectangle(geometry_srid(geometry), halves[takes_rest ? 0 : side]);
    const Geometry *half = geometry_overlay(takes_rest ? OVERLAY_DIFFERENCE : OVERLAY_INTERSECTION,
                                            geometry, window, subdivision->grid_size);

    return geometry_simplify(half, 0, true);
}

static void subdivide(Subdivision *subdivision, Shape shape, int depth);

static void
subdivide_halves(Subdivision *subdivision, const Geometry *geometry, int depth)
{
    for (int side = 0; side < 2; side++)
    {
        MemoryContext caller = MemoryContextSwitchTo(subdivision->scratch);
        const Geometry *half = cut_half(subdivision, geometry, side);

        MemoryContextSwitchTo(caller);

        Geometry *kept = half != NULL ? geometry_copy(half) : NULL;

        MemoryContextReset(subdivision->scratch);
        if (kept == NULL)
            continue;
        subdivide(subdivision, geometry_shape(kept), depth + 1);
        pfree(kept);
    }
}

static void
subdivide(Subdivision *subdivision, Shape shape, int depth)
{
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (shape.type > GEOMETRY_MULTIPOINT)
    {
        for (int i = 0; i < shape.count; i++)
            subdivide(subdivision, shape_part(shape, i), depth);
        return;
    }
    if (shape_is_empty(shape) || shape_dimension(shape) < subdivision->dimension)
        return;

    Geometry *piece = geometry_from_shape(shape);
    Box box = geometry_box(piece);

    if (geometry_points(piece).count <= subdivision->max_vertices || depth > MAX_CUT_DEPTH ||
        (box.xmin == box.xmax && box.ymin == box.ymax))
    {
        geometries_append(&subdivision->pieces, piece);
        return;
    }
    subdivide_halves(subdivision, piece, depth);
    pfree(piece);
}

SQL_FUNCTION(subdivide)
{
    if (SRF_IS_FIRSTCALL())
    {
        FuncCallContext *first = SRF_FIRSTCALL_INIT();
        MemoryContext caller = MemoryContextSwitchTo(first->multi_call_memory_ctx);
        const Geometry *geometry = PG_GETARG_LINEARIZED(0);
        Subdivision subdivision = {PG_GETARG_INT32(1), check_grid_size(PG_GETARG_FLOAT8(2)),
                                   shape_dimension(geometry_shape(geometry))};

        if (subdivision.max_vertices < MIN_PIECE_VERTICES)
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "a piece must be allowed at least %d vertices",
                 MIN_PIECE_VERTICES);
        subdivision.scratch =
            AllocSetContextCreate(CurrentMemoryContext, "subdivision", ALLOCSET_DEFAULT_SIZES);
        subdivide(&subdivision, geometry_shape(check_magnitude(geometry)), 0);
        first->user_fctx = subdivision.pieces.items;
        first->max_calls = subdivision.pieces.count;
        MemoryContextSwitchTo(caller);
    }

    FuncCallContext *call = SRF_PERCALL_SETUP();

    if (call->call_cntr == call->max_calls)
        SRF_RETURN_DONE(call);

    const Geometry *piece = ((const Geometry **) call->user_fctx)[call->call_cntr];

    SRF_RETURN_NEXT(call, PointerGetDatum(geometry_copy(piece)));
}
