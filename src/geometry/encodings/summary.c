/* summary.c: ST_Summary, an outline of a geometry for people to read. */
#include "graticule.h"

#include "lib/stringinfo.h"
#include "utils/builtins.h"

#include "geometry/geometry.h"

/* The flags are Z and M, B for a stored box, G for geography and S for an SRID. */
static void
summarize(StringInfo out, Shape shape, int depth, bool is_geography)
{
    Axes axes = geometry_axes(shape.geometry);
    bool has_box = depth == 0 && shape.type != GEOMETRY_POINT && !shape_is_empty(shape);
    bool counts_points = type_has_points(shape.type) || shape.type == GEOMETRY_TRIANGLE;

    CHECK_FOR_INTERRUPTS();
    appendStringInfo(out, "%*s%s[%s%s%s%s%s]", 2 * depth, "", geometry_type_name(shape.type),
                     axes_have_z(axes) ? "Z" : "", axes_have_m(axes) ? "M" : "", has_box ? "B" : "",
                     is_geography ? "G" : "",
                     geometry_srid(shape.geometry) != SRID_UNKNOWN ? "S" : "");
    if (counts_points && shape.type != GEOMETRY_POINT)
        appendStringInfo(out, " with %d points", shape_all_points(shape).count);
    if (counts_points)
        return;
    appendStringInfo(out, " with %d %s%s%s", shape.count,
                     shape.type == GEOMETRY_POLYGON ? "ring" : "element",
                     shape.count == 1 ? "" : "s", shape.count > 0 ? ":" : "");
    for (int i = 0; i < shape.count; i++)
    {
        appendStringInfoChar(out, '\n');
        if (shape.type == GEOMETRY_POLYGON)
            appendStringInfo(out, "   ring %d has %d points", i, shape_part(shape, i).count);
        else
            summarize(out, shape_part(shape, i), depth + 1, is_geography);
    }
}

SQL_FUNCTION(summary)
{
    StringInfoData out;

    initStringInfo(&out);
    summarize(&out, geometry_shape(PG_GETARG_ANY_GEOMETRY(0)), 0,
              get_fn_expr_argtype(fcinfo->flinfo, 0) != geometry_type_oid());
    PG_RETURN_TEXT_P(cstring_to_text_with_len(out.data, out.len));
}
