/* geo_literal.c: reads and writes GeoSPARQL's geometry literals. */
#include "graticule.h"

#include "parser/scansup.h"

#include "geometry/earth/projection.h"
#include "geometry/encodings/kml.h"
#include "geometry/functions/library.h"
#include "geometry/io/formats.h"
#include "geometry/io/gml.h"
#include "geometry/io/xml_support.h"
#include "value/rdf/geo_literal.h"
#include "value/rdf/iri.h"

/* Before reprojection, no edge is longer than this share of the geometry's size. */
#define REPROJECTED_EDGE_SHARE (1.0 / 32)

static RdfText
without_leading_blanks(RdfText text)
{
    while (text.length > 0 && scanner_isspace(text.data[0]))
        text = rdf_text_after(text, 1);
    return text;
}

/* Takes the <IRI> that may open a WKT literal. */
static RdfText
take_crs(RdfText text, RdfText *crs)
{
    const char *end =
        text.length > 0 && text.data[0] == '<' ? memchr(text.data, '>', text.length) : NULL;

    if (end == NULL)
        return text;
    *crs = (RdfText){text.data + 1, (int) (end - text.data) - 1};
    return without_leading_blanks(rdf_text_after(text, crs->length + 2));
}

/* The geometry as written, without an SRID. */
static Geometry *
read_spelling(RdfText text, GeoLiteral *literal)
{
    char *problem;
    char *name = NULL;
    Geometry *geometry;

    if (literal->datatype == GEO_WKT_LITERAL)
        text = take_crs(text, &literal->crs);
    if (!iri_has_legal_characters(literal->crs))
        return NULL;
    if (text.length == 0)
        return geometry_make_empty(GEOMETRY_COLLECTION, SRID_UNKNOWN, AXES_XY);
    if (literal->datatype == GEO_GEOJSON_LITERAL)
    {
        geometry = geometry_from_geojson(text.data, text.length, &problem);
        return geometry && geometry_srid(geometry) == SRID_LON_LAT ? geometry : NULL;
    }
    if (literal->datatype == GEO_KML_LITERAL)
    {
        const Geometry *read = geometry_from_kml(text.data, text.length, &problem);

        return read != NULL ? geometry_copy(read) : NULL;
    }
    if (literal->datatype == GEO_WKT_LITERAL)
        geometry = geometry_from_wkt(text.data, text.length, &problem);
    else
        geometry = geometry_from_gml(text.data, text.length, &name, &problem);
    if (name != NULL)
        literal->crs = rdf_text(name);
    return geometry && geometry_srid(geometry) == SRID_UNKNOWN ? geometry : NULL;
}

static bool
is_kml(const RdfTerm *term)
{
    return term->kind == RDF_LITERAL && term->datatype == GEO_KML_LITERAL &&
           rdf_text_equal(term->other_datatype, RDF_TEXT(KML_LITERAL_IRI));
}

bool
geo_literal_read(const RdfTerm *term, GeoLiteral *literal)
{
    if (!rdf_is_geo_literal(term) && !is_kml(term))
        return false;
    *literal = (GeoLiteral){.crs = RDF_TEXT(CRS84_IRI), .datatype = term->datatype};

    Geometry *geometry = read_spelling(without_leading_blanks(term->text), literal);
    int32 srid;

    if (geometry == NULL || !geometry_is_regular(geometry))
        return false;
    if (!reference_system_from_name(literal->crs.data, literal->crs.length, &srid,
                                    &literal->is_north_first))
        srid = SRID_UNKNOWN;
    literal->geometry =
        geometry_set_srid(literal->is_north_first ? geometry_flip(geometry) : geometry, srid);
    return true;
}

const Geometry *
geo_reproject(const Geometry *geometry, int32 srid)
{
    Box box = geometry_box(geometry);
    double size = Max(box.xmax - box.xmin, box.ymax - box.ymin);

    /* Many vertices mean short edges already. */
    if (geometry_srid(geometry) != srid && isnormal(size * size) &&
        geometry_points(geometry).count < 1000)
        geometry = geometry_segmentize(geometry, size * REPROJECTED_EDGE_SHARE);
    return geometry_try_reproject(geometry, srid);
}

const Geometry *
geo_literal_lon_lat(const RdfTerm *term)
{
    GeoLiteral literal;

    return geo_literal_read(term, &literal) ? geo_reproject(literal.geometry, SRID_LON_LAT) : NULL;
}

static void
append_gml(StringInfo out, const Geometry *geometry, RdfText crs)
{
    StringInfoData attributes;

    initStringInfo(&attributes);
    appendStringInfoString(&attributes, " xmlns:gml=\"http://www.opengis.net/gml/3.2\"");
    xml_append_attribute(&attributes, "srsName", crs.data, crs.length);
    geometry_append_gml(out, geometry,
                        &(GmlStyle){3, ALL_DECIMALS, GML_LINE_STRINGS, "gml:", attributes.data});
}

RdfTerm
geo_literal_write(const GeoLiteral *literal)
{
    const Geometry *geometry =
        literal->is_north_first ? geometry_flip(literal->geometry) : literal->geometry;
    StringInfoData out;

    initStringInfo(&out);
    if (literal->datatype == GEO_GEOJSON_LITERAL)
        geometry_append_geojson(&out, geometry, ALL_DECIMALS, GEOJSON_PLAIN);
    else if (literal->datatype == GEO_KML_LITERAL)
        geometry_append_kml(&out, geometry, ALL_DECIMALS, "",
                            " xmlns=\"http://www.opengis.net/kml/2.2\"");
    else if (literal->datatype == GEO_GML_LITERAL)
        append_gml(&out, geometry, literal->crs);
    else
    {
        if (!rdf_text_equal(literal->crs, RDF_TEXT(CRS84_IRI)))
            appendStringInfo(&out, "<%.*s> ", literal->crs.length, literal->crs.data);
        geometry_append_wkt(&out, geometry, ALL_DECIMALS);
    }
    rdf_check_text_length(out.len);
    if (literal->datatype == GEO_KML_LITERAL)
        return rdf_typed_literal((RdfText){out.data, out.len}, RDF_TEXT(KML_LITERAL_IRI));
    return rdf_literal((RdfText){out.data, out.len}, literal->datatype);
}

RdfTerm
geo_literal_from_geometry(const Geometry *geometry)
{
    GeoLiteral literal = {geometry, RDF_TEXT(CRS84_IRI), false, GEO_WKT_LITERAL};
    int32 srid = geometry_srid(geometry);
    ReferenceSystem system;

    if (srid != SRID_UNKNOWN && srid != SRID_LON_LAT)
    {
        const char *name = srid_name(srid, SYSTEM_NAME_URL);

        literal.crs = rdf_text(name != NULL ? name : psprintf("urn:graticule:srid:%d", srid));
        literal.is_north_first = reference_system_find(srid, &system) && system.is_north_first;
    }
    return geo_literal_write(&literal);
}
