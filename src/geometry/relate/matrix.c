/* matrix.c: the DE-9IM matrix of two geometries, and patterns over it. */
#include "graticule.h"

#include "utils/builtins.h"

#include "geometry/functions/library.h"
#include "geometry/geos/task.h"
#include "geometry/overlay/layers.h"
#include "geometry/overlay/pair.h"
#include "geometry/relate/matrix.h"

#define MATRIX_CELLS 9

/* The rows and columns of a matrix. */
enum
{
    INTERIOR,
    BOUNDARY,
    EXTERIOR
};

typedef struct MatrixQuestion
{
    const Geometry *a, *b;
    const GEOSGeometry *cached_a, *cached_b; /* may be NULL */
    int boundary_rule;
    char matrix[MATRIX_CELLS + 1];
} MatrixQuestion;

static void
ask_matrix(void *argument, GeosScope *scope)
{
    MatrixQuestion *question = argument;
    const GEOSGeometry *a = question->cached_a ? question->cached_a : geos_from(scope, question->a);
    const GEOSGeometry *b = question->cached_b ? question->cached_b : geos_from(scope, question->b);

    strlcpy(question->matrix,
            geos_string(scope, GEOSRelateBoundaryNodeRule_r(geos, a, b, question->boundary_rule)),
            sizeof question->matrix);
}

static char *
relate_in_geos(MatrixQuestion question, Work work)
{
    geos_ask(ask_matrix, &question, sizeof question, work);
    return pstrdup(question.matrix);
}

static char *
relate_layers(const Geometry *a, const Geometry *b, int boundary_rule)
{
    return relate_in_geos((MatrixQuestion){a, b, .boundary_rule = boundary_rule},
                          work_of_overlay(a, b, 0, 1));
}

static void
raise_cell(char *matrix, int row, int column, char dimension)
{
    char *cell = &matrix[3 * row + column];

    if (dimension != 'F' && (*cell == 'F' || *cell < dimension))
        *cell = dimension;
}

/* What is left of a geometry outside the layers from a dimension up; NULL for nothing. */
static const Geometry *
outside_layers(const Geometry *rest, const Layers *layers, int lowest)
{
    for (int i = DIMENSIONS - 1; i >= lowest && rest != NULL; i--)
    {
        const Geometry *layer = layers->of_dimension[i];

        if (layer == NULL || !box_intersects(geometry_box(rest), geometry_box(layer)))
            continue;

        const char *matrix = relate_layers(layer, rest, GEOSRELATE_BNR_MOD2);

        if (relate_matrix_matches(matrix, "FF*FF****"))
            continue;
        if (relate_matrix_matches(matrix, "******FF*"))
            return NULL;
        rest = try_overlay_pair(OVERLAY_DIFFERENCE, rest, layer, NO_GRID);
        if (rest == NULL)
            geos_fail();
        if (geometry_is_empty(rest))
            return NULL;
    }
    return rest;
}

static Layers
separate_layers(Operand *operand)
{
    Layers layers;

    if (!try_split_into_layers(operand_geometry(operand), &layers))
        geos_fail();
    for (int i = DIMENSIONS - 2; i >= 0; i--)
        layers.of_dimension[i] = outside_layers(layers.of_dimension[i], &layers, i + 1);
    return layers;
}

/* Fills in where the interior and boundary of one geometry meet the exterior of another. */
static void
relate_to_exterior(char *matrix, bool transpose, const Layers *layers, const Layers *others)
{
    for (int i = 0; i < DIMENSIONS; i++)
        for (int side = INTERIOR; side <= Min(i, BOUNDARY) && layers->of_dimension[i] != NULL;
             side++)
        {
            const Geometry *layer = layers->of_dimension[i];
            const Geometry *part = side == INTERIOR ? layer : geometry_boundary(layer);

            if (!geometry_is_empty(part) && outside_layers(part, others, i - side) != NULL)
                raise_cell(matrix, transpose ? EXTERIOR : side, transpose ? side : EXTERIOR,
                           (char) ('0' + i - side));
        }
}

/* Relates collections as the unions of their members, one pair of dimensions at a time. */
static char *
relate_by_layers(Operand *a, Operand *b, int boundary_rule)
{
    Layers first = separate_layers(a);
    Layers second = separate_layers(b);
    char *matrix = pstrdup("FFFFFFFF2");

    for (int pair = 0; pair < DIMENSIONS * DIMENSIONS; pair++)
    {
        const Geometry *of_a = first.of_dimension[pair / DIMENSIONS];
        const Geometry *of_b = second.of_dimension[pair % DIMENSIONS];

        if (of_a == NULL || of_b == NULL)
            continue;

        const char *cells = relate_layers(of_a, of_b, boundary_rule);

        for (int row = INTERIOR; row <= BOUNDARY; row++)
            for (int column = INTERIOR; column <= BOUNDARY; column++)
                raise_cell(matrix, row, column, cells[3 * row + column]);
    }
    relate_to_exterior(matrix, false, &first, &second);
    relate_to_exterior(matrix, true, &second, &first);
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

/* What the cache has converted is within its size, and GEOS looks for an interrupt as it reads. */
static Work
work_of_operand(Operand *operand, const Operand *other)
{
    Bulk bulk = geometry_bulk(operand->head);

    /* A prepared geometry is indexed whole. */
    Work crossings = GEOS_RELATES_IN_WINDOW && operand_converted(operand) == NULL
                         ? work_of_own_crossings(operand_geometry(operand), other->box)
                         : operand_own_crossings(operand);

    return (operand_converted(operand) != NULL ? 0 : work_of_sorting(bulk)) +
           work_of_locating(bulk, geometry_bulk(other->head)) + crossings;
}

Work
work_of_relating(Operand *a, Operand *b)
{
    return work_of_operand(a, b) + work_of_operand(b, a) +
           work_of_crossings(operand_geometry(a), operand_geometry(b));
}

static char *
relate_operands(Operand *a, Operand *b, int boundary_rule)
{
    if (!geos_can_relate(a, b))
        return relate_by_layers(a, b, boundary_rule);
    return relate_in_geos((MatrixQuestion){operand_geometry(a), operand_geometry(b),
                                           operand_converted(a), operand_converted(b),
                                           boundary_rule},
                          work_of_relating(a, b));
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
