/* geo_call.h: what GeoSPARQL's functions share: their geometry arguments, and their results. */
#ifndef SPARQL_GEO_CALL_H
#define SPARQL_GEO_CALL_H

#include "sparql/functions/call.h"
#include "value/rdf/geo_literal.h"

typedef struct GeoCall
{
    int variant;
    GeoLiteral first;
    const Geometry *second; /* in the CRS of the first, if the function takes two */
    Operand *rest;          /* the arguments after those, read */
    int rest_count;
} GeoCall;

typedef bool (*GeoCompute)(const GeoCall *call, Operand *result);

/*
 * Runs a function whose first geometry_count arguments are geometries. A geometry that GEOS cannot
 * work with, such as a polygon that crosses itself, is a type error like any ill-formed literal.
 */
extern bool geo_call(const Call *call, int geometry_count, GeoCompute compute, Operand *result);

/* Runs a function on arguments that are ready, in the same way. */
extern bool geo_compute(const GeoCall *call, GeoCompute compute, Operand *result);

/* A literal's geometry in the CRS of another. NULL if there is no way from the one to the other. */
extern const Geometry *geo_in_crs_of(const GeoLiteral *literal, const GeoLiteral *other);

/* The concave hull of the first argument, at the ratio that may follow it. */
extern bool geo_concave_hull(const GeoCall *call, Operand *result);

/* Defines name as a SparqlFunction's compute, and opens the body of its GeoCompute. */
#define GEO_FUNCTION(name, geometry_count)                                                         \
    static bool name##_body(const GeoCall *call, Operand *result);                                 \
    static bool name(const Call *call, Operand *result)                                            \
    {                                                                                              \
        return geo_call(call, geometry_count, name##_body, result);                                \
    }                                                                                              \
    static bool name##_body(const GeoCall *call, Operand *result)

#define GEO_ROW(name, argument_count, compute, variant)                                            \
    GEO_FLAGGED_ROW(name, argument_count, compute, variant, 0)

#define GEO_FLAGGED_ROW(name, argument_count, compute, variant, flags)                             \
    {                                                                                              \
        GEOF_NAMESPACE name, argument_count, argument_count, compute, variant,                     \
            FUNCTION_TAKES_IDS | (flags)                                                           \
    }

/* A literal with the datatype and CRS of the first argument. NULL is a type error. */
extern bool geo_return(const GeoCall *call, const Geometry *geometry, Operand *result);

/* An argument that names something, as an IRI, an xsd:anyURI or a string. */
extern bool geo_name(Operand *argument, RdfText *name);

/* The size of a unit of distance, in metres or else in degrees. False for any other IRI. */
extern bool geo_unit_size(RdfText iri, double *size, bool *is_angle);

#endif
