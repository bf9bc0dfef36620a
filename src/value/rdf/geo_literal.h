/* geo_literal.h: GeoSPARQL's geometry literals, with their CRS and order of axes. */
#ifndef GEO_LITERAL_H
#define GEO_LITERAL_H

#include "geometry/geometry.h"
#include "value/rdf/rdf_term.h"

#define CRS84_IRI "http://www.opengis.net/def/crs/OGC/1.3/CRS84"

/* Graphs store KML as they do a datatype that we do not know, so it has no number of its own. */
#define KML_LITERAL_IRI GEO_NAMESPACE "kmlLiteral"
#define GEO_KML_LITERAL RDF_OTHER_DATATYPE

typedef struct GeoLiteral
{
    /* X is east, whatever the literal's order. CRS84 is SRID 4326, and a CRS unknown to PROJ 0. */
    const Geometry *geometry;
    RdfText crs; /* as the literal names it, or else CRS84_IRI */
    bool is_north_first;
    RdfDatatype datatype;
} GeoLiteral;

/* These have no other CRS than CRS84. */
static inline bool
geo_datatype_is_lon_lat(RdfDatatype datatype)
{
    return datatype == GEO_GEOJSON_LITERAL || datatype == GEO_KML_LITERAL;
}

/* Whether it is stored under TAG_GEOMETRY_LITERAL, as all but KML are. */
static inline bool
rdf_is_geo_literal(const RdfTerm *term)
{
    return term->kind == RDF_LITERAL &&
           (term->datatype == GEO_WKT_LITERAL || term->datatype == GEO_GML_LITERAL ||
            term->datatype == GEO_GEOJSON_LITERAL);
}

/*
 * False for any other term, and for an ill-formed literal; no spelling raises an error. A blank
 * literal is an empty collection. The result may point into the term.
 */
extern bool geo_literal_read(const RdfTerm *term, GeoLiteral *literal);

/* A literal's geometry in CRS84. NULL if it cannot be read, or its CRS cannot be transformed. */
extern const Geometry *geo_literal_lon_lat(const RdfTerm *term);

/* A geometry's edges are straight in its own CRS, so long ones gain vertices. NULL on failure. */
extern const Geometry *geo_reproject(const Geometry *geometry, int32 srid);

/* The term for a literal whose geometry is in its CRS. That must be CRS84 for some. */
extern RdfTerm geo_literal_write(const GeoLiteral *literal);

/* A geometry as a wktLiteral. SRIDs 0 and 4326 are taken for CRS84. */
extern RdfTerm geo_literal_from_geometry(const Geometry *geometry);

#endif
