/* ontology.c: the classes and properties of GeoSPARQL, Simple Features and GML. */
#include "graticule.h"

#include "sparql/source/entailment.h"

#define SF "http://www.opengis.net/ont/sf#"
#define GML "http://www.opengis.net/ont/gml#"
#define GEO GEO_NAMESPACE

/* Each of the subjects, which share a namespace, has the predicate and the object. */
typedef struct Axioms
{
    const char *namespace;
    const char *subjects[8];
    const char *predicate; /* of RDFS */
    const char *object;
} Axioms;

static const Axioms ontology[] = {
    {GEO, {"Feature", "Geometry"}, "subClassOf", GEO "SpatialObject"},
    {GEO, {"FeatureCollection", "GeometryCollection"}, "subClassOf", GEO "SpatialObjectCollection"},
    {GEO,
     {"hasDefaultGeometry", "hasBoundingBox", "hasCentroid"},
     "subPropertyOf",
     GEO "hasGeometry"},
    {GEO, {"defaultGeometry"}, "subPropertyOf", GEO "hasDefaultGeometry"},
    {GEO, {"hasDefaultGeometry"}, "subPropertyOf", GEO "defaultGeometry"},
    {GEO,
     {"asWKT", "asGML", "asGeoJSON", "asKML", "asDGGS"},
     "subPropertyOf",
     GEO "hasSerialization"},
    {GEO, {"hasGeometry"}, "domain", GEO "Feature"},
    {GEO, {"hasGeometry"}, "range", GEO "Geometry"},
    {GEO,
     {"hasSerialization", "dimension", "coordinateDimension", "spatialDimension", "isEmpty",
      "isSimple"},
     "domain",
     GEO "Geometry"},

    {SF, {"Geometry"}, "subClassOf", GEO "Geometry"},
    {SF, {"Point", "Curve", "Surface", "GeometryCollection"}, "subClassOf", SF "Geometry"},
    {SF, {"LineString"}, "subClassOf", SF "Curve"},
    {SF, {"Line", "LinearRing"}, "subClassOf", SF "LineString"},
    {SF, {"Polygon", "PolyhedralSurface"}, "subClassOf", SF "Surface"},
    {SF, {"Triangle", "Envelope"}, "subClassOf", SF "Polygon"},
    {SF, {"TIN"}, "subClassOf", SF "PolyhedralSurface"},
    {SF, {"MultiPoint", "MultiCurve", "MultiSurface"}, "subClassOf", SF "GeometryCollection"},
    {SF, {"MultiLineString"}, "subClassOf", SF "MultiCurve"},
    {SF, {"MultiPolygon"}, "subClassOf", SF "MultiSurface"},

    {GML, {"AbstractGeometry"}, "subClassOf", GEO "Geometry"},
    {GML, {"AbstractGeometricPrimitive", "MultiGeometry"}, "subClassOf", GML "AbstractGeometry"},
    {GML, {"Point", "Curve", "Surface", "Solid"}, "subClassOf", GML "AbstractGeometricPrimitive"},
    {GML, {"LineString", "OrientableCurve", "CompositeCurve"}, "subClassOf", GML "Curve"},
    {GML,
     {"Polygon", "PolyhedralSurface", "OrientableSurface", "CompositeSurface"},
     "subClassOf",
     GML "Surface"},
    {GML,
     {"MultiPoint", "MultiCurve", "MultiSurface", "MultiSolid"},
     "subClassOf",
     GML "MultiGeometry"},
};

RowSet *
geosparql_axioms(Graph *graph)
{
    RowSet *axioms = palloc(sizeof(RowSet));

    *axioms = row_set_make(FACT_COLUMNS);
    for (const Axioms *row = ontology; row < ontology + lengthof(ontology); row++)
    {
        Fact fact = {.predicate = vocabulary_id(graph, RDFS_NAMESPACE, row->predicate),
                     .object = vocabulary_id(graph, row->object, "")};

        for (const char *const *subject = row->subjects; *subject != NULL; subject++)
        {
            fact.subject = vocabulary_id(graph, row->namespace, *subject);
            row_set_add(axioms, fact.term);
        }
    }
    return axioms;
}
