/* matrix.c: the DE-9IM matrix of two geometries, and patterns over it. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/operations.h"
#include "geometry/relate/matrix.h"

#define MATRIX_CELLS 9

const GEOSGeometry *
geos_for_relate(GeosScope *scope, Operand *operand)
{
    const GEOSGeometry *converted = operand_geos(operand, scope);

    if (GEOS_RELATES_COLLECTIONS || geometry_type(operand->head) != GEOMETRY_COLLECTION)
        return converted;
    return geos_own(scope, GEOSUnaryUnion_r(geos, converted));
}

static char *
relate_matrix(Datum first, Datum second, int boundary_rule)
{
    Operand a, b;

    if (boundary_rule < GEOSRELATE_BNR_MOD2 || boundary_rule > GEOSRELATE_BNR_MONOVALENT_ENDPOINT)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the boundary node rule must be from 1 to 4");
    operands_open(&a, &b, first, second);

    GeosScope *scope = geos_begin();
    char *matrix =
        geos_string(scope, GEOSRelateBoundaryNodeRule_r(geos, geos_for_relate(scope, &a),
                                                        geos_for_relate(scope, &b), boundary_rule));

    geos_end(scope);
    return matrix;
}

char *
geometry_relate_matrix(const Geometry *a, const Geometry *b)
{
    return relate_matrix(PointerGetDatum(a), PointerGetDatum(b), GEOSRELATE_BNR_MOD2);
}

static void
check_cells(const char *what, const char *cells)
{
    if (strlen(cells) != MATRIX_CELLS || strspn(cells, "012TtFf*") != MATRIX_CELLS)
        fail(ERRCODE_INVALID_PARAMETER_VALUE,
             "a DE-9IM %s is nine characters out of 0, 1, 2, T, F and *", what);
}

bool
relate_matrix_matches(const char *matrix, const char *pattern)
{
    check_cells("matrix", matrix);
    check_cells("pattern", pattern);
    for (int i = 0; i < MATRIX_CELLS; i++)
    {
        unsigned char wanted = pg_ascii_toupper(pattern[i]);
        unsigned char found = pg_ascii_toupper(matrix[i]);

        if (wanted != '*' && wanted != found && !(wanted == 'T' && found >= '0' && found <= '2'))
            return false;
    }
    return true;
}

SQL_FUNCTION(relate)
{
    PG_RETURN_TEXT_P(
        cstring_to_text(relate_matrix(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1),
                                      PG_NARGS() > 2 ? PG_GETARG_INT32(2) : GEOSRELATE_BNR_MOD2)));
}

SQL_FUNCTION(relate_pattern)
{
    PG_RETURN_BOOL(relate_matrix_matches(
        relate_matrix(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), GEOSRELATE_BNR_MOD2),
        text_to_cstring(PG_GETARG_TEXT_PP(2))));
}

SQL_FUNCTION(relate_match)
{
    PG_RETURN_BOOL(relate_matrix_matches(text_to_cstring(PG_GETARG_TEXT_PP(0)),
                                         text_to_cstring(PG_GETARG_TEXT_PP(1))));
}
