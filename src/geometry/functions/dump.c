/* dump.c: a geometry's pieces as rows of (path, geom). */
#include "graticule.h"

#include "catalog/pg_type.h"
#include "funcapi.h"

#include "geometry/functions/arguments.h"

typedef enum Piece
{
    PIECE_ELEMENT,
    PIECE_RING,
    PIECE_VERTEX,
    PIECE_SEGMENT
} Piece;

/* A depth-first walk that pauses at each row. */
typedef struct Dump
{
    Piece piece;
    int depth; /* the shapes that are open */
    Shape shapes[GEOMETRY_MAX_DEPTH + 3];
    int positions[GEOMETRY_MAX_DEPTH + 3]; /* parts or points taken so far from each */
} Dump;

static Geometry *
ring_as_polygon(Shape ring)
{
    GeometryBuilder builder;

    builder_init_like(&builder, ring.geometry);
    builder_open(&builder, GEOMETRY_POLYGON);
    builder_add_shape(&builder, ring);
    builder_close(&builder);
    return builder_finish(&builder);
}

/* The next piece, whose path is then the first depth positions. NULL at the end. */
static const Geometry *
dump_next(Dump *dump)
{
    while (dump->depth > 0)
    {
        Shape shape = dump->shapes[dump->depth - 1];
        int index = dump->positions[dump->depth - 1]++;
        int width = dump->piece == PIECE_SEGMENT && type_has_points(shape.type) ? 2 : 1;

        if (width == 2 && shape.type == GEOMETRY_CIRCULARSTRING)
        {
            index *= 2;
            width = 3;
        }
        CHECK_FOR_INTERRUPTS();
        if (index + width > shape.count)
        {
            dump->depth--;
            continue;
        }
        if (type_has_points(shape.type))
            return path_like(width == 1   ? GEOMETRY_POINT
                             : width == 2 ? GEOMETRY_LINESTRING
                                          : shape.type,
                             points_slice(shape_points(shape), index, width), shape.geometry);

        Shape part = shape_part(shape, index);

        if (dump->piece == PIECE_RING)
            return ring_as_polygon(part);
        if (dump->piece == PIECE_ELEMENT && !type_has_members(part.type))
            return geometry_from_shape(part);
        dump->shapes[dump->depth] = part;
        dump->positions[dump->depth++] = 0;
    }
    return NULL;
}

static Datum
dump_row(TupleDesc descriptor, const Dump *dump, const Geometry *piece)
{
    Datum path[lengthof(dump->positions)];

    /* Rings count from 0, so that the holes count from 1. */
    for (int i = 0; i < dump->depth; i++)
        path[i] = Int32GetDatum(dump->positions[i] - (dump->piece == PIECE_RING));

    ArrayType *array = construct_array(path, dump->depth, INT4OID, sizeof(int32), true, 'i');
    Datum values[] = {PointerGetDatum(array), PointerGetDatum(piece)};
    bool nulls[] = {false, false};

    return HeapTupleGetDatum(heap_form_tuple(descriptor, values, nulls));
}

static Datum
dump_pieces(FunctionCallInfo fcinfo, Piece piece)
{
    if (SRF_IS_FIRSTCALL())
    {
        FuncCallContext *first = SRF_FIRSTCALL_INIT();
        MemoryContext caller = MemoryContextSwitchTo(first->multi_call_memory_ctx);
        const Geometry *geometry = piece == PIECE_RING
                                       ? get_geometry_of_type(fcinfo, 0, GEOMETRY_POLYGON)
                                       : PG_GETARG_ANY_GEOMETRY(0);
        Dump *dump = palloc(sizeof(Dump));

        dump->piece = piece;
        dump->depth = geometry_is_empty(geometry) ? 0 : 1;
        dump->shapes[0] = geometry_shape(geometry);
        dump->positions[0] = 0;
        first->user_fctx = dump;
        get_call_result_type(fcinfo, NULL, &first->tuple_desc);
        BlessTupleDesc(first->tuple_desc);
        MemoryContextSwitchTo(caller);
    }

    FuncCallContext *call = SRF_PERCALL_SETUP();
    Dump *dump = call->user_fctx;
    const Geometry *next;

    if (piece == PIECE_ELEMENT && dump->depth == 1 && !type_has_members(dump->shapes[0].type))
    {
        next = dump->shapes[0].geometry;
        dump->depth = 0;
    }
    else
        next = dump_next(dump);
    if (next == NULL)
        SRF_RETURN_DONE(call);
    SRF_RETURN_NEXT(call, dump_row(call->tuple_desc, dump, next));
}

SQL_FUNCTION(dump)
{
    return dump_pieces(fcinfo, PIECE_ELEMENT);
}

SQL_FUNCTION(dump_rings)
{
    return dump_pieces(fcinfo, PIECE_RING);
}

SQL_FUNCTION(dump_points)
{
    return dump_pieces(fcinfo, PIECE_VERTEX);
}

SQL_FUNCTION(dump_segments)
{
    return dump_pieces(fcinfo, PIECE_SEGMENT);
}
