/* box2d.c: the SQL type box2d, which is a Box, and the ST_Extent aggregate. */
#include "graticule.h"

#include "libpq/pqformat.h"
#include "utils/float.h"

#include "geometry/functions/library.h"
#include "geometry/io/formats.h"
#include "geometry/operand.h"

#define PG_GETARG_BOX2D(n) (*(const Box *) PG_GETARG_POINTER(n))

/* Adding zero takes the sign off a zero, which the text of a box does not have. */
Datum
box_datum(Box box)
{
    Box *result = palloc(sizeof(Box));

    *result = (Box){box.xmin + 0.0, box.ymin + 0.0, box.xmax + 0.0, box.ymax + 0.0};
    return PointerGetDatum(result);
}

/* A box with a NaN, or one that is inside out, would not come back from a dump as it was. */
static Box
box_of_corners(const double corners[4])
{
    for (int i = 0; i < 4; i++)
        if (isnan(corners[i]))
            fail(ERRCODE_INVALID_PARAMETER_VALUE, "a corner of a box cannot be NaN");
    return box_of_segment(corners, corners + 2);
}

SQL_FUNCTION(box2d_in)
{
    char *text = PG_GETARG_CSTRING(0);
    char *next = text + strspn(text, " \t\r\n");
    static const char *const before[] = {"BOX(", "", ",", ""};
    double corners[4];
    int count = 0;

    for (; count < 4 && pg_strncasecmp(next, before[count], strlen(before[count])) == 0; count++)
    {
        char *start = next + strlen(before[count]);

        corners[count] = strtod(start, &next);
        if (next == start)
            break;
        next += strspn(next, " \t\r\n");
    }
    if (count < 4 || *next != ')' || next[1 + strspn(next + 1, " \t\r\n")] != '\0')
        fail(ERRCODE_INVALID_TEXT_REPRESENTATION,
             "invalid box2d at position %d: expected BOX(xmin ymin,xmax ymax)",
             (int) (next - text) + 1);
    return box_datum(box_of_corners(corners));
}

SQL_FUNCTION(box2d_out)
{
    Box box = PG_GETARG_BOX2D(0);
    const double corners[] = {box.xmin, box.ymin, box.xmax, box.ymax};
    StringInfoData out;

    initStringInfo(&out);
    appendStringInfoString(&out, "BOX(");
    for (int i = 0; i < 4; i++)
    {
        append_ordinate(&out, corners[i], ALL_DECIMALS);
        appendStringInfoChar(&out, " , )"[i]);
    }
    PG_RETURN_CSTRING(out.data);
}

SQL_FUNCTION(box2d_recv)
{
    double corners[4];

    for (int i = 0; i < 4; i++)
        corners[i] = pq_getmsgfloat8((StringInfo) PG_GETARG_POINTER(0));
    return box_datum(box_of_corners(corners));
}

SQL_FUNCTION(box2d_send)
{
    Box box = PG_GETARG_BOX2D(0);
    StringInfoData out;

    pq_begintypsend(&out);
    pq_sendfloat8(&out, box.xmin);
    pq_sendfloat8(&out, box.ymin);
    pq_sendfloat8(&out, box.xmax);
    pq_sendfloat8(&out, box.ymax);
    PG_RETURN_BYTEA_P(pq_endtypsend(&out));
}

SQL_FUNCTION(geometry_to_box2d)
{
    Box box = geometry_datum_box(PG_GETARG_DATUM(0));

    if (box_is_empty(box))
        PG_RETURN_NULL();
    return box_datum(box);
}

SQL_FUNCTION(box2d_to_geometry)
{
    PG_RETURN_GEOMETRY(geometry_from_box(SRID_UNKNOWN, PG_GETARG_BOX2D(0)));
}

SQL_FUNCTION(make_box2d)
{
    const Geometry *a = get_geometry_of_type(fcinfo, 0, GEOMETRY_POINT);
    const Geometry *b = get_geometry_of_type(fcinfo, 1, GEOMETRY_POINT);

    srid_require_same(geometry_srid(a), geometry_srid(b));
    if (box_is_empty(geometry_box(a)) || box_is_empty(geometry_box(b)))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "a corner of a box cannot be empty");
    return box_datum(box_union(geometry_box(a), geometry_box(b)));
}

SQL_FUNCTION(box2d_expand)
{
    Box box = PG_GETARG_BOX2D(0);
    double dx = PG_GETARG_FLOAT8(1);
    double dy = PG_GETARG_FLOAT8(2);
    const double corners[] = {box.xmin - dx, box.ymin - dy, box.xmax + dx, box.ymax + dy};

    return box_datum(box_of_corners(corners));
}

SQL_FUNCTION(extent_add)
{
    Box box = PG_ARGISNULL(0) ? EMPTY_BOX : PG_GETARG_BOX2D(0);

    if (!PG_ARGISNULL(1))
        box = box_union(box, geometry_datum_box(PG_GETARG_DATUM(1)));
    if (box_is_empty(box))
        PG_RETURN_NULL();
    return box_datum(box);
}

SQL_FUNCTION(extent_combine)
{
    return box_datum(box_union(PG_GETARG_BOX2D(0), PG_GETARG_BOX2D(1)));
}
