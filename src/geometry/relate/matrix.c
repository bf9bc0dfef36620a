/* matrix.c: the DE-9IM matrix of two geometries, and patterns over it. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/geos/layers.h"
#include "geometry/relate/matrix.h"

#define MATRIX_CELLS 9

/* The rows and columns of a matrix. */
enum
{
    INTERIOR,
    BOUNDARY,
    EXTERIOR
};

static char *
relate_in_geos(GeosScope *scope, const GEOSGeometry *a, const GEOSGeometry *b, int boundary_rule)
{
    return geos_string(scope, GEOSRelateBoundaryNodeRule_r(geos, a, b, boundary_rule));
}

static void
raise_cell(char *matrix, int row, int column, char dimension)
{
    char *cell = &matrix[3 * row + column];

    if (dimension != 'F' && (*cell == 'F' || *cell < dimension))
        *cell = dimension;
}

/* What is left of a geometry outside the layers from a dimension up; NULL for nothing. */
static GEOSGeometry *
outside_layers(GeosScope *scope, GEOSGeometry *rest, const Layers *layers, int lowest)
{
    for (int i = DIMENSIONS - 1; i >= lowest && rest != NULL; i--)
    {
        const GEOSGeometry *layer = layers->of_dimension[i];

        if (layer == NULL || !geos_truth(GEOSIntersects_r(geos, rest, layer)))
            continue;
        rest = geos_truth(GEOSCovers_r(geos, layer, rest))
                   ? NULL
                   : geos_own(scope, GEOSDifference_r(geos, rest, layer));
        if (rest != NULL && geos_truth(GEOSisEmpty_r(geos, rest)))
            rest = NULL;
    }
    return rest;
}

static Layers
separate_layers(GeosScope *scope, Operand *operand)
{
    Layers layers = split_into_layers(scope, operand_geometry(operand));

    for (int i = DIMENSIONS - 2; i >= 0; i--)
        layers.of_dimension[i] = outside_layers(scope, layers.of_dimension[i], &layers, i + 1);
    return layers;
}

/* Fills in where the interior and boundary of one geometry meet the exterior of another. */
static void
relate_to_exterior(GeosScope *scope, char *matrix, bool transpose, const Layers *layers,
                   const Layers *others)
{
    for (int i = 0; i < DIMENSIONS; i++)
        for (int side = INTERIOR; side <= Min(i, BOUNDARY) && layers->of_dimension[i] != NULL;
             side++)
        {
            GEOSGeometry *part =
                side == INTERIOR ? layers->of_dimension[i]
                                 : geos_own(scope, GEOSBoundary_r(geos, layers->of_dimension[i]));

            if (!geos_truth(GEOSisEmpty_r(geos, part)) &&
                outside_layers(scope, part, others, i - side) != NULL)
                raise_cell(matrix, transpose ? EXTERIOR : side, transpose ? side : EXTERIOR,
                           (char) ('0' + i - side));
        }
}

/* Relates collections as the unions of their members, one pair of dimensions at a time. */
static char *
relate_by_layers(GeosScope *scope, Operand *a, Operand *b, int boundary_rule)
{
    Layers first = separate_layers(scope, a);
    Layers second = separate_layers(scope, b);
    char *matrix = pstrdup("FFFFFFFF2");

    for (int pair = 0; pair < DIMENSIONS * DIMENSIONS; pair++)
    {
        const GEOSGeometry *of_a = first.of_dimension[pair / DIMENSIONS];
        const GEOSGeometry *of_b = second.of_dimension[pair % DIMENSIONS];

        if (of_a == NULL || of_b == NULL)
            continue;

        const char *cells = relate_in_geos(scope, of_a, of_b, boundary_rule);

        for (int row = INTERIOR; row <= BOUNDARY; row++)
            for (int column = INTERIOR; column <= BOUNDARY; column++)
                raise_cell(matrix, row, column, cells[3 * row + column]);
    }
    relate_to_exterior(scope, matrix, false, &first, &second);
    relate_to_exterior(scope, matrix, true, &second, &first);
    return matrix;
}

/* Even GEOS 3.14 can miss that a collection covers a polygon, if it also has a point elsewhere. */
static bool
geos_misjudges(Operand *operand)
{
    return geometry_type(operand->head) == GEOMETRY_COLLECTION &&
           (!GEOS_RELATES_COLLECTIONS || (geometry_has_layer(operand_geometry(operand), 0) &&
                                          geometry_has_layer(operand_geometry(operand), 2)));
}

bool
geos_can_relate(Operand *a, Operand *b)
{
    return !geos_misjudges(a) && !geos_misjudges(b);
}

static char *
relate_operands(Operand *a, Operand *b, int boundary_rule)
{
    GeosScope *scope = geos_begin();
    char *matrix = geos_can_relate(a, b) ? relate_in_geos(scope, operand_geos(a, scope),
                                                          operand_geos(b, scope), boundary_rule)
                                         : relate_by_layers(scope, a, b, boundary_rule);

    geos_end(scope);
    return matrix;
}

static char *
relate_matrix(Datum first, Datum second, int boundary_rule)
{
    Operand a, b;

    if (boundary_rule < GEOSRELATE_BNR_MOD2 || boundary_rule > GEOSRELATE_BNR_MONOVALENT_ENDPOINT)
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the boundary node rule must be from 1 to 4");
    operands_open(&a, &b, first, second);
    return relate_operands(&a, &b, boundary_rule);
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

/* The highest dimension in the cells of the interior, which are a row or a column. */
static char
interior_dimension(const char *matrix, int step)
{
    char highest[] = "F";

    for (size_t i = 0; i < 3; i++)
        raise_cell(highest, 0, 0, matrix[i * step]);
    return highest[0];
}

bool
relate_by_matrix(Relationship relationship, Operand *a, Operand *b)
{
    const char *matrix = relate_operands(a, b, GEOSRELATE_BNR_MOD2);
    char of_a = interior_dimension(matrix, 1);
    char of_b = interior_dimension(matrix, 3);
    bool meet = !relate_matrix_matches(matrix, "FF*FF****");
    const char *patterns[] = {
        [RELATE_INTERSECTS] = "*********",
        [RELATE_TOUCHES] = "F********",
        [RELATE_CROSSES] = of_a < of_b   ? "T*T******"
                           : of_a > of_b ? "T*****T**"
                           : of_a == '1' ? "0********"
                                         : NULL,
        [RELATE_OVERLAPS] = of_a != of_b  ? NULL
                            : of_a == '1' ? "1*T***T**"
                                          : "T*T***T**",
        [RELATE_EQUALS] = "T*F**FFF*",
        [RELATE_CONTAINS] = "T*****FF*",
        [RELATE_CONTAINS_PROPERLY] = "T**FF*FF*",
        [RELATE_COVERS] = "******FF*",
    };

    return meet && patterns[relationship] != NULL &&
           relate_matrix_matches(matrix, patterns[relationship]);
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
