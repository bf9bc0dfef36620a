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

#define CONTACT_ROW(name, compute, variant)                                                        \
    GEO_FLAGGED_ROW(name, 2, compute, variant, FUNCTION_NEEDS_CONTACT)

const SparqlFunction geo_relation_functions[] = {
    CONTACT_ROW("sfEquals", holds, RELATE_EQUALS),
    GEO_ROW("sfDisjoint", 2, holds, RELATE_DISJOINT),
    CONTACT_ROW("sfIntersects", holds, RELATE_INTERSECTS),
    CONTACT_ROW("sfTouches", holds, RELATE_TOUCHES),
    CONTACT_ROW("sfCrosses", holds, RELATE_CROSSES),
    CONTACT_ROW("sfWithin", holds, RELATE_WITHIN),
    CONTACT_ROW("sfContains", holds, RELATE_CONTAINS),
    CONTACT_ROW("sfOverlaps", holds, RELATE_OVERLAPS),
    CONTACT_ROW("ehEquals", holds, RELATE_EQUALS),
    GEO_ROW("ehDisjoint", 2, holds, RELATE_DISJOINT),
    CONTACT_ROW("ehMeet", holds, RELATE_TOUCHES),
    CONTACT_ROW("ehOverlap", has_pattern, EH_OVERLAP),
    CONTACT_ROW("ehCovers", has_pattern, EH_COVERS),
    CONTACT_ROW("ehCoveredBy", has_pattern, EH_COVERED_BY),
    CONTACT_ROW("ehInside", has_pattern, EH_INSIDE),
    CONTACT_ROW("ehContains", has_pattern, EH_CONTAINS),
    CONTACT_ROW("rcc8eq", has_pattern, RCC8_EQ),
    GEO_ROW("rcc8dc", 2, has_pattern, RCC8_DC),
    CONTACT_ROW("rcc8ec", has_pattern, RCC8_EC),
    CONTACT_ROW("rcc8po", has_pattern, RCC8_PO),
    CONTACT_ROW("rcc8tpp", has_pattern, RCC8_TPP),
    CONTACT_ROW("rcc8tppi", has_pattern, RCC8_TPPI),
    CONTACT_ROW("rcc8ntpp", has_pattern, RCC8_NTPP),
    CONTACT_ROW("rcc8ntppi", has_pattern, RCC8_NTPPI),
    GEO_ROW("relate", 3, relate, 0),
    {0},
};
