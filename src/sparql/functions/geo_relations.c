/* geo_relations.c: GeoSPARQL's Simple Features, Egenhofer and RCC8 relations. */
#include "graticule.h"

#include "geometry/operations.h"
#include "sparql/functions/geo_call.h"

#define MATRIX_LENGTH 9

typedef enum Pattern
{
    EH_OVERLAP,
    EH_COVERS,
    EH_COVERED_BY,
    EH_INSIDE,
    EH_CONTAINS,
    RCC8_EQ,
    RCC8_DC,
    RCC8_EC,
    RCC8_PO,
    RCC8_TPP,
    RCC8_TPPI,
    RCC8_NTPP,
    RCC8_NTPPI
} Pattern;

static const char *const patterns[] = {
    [EH_OVERLAP] = "T*T***T**", [EH_COVERS] = "T*TFT*FF*",   [EH_COVERED_BY] = "TFF*TFT**",
    [EH_INSIDE] = "TFF*FFT**",  [EH_CONTAINS] = "T*TFF*FF*", [RCC8_EQ] = "TFFFTFFFT",
    [RCC8_DC] = "FFTFFTTTT",    [RCC8_EC] = "FFTFTTTTT",     [RCC8_PO] = "TTTTTTTTT",
    [RCC8_TPP] = "TFFTTFTTT",   [RCC8_TPPI] = "TTTFTTFFT",   [RCC8_NTPP] = "TFFTFFTTT",
    [RCC8_NTPPI] = "TTTFFTFFT",
};

static bool
matches(const GeoCall *call, const char *pattern)
{
    return relate_matrix_matches(geometry_relate_matrix(call->first.geometry, call->second),
                                 pattern);
}

GEO_FUNCTION(holds, 2)
{
    return operand_set_boolean(result,
                               geometry_relates(call->variant, call->first.geometry, call->second));
}

GEO_FUNCTION(has_pattern, 2)
{
    /* The quick test spares most pairs the whole matrix. */
    bool meets = geometry_relates(RELATE_INTERSECTS, call->first.geometry, call->second);

    return operand_set_boolean(result, meets == (call->variant != RCC8_DC) &&
                                           matches(call, patterns[call->variant]));
}

GEO_FUNCTION(relate, 2)
{
    if (call->rest[0].type != OPERAND_STRING)
        return false;

    RdfText pattern = rdf_text_copy(operand_text(&call->rest[0]));

    return pattern.length == MATRIX_LENGTH && strspn(pattern.data, "TFtf*012") == MATRIX_LENGTH &&
           operand_set_boolean(result, matches(call, pattern.data));
}

const SparqlFunction geo_relation_functions[] = {
    GEO_ROW("sfEquals", 2, holds, RELATE_EQUALS),
    GEO_ROW("sfDisjoint", 2, holds, RELATE_DISJOINT),
    GEO_ROW("sfIntersects", 2, holds, RELATE_INTERSECTS),
    GEO_ROW("sfTouches", 2, holds, RELATE_TOUCHES),
    GEO_ROW("sfCrosses", 2, holds, RELATE_CROSSES),
    GEO_ROW("sfWithin", 2, holds, RELATE_WITHIN),
    GEO_ROW("sfContains", 2, holds, RELATE_CONTAINS),
    GEO_ROW("sfOverlaps", 2, holds, RELATE_OVERLAPS),
    GEO_ROW("ehEquals", 2, holds, RELATE_EQUALS),
    GEO_ROW("ehDisjoint", 2, holds, RELATE_DISJOINT),
    GEO_ROW("ehMeet", 2, holds, RELATE_TOUCHES),
    GEO_ROW("ehOverlap", 2, has_pattern, EH_OVERLAP),
    GEO_ROW("ehCovers", 2, has_pattern, EH_COVERS),
    GEO_ROW("ehCoveredBy", 2, has_pattern, EH_COVERED_BY),
    GEO_ROW("ehInside", 2, has_pattern, EH_INSIDE),
    GEO_ROW("ehContains", 2, has_pattern, EH_CONTAINS),
    GEO_ROW("rcc8eq", 2, has_pattern, RCC8_EQ),
    GEO_ROW("rcc8dc", 2, has_pattern, RCC8_DC),
    GEO_ROW("rcc8ec", 2, has_pattern, RCC8_EC),
    GEO_ROW("rcc8po", 2, has_pattern, RCC8_PO),
    GEO_ROW("rcc8tpp", 2, has_pattern, RCC8_TPP),
    GEO_ROW("rcc8tppi", 2, has_pattern, RCC8_TPPI),
    GEO_ROW("rcc8ntpp", 2, has_pattern, RCC8_NTPP),
    GEO_ROW("rcc8ntppi", 2, has_pattern, RCC8_NTPPI),
    GEO_ROW("relate", 3, relate, 0),
    {0},
};
