/* kml_reader.c: ST_GeomFromKML. Elements that hold no geometry, such as extrude, are passed over.
 */
#include "graticule.h"

#include <expat.h>
#include <setjmp.h>

#include "geometry/encodings/kml.h"
#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"
#include "geometry/io/xml_support.h"

#define BLANKS " \t\r\n"
#define MAX_DOCUMENT_BYTES (256 << 20)

typedef enum Element
{
    /* Up to here, as GeometryType. */
    ELEMENT_OUTER = GEOMETRY_COLLECTION + 1,
    ELEMENT_INNER,
    ELEMENT_COORDINATES,
    ELEMENT_DOCUMENT,
    ELEMENT_OTHER
} Element;

#define GEOMETRY_ELEMENTS                                                                          \
    (TYPE_RANGE(GEOMETRY_POINT, GEOMETRY_POLYGON) | TYPE_BIT(GEOMETRY_COLLECTION))

static const struct
{
    const char *name;
    uint32 children;
} elements[] = {
    [GEOMETRY_RING] = {"LinearRing", TYPE_BIT(ELEMENT_COORDINATES)},
    [GEOMETRY_POINT] = {"Point", TYPE_BIT(ELEMENT_COORDINATES)},
    [GEOMETRY_LINESTRING] = {"LineString", TYPE_BIT(ELEMENT_COORDINATES)},
    [GEOMETRY_POLYGON] = {"Polygon", TYPE_BIT(ELEMENT_OUTER) | TYPE_BIT(ELEMENT_INNER)},
    [GEOMETRY_COLLECTION] = {"MultiGeometry", GEOMETRY_ELEMENTS},
    [ELEMENT_OUTER] = {"outerBoundaryIs", TYPE_BIT(GEOMETRY_RING)},
    [ELEMENT_INNER] = {"innerBoundaryIs", TYPE_BIT(GEOMETRY_RING)},
    [ELEMENT_COORDINATES] = {"coordinates", 0},
    [ELEMENT_DOCUMENT] = {NULL, GEOMETRY_ELEMENTS},
};

typedef struct KmlReader
{
    XML_Parser parser;
    GeometryBuilder builder; /* with Z, which goes in the end unless every point had it */
    bool lacks_z;
    int open[GEOMETRY_MAX_DEPTH + 6];
    int depth, ignored_depth;
    StringInfoData text;
    PointList path;
    char **problem;
    jmp_buf give_up; /* if there is a place for the problem */
} KmlReader;

static void
require(KmlReader *reader, bool holds, const char *otherwise)
{
    if (holds)
        return;

    char *message = psprintf("invalid KML at line %d, column %d: %s",
                             (int) XML_GetCurrentLineNumber(reader->parser),
                             (int) XML_GetCurrentColumnNumber(reader->parser) + 1, otherwise);

    if (reader->problem == NULL)
        fail(ERRCODE_INVALID_TEXT_REPRESENTATION, "%s", message);
    *reader->problem = message;
    longjmp(reader->give_up, 1);
}

static int
element_named(const char *name)
{
    const char *colon = strchr(name, ':');

    for (int i = 0; i < ELEMENT_DOCUMENT; i++)
        if (elements[i].name != NULL &&
            strcmp(colon != NULL ? colon + 1 : name, elements[i].name) == 0)
            return i;
    return ELEMENT_OTHER;
}

static void
start_element(void *state, const char *name, const char **attributes)
{
    KmlReader *reader = state;
    int element = element_named(name);
    int parent = reader->open[reader->depth];

    CHECK_FOR_INTERRUPTS();
    if (reader->ignored_depth > 0 ||
        (element == ELEMENT_OTHER && parent != ELEMENT_DOCUMENT && parent != GEOMETRY_COLLECTION))
    {
        reader->ignored_depth++;
        return;
    }
    require(reader, elements[parent].children & TYPE_BIT(element),
            elements[parent].children == GEOMETRY_ELEMENTS
                ? "expected Point, LineString, Polygon or MultiGeometry"
                : "the element does not belong here");
    if (element == GEOMETRY_RING)
        require(reader,
                (reader->builder.nodes[reader->builder.open].count == 0) ==
                    (parent == ELEMENT_OUTER),
                "a polygon has one outer boundary, and it comes first");
    if (element == GEOMETRY_COLLECTION && reader->problem != NULL)
        require(reader, reader->builder.depth < GEOMETRY_MAX_DEPTH, "it is nested too deeply");
    if (element <= GEOMETRY_COLLECTION)
        builder_open(&reader->builder, element);
    reader->open[++reader->depth] = element;
    resetStringInfo(&reader->text);
}

/* Commas part the numbers of a point, and white space alone parts the points. */
static void
read_coordinates(KmlReader *reader)
{
    for (char *next = reader->text.data + strspn(reader->text.data, BLANKS); *next != '\0';)
    {
        double point[3] = {0};
        int count = 0;

        do
        {
            const char *start = next + (count > 0);

            require(reader, count < 3, "a point has at most three numbers");
            point[count] = strtod(start, &next);
            require(reader,
                    next > start && isfinite(point[count++]) &&
                        (*next == '\0' || strchr(BLANKS ",", *next) != NULL),
                    "expected a number");
            next += strspn(next, BLANKS);
        } while (*next == ',');
        require(reader, count >= 2, "a point needs a longitude and a latitude");
        reader->lacks_z |= count == 2;
        point_list_add(&reader->path, point);
    }
}

/* Files often leave their rings open, and viewers close them. */
static void
end_path(KmlReader *reader, GeometryType type)
{
    Points points = point_list_points(&reader->path);
    bool is_open = type == GEOMETRY_RING && points.count > 0 && !points_are_closed(points);

    require(reader, points.count + is_open >= type_least_points(type), "there are too few points");
    require(reader, type != GEOMETRY_POINT || points.count == 1, "a Point has one place");
    builder_add_points(&reader->builder, points);
    builder_add_points(&reader->builder, points_slice(points, 0, is_open));
    reader->path.count = 0;
}

static void
end_element(void *state, const char *name)
{
    KmlReader *reader = state;

    if (reader->ignored_depth > 0)
    {
        reader->ignored_depth--;
        return;
    }

    int element = reader->open[reader->depth--];

    if (element == ELEMENT_COORDINATES)
        read_coordinates(reader);
    if (element <= GEOMETRY_LINESTRING)
        end_path(reader, element);
    if (element <= GEOMETRY_COLLECTION)
        builder_close(&reader->builder);
}

static void
add_text(void *state, const char *text, int length)
{
    KmlReader *reader = state;

    if (reader->ignored_depth == 0 && reader->open[reader->depth] == ELEMENT_COORDINATES)
        appendBinaryStringInfo(&reader->text, text, length);
}

/* Without a DTD there are no entities, inside the document or out. */
static void
refuse_doctype(void *state, const char *name, const char *system, const char *public, int internal)
{
    require(state, false, "a DOCTYPE is not allowed");
}

static bool
read_document(KmlReader *reader, const char *text, int length)
{
    if (setjmp(reader->give_up) != 0)
        return false;
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader->parser, add_text);
    XML_SetStartDoctypeDeclHandler(reader->parser, refuse_doctype);
    if (XML_Parse(reader->parser, text, length, true) != XML_STATUS_OK)
        require(reader, false, XML_ErrorString(XML_GetErrorCode(reader->parser)));
    return true;
}

const Geometry *
geometry_from_kml(const char *text, int length, char **problem)
{
    KmlReader reader = {xml_parser_create("UTF-8", NULL), .open = {ELEMENT_DOCUMENT},
                        .path.axes = AXES_XYZ, .problem = problem};

    initStringInfo(&reader.text);
    builder_init(&reader.builder, SRID_LON_LAT, AXES_XYZ);
    if (!read_document(&reader, text, length))
        return NULL;

    const Geometry *geometry = builder_finish(&reader.builder);

    if (reader.lacks_z || geometry_is_empty(geometry))
        geometry = geometry_with_axes(geometry, SRID_LON_LAT, AXES_XY);
    return geometry_homogenize(geometry);
}

SQL_FUNCTION(from_kml)
{
    const text *document = PG_GETARG_TEXT_PP(0);

    if (VARSIZE_ANY_EXHDR(document) > MAX_DOCUMENT_BYTES)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a KML document is limited to 256 MB");
    PG_RETURN_GEOMETRY(
        geometry_from_kml(VARDATA_ANY(document), (int) VARSIZE_ANY_EXHDR(document), NULL));
}
