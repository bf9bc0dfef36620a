/* polyline.c: Google's encoded polylines: steps in latitude and longitude, five bits to a letter.
 */
#include "graticule.h"

#include "lib/stringinfo.h"
#include "utils/builtins.h"

#include "geometry/encodings/steps.h"
#include "geometry/functions/arguments.h"

#define CHUNK_BITS 5
#define MORE_CHUNKS (1 << CHUNK_BITS)
#define FIRST_LETTER 63
#define DEFAULT_DECIMALS 5

static double
get_scale(FunctionCallInfo fcinfo)
{
    return pow(10, PG_GETARG_INT32(1) < 0 ? DEFAULT_DECIMALS : PG_GETARG_INT32(1));
}

SQL_FUNCTION(as_encoded_polyline)
{
    const Geometry *line = PG_GETARG_GEOMETRY(0);
    Points points = geometry_points(line);
    double scale = get_scale(fcinfo);
    int64 last[2] = {0, 0};
    StringInfoData out;

    if (geometry_srid(line) != SRID_LON_LAT)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "an encoded polyline needs SRID 4326, not %d",
             geometry_srid(line));
    if (geometry_type(line) != GEOMETRY_LINESTRING && geometry_type(line) != GEOMETRY_MULTIPOINT)
        fail_geometry_type(fcinfo, "LineString or MultiPoint", line);
    initStringInfo(&out);
    for (int i = 0; i < points.count; i++)
        for (int axis = 1; axis >= 0; axis--)
        {
            int64 units = to_units(points_at(points, i)[axis], scale);
            uint64 rest = zigzag(units - last[axis]);

            for (; rest >= MORE_CHUNKS; rest >>= CHUNK_BITS)
                appendStringInfoChar(&out,
                                     (char) (FIRST_LETTER + MORE_CHUNKS + rest % MORE_CHUNKS));
            appendStringInfoChar(&out, (char) (FIRST_LETTER + rest));
            last[axis] = units;
        }
    PG_RETURN_TEXT_P(cstring_to_text_with_len(out.data, out.len));
}

static int64
read_step(const char *start, const char **next)
{
    uint64 bits = 0;

    for (int shift = 0, chunk = MORE_CHUNKS; chunk >= MORE_CHUNKS; shift += CHUNK_BITS, ++*next)
    {
        chunk = (unsigned char) **next - FIRST_LETTER;
        if (chunk < 0 || chunk >= 2 * MORE_CHUNKS || shift >= 64)
            fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "invalid encoded polyline at position %d: %s",
                 (int) (*next - start) + 1,
                 **next == '\0' ? "the input ends too soon" : "unexpected character");
        bits |= (uint64) (chunk % MORE_CHUNKS) << shift;
    }
    return unzigzag(bits);
}

SQL_FUNCTION(line_from_encoded_polyline)
{
    const char *start = text_to_cstring(PG_GETARG_TEXT_PP(0));
    double scale = get_scale(fcinfo);
    double latitude = 0, longitude = 0; /* in units */
    GeometryBuilder builder;

    builder_init(&builder, SRID_LON_LAT, AXES_XY);
    builder_open(&builder, GEOMETRY_LINESTRING);
    for (const char *next = start; *next != '\0';)
    {
        latitude += (double) read_step(start, &next);
        longitude += (double) read_step(start, &next);
        builder_add_point(&builder, (double[]){longitude / scale, latitude / scale});
    }
    builder_close(&builder);
    PG_RETURN_GEOMETRY(builder_finish(&builder));
}
