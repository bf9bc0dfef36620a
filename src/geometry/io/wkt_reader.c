/* wkt_reader.c: reads well-known text, in ISO's spelling and in PostGIS's. */
#include "graticule.h"

#include "geometry/io/reader.h"

/* The first Z or M tag, or else the first point, settles the axes of the whole geometry. */
typedef struct WktReader
{
    Reader *reader;
    bool axes_settled;
} WktReader;

static bool read_tagged(WktReader *wkt, GeometryType whole);

static bool
settle_axes(WktReader *wkt, Axes axes)
{
    if (wkt->axes_settled && wkt->reader->builder.axes != axes)
        return reader_fail(wkt->reader, "the parts of a geometry must have the same dimensions");
    wkt->reader->builder.axes = axes;
    wkt->axes_settled = true;
    return true;
}

static bool
read_ordinate(Reader *reader, double *ordinate)
{
    if (reader_number(reader, ordinate))
        return true;
    if (reader_accept_word(reader, "NaN"))
        *ordinate = NAN;
    else if (reader_accept_word(reader, "Infinity"))
        *ordinate = INFINITY;
    else if (reader_accept_word(reader, "-Infinity"))
        *ordinate = -INFINITY;
    else
        return reader_fail(reader, "expected a number");
    return true;
}

static bool
read_point(WktReader *wkt)
{
    static const Axes axes_by_count[] = {[2] = AXES_XY, [3] = AXES_XYZ, [4] = AXES_XYZM};
    Reader *reader = wkt->reader;
    double ordinates[4];
    int count = 0;

    for (;;)
    {
        if (!read_ordinate(reader, &ordinates[count++]))
            return false;

        const char *after = reader->next;
        char following = reader_peek(reader);

        if (count >= 2 && (count == 4 || following == ',' || following == ')' || following == '\0'))
            break;
        if (reader->next == after)
            return reader_fail(reader, "expected a space and a number");
    }
    if (!wkt->axes_settled)
        settle_axes(wkt, axes_by_count[count]);
    if (count != axes_count(reader->builder.axes))
        return reader_fail(reader, "expected a point of %d ordinates, not %d",
                           axes_count(reader->builder.axes), count);
    builder_add_point(&reader->builder, ordinates);
    return true;
}

static bool read_body(WktReader *wkt, GeometryType type);

static bool
read_item(WktReader *wkt, GeometryType type)
{
    Reader *reader = wkt->reader;

    if (type_has_points(type))
        return read_point(wkt);

    char first = reader_peek(reader);
    bool is_bare = first == '(' || first == 'E' || first == 'e';

    if (type == GEOMETRY_COLLECTION || (!is_bare && (TYPE_BIT(type) & CURVED_TYPES)))
        return read_tagged(wkt, type);
    if (type != GEOMETRY_MULTIPOINT || is_bare)
        return read_body(wkt, type_of_parts(type));

    /* The points of a multipoint may go without parentheses. */
    return reader_open(reader, GEOMETRY_POINT) && read_point(wkt) && reader_close_path(reader);
}

static bool
read_body(WktReader *wkt, GeometryType type)
{
    Reader *reader = wkt->reader;

    if (!reader_open(reader, type))
        return false;
    if (reader_accept(reader, '('))
    {
        do
        {
            if (!read_item(wkt, type))
                return false;
        } while (type != GEOMETRY_POINT && reader_accept(reader, ','));
        if (!reader_accept(reader, ')'))
            return reader_fail(reader, "expected %s\")\"",
                               type == GEOMETRY_POINT ? "" : "\",\" or ");
    }
    else if (type == GEOMETRY_RING || !reader_accept_word(reader, "EMPTY"))
        return reader_fail(reader, "expected \"(\"%s", type == GEOMETRY_RING ? "" : " or EMPTY");
    return reader_close_path(reader);
}

static bool
read_tagged(WktReader *wkt, GeometryType whole)
{
    Reader *reader = wkt->reader;

    for (int type = GEOMETRY_POINT; type <= GEOMETRY_LAST_TYPE; type++)
        if (reader_accept_word(reader, geometry_type_keyword(type)))
        {
            Axes axes = reader_accept_word(reader, "ZM")  ? AXES_XYZM
                        : reader_accept_word(reader, "Z") ? AXES_XYZ
                        : reader_accept_word(reader, "M") ? AXES_XYM
                                                          : AXES_XY;

            if (!type_holds(whole, type))
                return reader_fail(reader, "a %s cannot hold a %s", geometry_type_name(whole),
                                   geometry_type_name(type));
            return reader_admits(reader, type) && (axes == AXES_XY || settle_axes(wkt, axes)) &&
                   read_body(wkt, type);
        }
    return reader_fail(reader, "expected a geometry type, such as POINT or POLYGON");
}

bool
read_wkt(Reader *reader)
{
    WktReader wkt = {reader, false};

    if (!read_tagged(&wkt, GEOMETRY_COLLECTION))
        return false;
    reader_peek(reader);
    return true;
}
