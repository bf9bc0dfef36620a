/* box3d.c: the SQL type box3d, its casts and operators, and the ST_3DExtent aggregate. */
#include "graticule.h"

#include "libpq/pqformat.h"

#include "geometry/functions/library.h"
#include "geometry/io/formats.h"
#include "geometry/operand.h"
#include "geometry/space/bounds.h"

#define BLANKS " \t\r\n"

typedef struct Box3d
{
    double low[3], high[3];
    int32 srid; /* passes to a geometry, but is not written */
    int32 padding;
} Box3d;

#define PG_GETARG_BOX3D(n) (*(const Box3d *) PG_GETARG_POINTER(n))

/* Puts the corners in order. Adding zero takes the sign off a zero, which text does not keep. */
static Datum
box3d_datum(Box3d box)
{
    Box3d *result = palloc(sizeof(Box3d));

    *result = (Box3d){.srid = box.srid};
    for (int axis = 0; axis < 3; axis++)
    {
        if (isnan(box.low[axis]) || isnan(box.high[axis]))
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "a corner of a box cannot be NaN");
        result->low[axis] = Min(box.low[axis], box.high[axis]) + 0.0;
        result->high[axis] = Max(box.low[axis], box.high[axis]) + 0.0;
    }
    return PointerGetDatum(result);
}

/* Z is zero if the geometry has none. False if it is empty. */
static bool
box3d_of_datum(Datum geometry, Box3d *box)
{
    Bounds bounds = geometry_datum_bounds(geometry);
    bool has_z = bounds_have_axis(&bounds, AXIS_Z);
    Operand operand;

    operand_peek(&operand, geometry);
    *box = (Box3d){{bounds.low[0], bounds.low[1], has_z ? bounds.low[AXIS_Z] : 0},
                   {bounds.high[0], bounds.high[1], has_z ? bounds.high[AXIS_Z] : 0},
                   geometry_srid(operand.head)};
    return !bounds_are_empty(&bounds);
}

/* Two or three numbers and then a mark. Returns the place after it, or NULL. */
static char *
read_corner(char *next, double *corner, char mark)
{
    int count = 0;

    for (char *start = NULL; count < 3 && next != start; count += next != start)
        corner[count] = strtod(start = next, &next);
    next += strspn(next, BLANKS);
    return count >= 2 && *next == mark ? next + 1 : NULL;
}

SQL_FUNCTION(box3d_in)
{
    char *next = PG_GETARG_CSTRING(0) + strspn(PG_GETARG_CSTRING(0), BLANKS);
    Box3d box = {0};

    if (pg_strncasecmp(next, "BOX3D(", strlen("BOX3D(")) != 0 ||
        (next = read_corner(next + strlen("BOX3D("), box.low, ',')) == NULL ||
        (next = read_corner(next, box.high, ')')) == NULL || next[strspn(next, BLANKS)] != '\0')
        fail(ERRCODE_INVALID_TEXT_REPRESENTATION,
             "invalid box3d: expected BOX3D(xmin ymin zmin,xmax ymax zmax)");
    return box3d_datum(box);
}

SQL_FUNCTION(box3d_out)
{
    Box3d box = PG_GETARG_BOX3D(0);
    StringInfoData out;

    initStringInfo(&out);
    appendStringInfoString(&out, "BOX3D(");
    for (int i = 0; i < 6; i++)
    {
        append_ordinate(&out, i < 3 ? box.low[i] : box.high[i - 3], ALL_DECIMALS);
        appendStringInfoChar(&out, "  ,  )"[i]);
    }
    PG_RETURN_CSTRING(out.data);
}

SQL_FUNCTION(box3d_recv)
{
    Box3d box = {0};

    for (int i = 0; i < 6; i++)
        *(i < 3 ? &box.low[i] : &box.high[i - 3]) =
            pq_getmsgfloat8((StringInfo) PG_GETARG_POINTER(0));
    return box3d_datum(box);
}

SQL_FUNCTION(box3d_send)
{
    Box3d box = PG_GETARG_BOX3D(0);
    StringInfoData out;

    pq_begintypsend(&out);
    for (int i = 0; i < 6; i++)
        pq_sendfloat8(&out, i < 3 ? box.low[i] : box.high[i - 3]);
    PG_RETURN_BYTEA_P(pq_endtypsend(&out));
}

SQL_FUNCTION(geometry_to_box3d)
{
    Box3d box;

    if (!box3d_of_datum(PG_GETARG_DATUM(0), &box))
        PG_RETURN_NULL();
    return box3d_datum(box);
}

SQL_FUNCTION(box2d_to_box3d)
{
    const Box *box = (const Box *) PG_GETARG_POINTER(0);

    return box3d_datum((Box3d){{box->xmin, box->ymin}, {box->xmax, box->ymax}});
}

SQL_FUNCTION(box3d_to_box2d)
{
    Box3d box = PG_GETARG_BOX3D(0);

    return box_datum((Box){box.low[0], box.low[1], box.high[0], box.high[1]});
}

/* Each digit is a corner, with a bit for each axis on which it is high. */
static void
add_corners(GeometryBuilder *builder, GeometryType type, const Box3d *box, const char *corners)
{
    if (type == GEOMETRY_POLYGON)
        builder_open(builder, GEOMETRY_POLYGON);
    builder_open(builder, type == GEOMETRY_POLYGON ? GEOMETRY_RING : type);
    for (; *corners != '\0'; corners++)
    {
        double *point = builder_extend(builder, 1);

        for (int axis = 0; axis < 3; axis++)
            point[axis] = (*corners - '0') >> axis & 1 ? box->high[axis] : box->low[axis];
    }
    builder_close(builder);
    if (type == GEOMETRY_POLYGON)
        builder_close(builder);
}

SQL_FUNCTION(box3d_to_geometry)
{
    static const char *const faces[] = {"02310", "45764", "04620", "13751", "01540", "26732"};
    static const char *const rectangles[] = {"02640", "01540", "02310"}; /* by the flat axis */
    Box3d box = PG_GETARG_BOX3D(0);
    int flat_count = 0, flat_axis = 0;
    GeometryBuilder builder;

    for (int axis = 0; axis < 3; axis++)
        if (box.low[axis] == box.high[axis])
        {
            flat_count++;
            flat_axis = axis;
        }
    builder_init(&builder, box.srid, AXES_XYZ);
    if (flat_count > 1)
        add_corners(&builder, flat_count == 3 ? GEOMETRY_POINT : GEOMETRY_LINESTRING, &box,
                    flat_count == 3 ? "0" : "07");
    else if (flat_count == 1)
        add_corners(&builder, GEOMETRY_POLYGON, &box, rectangles[flat_axis]);
    else
    {
        builder_open(&builder, GEOMETRY_POLYHEDRALSURFACE);
        for (size_t i = 0; i < lengthof(faces); i++)
            add_corners(&builder, GEOMETRY_POLYGON, &box, faces[i]);
        builder_close(&builder);
    }
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}

static Datum
box3d_union(Box3d a, Box3d b)
{
    for (int axis = 0; axis < 3; axis++)
    {
        a.low[axis] = Min(a.low[axis], b.low[axis]);
        a.high[axis] = Max(a.high[axis], b.high[axis]);
    }
    return box3d_datum(a);
}

SQL_FUNCTION(make_box3d)
{
    Box3d corners[2];

    for (int i = 0; i < 2; i++)
        if (!box3d_of_datum(PointerGetDatum(get_geometry_of_type(fcinfo, i, GEOMETRY_POINT)),
                            &corners[i]))
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "a corner of a box cannot be empty");
    srid_require_same(corners[0].srid, corners[1].srid);
    return box3d_union(corners[0], corners[1]);
}

SQL_FUNCTION(box3d_expand)
{
    Box3d box = PG_GETARG_BOX3D(0);

    for (int axis = 0; axis < 3; axis++)
    {
        double margin = PG_GETARG_FLOAT8(PG_NARGS() > 2 ? axis + 1 : 1);

        box.low[axis] -= margin;
        box.high[axis] += margin;
    }
    return box3d_datum(box);
}

/* The first argument, which may be NULL, grown by another box or by none. */
static Datum
grow(FunctionCallInfo fcinfo, const Box3d *more)
{
    if (PG_ARGISNULL(0) && more == NULL)
        PG_RETURN_NULL();
    return box3d_union(PG_ARGISNULL(0) ? *more : PG_GETARG_BOX3D(0),
                       more != NULL ? *more : PG_GETARG_BOX3D(0));
}

SQL_FUNCTION(box3d_add_geometry)
{
    Box3d box;

    return grow(fcinfo, !PG_ARGISNULL(1) && box3d_of_datum(PG_GETARG_DATUM(1), &box) ? &box : NULL);
}

SQL_FUNCTION(box3d_combine)
{
    return grow(fcinfo, PG_ARGISNULL(1) ? NULL : (const Box3d *) PG_GETARG_POINTER(1));
}

/* A test that the boxes a and b of two geometries must pass on each axis. */
#define BOX3D_OPERATOR(name, test)                                                                 \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        Box3d a, b;                                                                                \
        bool holds =                                                                               \
            box3d_of_datum(PG_GETARG_DATUM(0), &a) && box3d_of_datum(PG_GETARG_DATUM(1), &b);      \
                                                                                                   \
        for (int i = 0; i < 3 && holds; i++)                                                       \
            holds = (test);                                                                        \
        PG_RETURN_BOOL(holds);                                                                     \
    }

BOX3D_OPERATOR(geometry_overlaps_3d, a.low[i] <= b.high[i] && b.low[i] <= a.high[i])
BOX3D_OPERATOR(geometry_contains_3d, a.low[i] <= b.low[i] && b.high[i] <= a.high[i])
BOX3D_OPERATOR(geometry_contained_3d, b.low[i] <= a.low[i] && a.high[i] <= b.high[i])
BOX3D_OPERATOR(geometry_same_3d, a.low[i] == b.low[i] && a.high[i] == b.high[i])
