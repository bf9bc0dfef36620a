/* gml_reader.c: reads the straight-edged geometries of GML 2 and 3, and ST_GeomFromGML. */
#include "graticule.h"

#include <expat.h>

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "geometry/earth/projection.h"
#include "geometry/functions/library.h"
#include "geometry/functions/rewrite.h"
#include "geometry/io/gml.h"
#include "geometry/io/xml_support.h"

#define MAX_ELEMENT_DEPTH (2 * GEOMETRY_MAX_DEPTH + 10)
#define MAX_DOCUMENT_BYTES (256 * 1024 * 1024)
#define BLANKS " \t\r\n"

typedef enum Role
{
    ROLE_SHAPE,     /* opens a shape of its type */
    ROLE_PATCH,     /* a Surface's polygon */
    ROLE_BOX,       /* a rectangle from two corners */
    ROLE_WRAPPER,   /* adds nothing to what is inside it */
    ROLE_SHELL,     /* a wrapper whose ring must be a polygon's first */
    ROLE_HOLE,      /* and one whose ring must not be */
    ROLE_SEGMENT,   /* points that go on from the line so far */
    ROLE_COORD,     /* one point, from an X, a Y and perhaps a Z */
    ROLE_ORDINATE,  /* text: one of those */
    ROLE_POSITION,  /* text: one point */
    ROLE_POSITIONS, /* text: numbers, so many to a point */
    ROLE_TUPLES,    /* text: x,y x,y */
    ROLE_IGNORED    /* metadata, with all inside it */
} Role;

typedef struct ElementKind
{
    const char *name;
    Role role;
    GeometryType type;
} ElementKind;

static const ElementKind kinds[] = {
    {"pos", ROLE_POSITION},
    {"posList", ROLE_POSITIONS},
    {"coordinates", ROLE_TUPLES},
    {"coord", ROLE_COORD},
    {"lowerCorner", ROLE_POSITION},
    {"upperCorner", ROLE_POSITION},
    {"Point", ROLE_SHAPE, GEOMETRY_POINT},
    {"LineString", ROLE_SHAPE, GEOMETRY_LINESTRING},
    {"Curve", ROLE_SHAPE, GEOMETRY_LINESTRING},
    {"LinearRing", ROLE_SHAPE, GEOMETRY_RING},
    {"Ring", ROLE_SHAPE, GEOMETRY_RING},
    {"Polygon", ROLE_SHAPE, GEOMETRY_POLYGON},
    {"Surface", ROLE_SHAPE, GEOMETRY_POLYGON},
    {"MultiPoint", ROLE_SHAPE, GEOMETRY_MULTIPOINT},
    {"MultiLineString", ROLE_SHAPE, GEOMETRY_MULTILINESTRING},
    {"MultiCurve", ROLE_SHAPE, GEOMETRY_MULTILINESTRING},
    {"MultiPolygon", ROLE_SHAPE, GEOMETRY_MULTIPOLYGON},
    {"MultiSurface", ROLE_SHAPE, GEOMETRY_MULTIPOLYGON},
    {"MultiGeometry", ROLE_SHAPE, GEOMETRY_COLLECTION},
    {"PolygonPatch", ROLE_PATCH},
    {"Envelope", ROLE_BOX, GEOMETRY_POLYGON},
    {"Box", ROLE_BOX, GEOMETRY_POLYGON},
    {"LineStringSegment", ROLE_SEGMENT},
    {"exterior", ROLE_SHELL},
    {"outerBoundaryIs", ROLE_SHELL},
    {"interior", ROLE_HOLE},
    {"innerBoundaryIs", ROLE_HOLE},
    {"X", ROLE_ORDINATE},
    {"Y", ROLE_ORDINATE},
    {"Z", ROLE_ORDINATE},
    {"segments", ROLE_WRAPPER},
    {"patches", ROLE_WRAPPER},
    {"polygonPatches", ROLE_WRAPPER},
    {"pointProperty", ROLE_WRAPPER},
    {"pointRep", ROLE_WRAPPER},
    {"name", ROLE_IGNORED},
    {"description", ROLE_IGNORED},
    {"identifier", ROLE_IGNORED},
    {"metaDataProperty", ROLE_IGNORED},
};

/* pointMember, curveMembers and their like. */
static const ElementKind member_kind = {"member", ROLE_WRAPPER};

typedef struct OpenElement
{
    const ElementKind *kind;
    int dimension;     /* srsDimension, its own or inherited; 0 if none is given */
    int opened_shapes; /* in the builder, to close at its end */
} OpenElement;

typedef struct GmlReader
{
    XML_Parser parser;
    GeometryBuilder builder;                  /* always XYZ */
    OpenElement stack[MAX_ELEMENT_DEPTH + 1]; /* from 1 */
    int depth;
    int ignored_depth; /* elements open within metadata */
    PointList path;    /* of the open point, line, ring or box */
    bool is_in_path;
    bool is_at_joint;   /* the next point may repeat the last, and is then dropped */
    int path_dimension; /* of its points so far */
    bool has_z;         /* in some member; the others then get 0, as in GeoJSON */
    double coord[4];    /* of the open coord element */
    int coord_count;
    StringInfoData text;
    char separators[3]; /* of a coordinates element: decimal, cs and ts */
    char *srs_name;
    char *problem;
    int sqlstate;
} GmlReader;

static void
refuse(GmlReader *reader, int sqlstate, const char *what)
{
    if (reader->problem != NULL)
        return;
    reader->sqlstate = sqlstate;
    reader->problem =
        psprintf("invalid GML at line %lu, column %lu: %s",
                 (unsigned long) XML_GetCurrentLineNumber(reader->parser),
                 (unsigned long) XML_GetCurrentColumnNumber(reader->parser) + 1, what);
    XML_StopParser(reader->parser, false);
}

static void
malformed(GmlReader *reader, const char *what)
{
    refuse(reader, ERRCODE_INVALID_TEXT_REPRESENTATION, what);
}

static const char *
local_name(const char *name)
{
    return strchr(name, ':') ? strchr(name, ':') + 1 : name;
}

static const ElementKind *
find_kind(const char *name)
{
    const char *suffix = strstr(name, "Member");

    for (size_t i = 0; i < lengthof(kinds); i++)
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
    return suffix && (suffix[6] == '\0' || strcmp(suffix, "Members") == 0) ? &member_kind : NULL;
}

static void
read_attributes(GmlReader *reader, OpenElement *element, const char **attributes)
{
    static const char *const separator_names[] = {"decimal", "cs", "ts"};

    if (element->kind->role == ROLE_TUPLES)
        memcpy(reader->separators, "., ", sizeof(reader->separators));
    for (; *attributes != NULL; attributes += 2)
    {
        const char *name = local_name(attributes[0]);
        const char *value = attributes[1];

        if (strcmp(name, "srsDimension") == 0 || strcmp(name, "dimension") == 0)
        {
            element->dimension = strcmp(value, "3") == 0 ? 3 : 2;
            if (element->dimension == 2 && strcmp(value, "2") != 0)
                malformed(reader, "srsDimension must be 2 or 3");
        }
        else if (strcmp(name, "href") == 0)
            refuse(reader, ERRCODE_FEATURE_NOT_SUPPORTED, "xlink:href is not supported");
        else if (strcmp(name, "srsName") == 0 && reader->srs_name == NULL)
            reader->srs_name = pstrdup(value);
        else if (strcmp(name, "srsName") == 0 && strcmp(value, reader->srs_name) != 0)
            refuse(reader, ERRCODE_FEATURE_NOT_SUPPORTED, "all parts must have one srsName");
        for (size_t i = 0; i < lengthof(separator_names); i++)
            if (strcmp(name, separator_names[i]) == 0 && *value != '\0')
                reader->separators[i] = *value;
    }
}

/* The shape that is being filled, or NULL. */
static const BuilderNode *
open_shape(const GmlReader *reader)
{
    return reader->builder.open >= 0 ? &reader->builder.nodes[reader->builder.open] : NULL;
}

static void
start_shape(GmlReader *reader, OpenElement *element)
{
    const BuilderNode *parent = open_shape(reader);
    GeometryType type = element->kind->type;
    bool is_free = parent == NULL || parent->type == GEOMETRY_COLLECTION;

    /* A line may be spelt out as Points, and a Ring as curves. */
    if (reader->is_in_path && element->kind->role == ROLE_SHAPE && type_has_points(type))
    {
        reader->is_at_joint = type == GEOMETRY_LINESTRING;
        return;
    }
    if (reader->is_in_path || (!is_free && type != type_of_parts(parent->type)))
    {
        malformed(reader, psprintf("%s does not belong here", element->kind->name));
        return;
    }
    if (type_is_collection(type) && reader->builder.depth >= GEOMETRY_MAX_DEPTH)
    {
        refuse(reader, ERRCODE_STATEMENT_TOO_COMPLEX, "collections are nested too deeply");
        return;
    }
    if (type == GEOMETRY_RING && is_free)
    {
        builder_open(&reader->builder, GEOMETRY_POLYGON);
        element->opened_shapes++;
    }
    builder_open(&reader->builder, type);
    element->opened_shapes++;
    reader->is_in_path = type_has_points(type) || element->kind->role == ROLE_BOX;
    reader->path.count = 0;
}

static bool
role_has_text(Role role)
{
    return role >= ROLE_ORDINATE;
}

/* An element with text holds no other, and only a coord holds X, Y and Z, in that order. */
static bool
fits_in_parent(const GmlReader *reader, const OpenElement *element)
{
    Role outer = reader->depth > 1 ? element[-1].kind->role : ROLE_WRAPPER;

    if (element->kind->role == ROLE_ORDINATE)
        return outer == ROLE_COORD && element->kind->name[0] == 'X' + reader->coord_count;
    return outer != ROLE_COORD && !role_has_text(outer);
}

static void
start_known_element(GmlReader *reader, OpenElement *element)
{
    Role role = element->kind->role;
    const BuilderNode *shape = open_shape(reader);
    bool is_shape = role == ROLE_SHAPE || role == ROLE_BOX;
    bool has_owner = shape != NULL && (role < ROLE_SEGMENT || reader->is_in_path);

    if (!fits_in_parent(reader, element) || !(is_shape || has_owner))
        malformed(reader, psprintf("%s does not belong here", element->kind->name));
    else if (is_shape)
        start_shape(reader, element);
    else if (role == ROLE_PATCH && shape->count > 0)
        refuse(reader, ERRCODE_FEATURE_NOT_SUPPORTED, "a Surface may have only one patch");
    else if ((role == ROLE_SHELL && shape->count > 0) || (role == ROLE_HOLE && shape->count == 0))
        malformed(reader, "a polygon has one exterior, before any interior");
    else if (role == ROLE_SEGMENT)
        reader->is_at_joint = true;
    else if (role == ROLE_COORD)
        reader->coord_count = 0;
    else if (role_has_text(role))
        resetStringInfo(&reader->text);
}

static void
start_element(void *state, const char *name, const char **attributes)
{
    GmlReader *reader = state;
    const ElementKind *kind = find_kind(local_name(name));

    CHECK_FOR_INTERRUPTS();
    if (reader->problem != NULL)
        return;
    if (reader->ignored_depth > 0 || (reader->depth > 0 && kind && kind->role == ROLE_IGNORED))
        reader->ignored_depth++;
    else if (kind == NULL)
        refuse(reader,
               reader->depth > 0 ? ERRCODE_FEATURE_NOT_SUPPORTED
                                 : ERRCODE_INVALID_TEXT_REPRESENTATION,
               psprintf("%s is not a supported geometry element", name));
    else if (reader->depth == MAX_ELEMENT_DEPTH)
        refuse(reader, ERRCODE_STATEMENT_TOO_COMPLEX, "elements are nested too deeply");
    else
    {
        OpenElement *element = &reader->stack[++reader->depth];

        *element = (OpenElement){kind, element[-1].dimension, 0};
        read_attributes(reader, element, attributes);
        start_known_element(reader, element);
    }
}

static void
add_point(GmlReader *reader, double *point, int count)
{
    CHECK_FOR_INTERRUPTS();
    if (count < 2 || count > 3)
        malformed(reader, "a position has 2 or 3 numbers");
    if (reader->path.count > 0 && count != reader->path_dimension)
        malformed(reader, "the positions of one line must all have a Z, or none");
    reader->path_dimension = count;
    if (count == 2)
        point[2] = 0;
    if (!reader->is_at_joint || !point_list_ends_with(&reader->path, point))
        point_list_add(&reader->path, point);
    reader->is_at_joint = false;
}

/* Gives a coordinates element the usual separators. */
static void
normalize_tuples(GmlReader *reader)
{
    for (char *next = reader->text.data; *next != '\0'; next++)
    {
        const char *separator = memchr(reader->separators, *next, sizeof(reader->separators));

        if (separator != NULL)
            *next = "., "[separator - reader->separators];
    }
}

/* Also passes over the blanks that follow. */
static double
read_number(GmlReader *reader, char **next)
{
    char *start = *next;
    double number = strtod(start, next);

    if (*next == start || !isfinite(number) || strchr(BLANKS ",", **next) == NULL ||
        strspn(start, "0123456789+-.eE") < (size_t) (*next - start))
        malformed(reader, "expected a number");
    *next += strspn(*next, BLANKS);
    return number;
}

static void
read_ordinate(GmlReader *reader)
{
    char *next = reader->text.data + strspn(reader->text.data, BLANKS);

    reader->coord[reader->coord_count++] = read_number(reader, &next);
    if (*next != '\0')
        malformed(reader, "X, Y and Z each hold one number");
}

static void
read_points(GmlReader *reader, const OpenElement *element)
{
    Role role = element->kind->role;
    double point[4] = {0};
    int count = 0;

    if (role == ROLE_TUPLES)
        normalize_tuples(reader);
    for (char *next = reader->text.data + strspn(reader->text.data, BLANKS);
         *next != '\0' && reader->problem == NULL;)
    {
        point[count++] = read_number(reader, &next);

        bool has_comma = role == ROLE_TUPLES && *next == ',';
        bool ends_point = role == ROLE_POSITIONS ? count == Max(element->dimension, 2)
                                                 : role == ROLE_TUPLES && !has_comma;

        if (has_comma)
            next += 1 + strspn(next + 1, BLANKS);
        if (ends_point || *next == '\0' || count == 4)
        {
            add_point(reader, point, ends_point || role == ROLE_POSITION ? count : 0);
            count = 0;
        }
    }
}

static void
end_path(GmlReader *reader, const ElementKind *kind)
{
    Points points = point_list_points(&reader->path);

    reader->is_in_path = false;
    if (points.count == 0 && kind->type != GEOMETRY_RING)
        return;
    if (kind->role == ROLE_BOX && points.count == 2)
        builder_add_path(&reader->builder, GEOMETRY_RING,
                         geometry_points(geometry_make_rectangle(0, box_of_points(points))));
    else if (kind->role == ROLE_BOX)
        malformed(reader, "a box has two corners");
    else if (kind->type == GEOMETRY_POINT && points.count != 1)
        malformed(reader, "a point has one position");
    else if (kind->type == GEOMETRY_LINESTRING && points.count < 2)
        malformed(reader, "a line needs at least 2 points");
    else if (kind->type == GEOMETRY_RING && (points.count < 4 || !points_are_closed(points)))
        malformed(reader, "a ring must be closed and have at least 4 points");
    else
    {
        reader->has_z |= reader->path_dimension == 3;
        builder_add_points(&reader->builder, points);
    }
}

static void
end_element(void *state, const char *name)
{
    GmlReader *reader = state;

    if (reader->problem != NULL)
        return;
    if (reader->ignored_depth > 0)
    {
        reader->ignored_depth--;
        return;
    }

    const OpenElement *element = &reader->stack[reader->depth--];

    if (element->kind->role == ROLE_ORDINATE)
        read_ordinate(reader);
    else if (element->kind->role == ROLE_COORD)
        add_point(reader, reader->coord, reader->coord_count);
    else if (role_has_text(element->kind->role))
        read_points(reader, element);
    if (element->opened_shapes > 0 && reader->is_in_path)
        end_path(reader, element->kind);
    for (int i = 0; i < element->opened_shapes; i++)
        builder_close(&reader->builder);
}

static void
add_text(void *state, const char *text, int length)
{
    GmlReader *reader = state;

    if (reader->problem != NULL || reader->ignored_depth > 0)
        return;
    if (role_has_text(reader->stack[reader->depth].kind->role))
        appendBinaryStringInfo(&reader->text, text, length);
    else
        for (int i = 0; i < length; i++)
            if (strchr(BLANKS, text[i]) == NULL)
                malformed(reader, "text does not belong here");
}

/* Without a DTD there are no entities, inside the document or out. */
static void
refuse_doctype(void *state, const char *name, const char *system, const char *public, int internal)
{
    malformed(state, "a DOCTYPE is not allowed");
}

static void
read_document(GmlReader *reader, const char *text, size_t length)
{
    reader->parser = xml_parser_create("UTF-8", NULL);
    reader->path.axes = AXES_XYZ;
    initStringInfo(&reader->text);
    builder_init(&reader->builder, SRID_UNKNOWN, AXES_XYZ);
    XML_SetUserData(reader->parser, reader);
    XML_SetElementHandler(reader->parser, start_element, end_element);
    XML_SetCharacterDataHandler(reader->parser, add_text);
    XML_SetStartDoctypeDeclHandler(reader->parser, refuse_doctype);
    if (length > MAX_DOCUMENT_BYTES)
        refuse(reader, ERRCODE_PROGRAM_LIMIT_EXCEEDED, "the limit is 256 MB");
    else if (XML_Parse(reader->parser, text, (int) length, true) != XML_STATUS_OK)
        malformed(reader, XML_ErrorString(XML_GetErrorCode(reader->parser)));
}

Geometry *
geometry_from_gml(const char *text, size_t length, char **srs_name, char **problem)
{
    MemoryContext scratch =
        AllocSetContextCreate(CurrentMemoryContext, "GML reader", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(scratch);
    GmlReader *reader = palloc0(sizeof(GmlReader));
    Geometry *result = NULL;

    read_document(reader, text, length);

    const Geometry *with_z = reader->problem ? NULL : builder_finish(&reader->builder);

    MemoryContextSwitchTo(caller);
    if (with_z != NULL)
    {
        result = geometry_with_axes(with_z, SRID_UNKNOWN, reader->has_z ? AXES_XYZ : AXES_XY);
        *srs_name = reader->srs_name ? pstrdup(reader->srs_name) : NULL;
    }
    else if (problem != NULL)
        *problem = pstrdup(reader->problem);
    else
        fail(reader->sqlstate, "%s", reader->problem);
    MemoryContextDelete(scratch);
    return result;
}

SQL_FUNCTION(from_gml)
{
    text *document = PG_GETARG_TEXT_PP(0);
    char *name;
    Geometry *geometry =
        geometry_from_gml(VARDATA_ANY(document), VARSIZE_ANY_EXHDR(document), &name, NULL);
    int32 srid = SRID_UNKNOWN;
    bool is_north_first = false;

    if (name != NULL && !reference_system_from_name(name, strlen(name), &srid, &is_north_first))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "unknown srsName \"%s\"", name);
    PG_RETURN_GEOMETRY(
        geometry_set_srid(is_north_first ? geometry_flip(geometry) : geometry,
                          PG_NARGS() > 1 && PG_GETARG_INT32(1) != 0 ? PG_GETARG_INT32(1) : srid));
}
