/* geojson_reader.c: reads GeoJSON geometry objects. Like PostGIS, it admits irregular paths. */
#include "graticule.h"

#include "geometry/earth/projection.h"
#include "geometry/io/json_scan.h"

#define NO_TYPE GEOMETRY_RING

/* What has been seen of one geometry object. */
typedef struct GeoJsonObject
{
    GeometryType type;
    const char *coordinates, *geometries; /* values that came before the type */
    bool has_content;
} GeoJsonObject;

static bool read_object(Reader *reader, void *unused);

static bool
read_number(Reader *reader, double *number)
{
    JsonWord word;
    char *end;

    if (reader_number(reader, number))
        return true;
    if (reader_peek(reader) != '"')
        return reader_fail(reader, "expected a number");
    if (!json_read_word(reader, &word))
        return false;
    *number = strtod(word.text, &end);
    return (end > word.text && *end == '\0') || reader_fail(reader, "expected a number");
}

/* One position with a height gives the whole geometry Z, which is zero where it is missing. */
static void
add_z_axis(GeometryBuilder *builder)
{
    size_t count = builder->point_count;
    BuilderNode *open = &builder->nodes[builder->open];
    int open_count = open->count;

    builder->axes = AXES_XYZ;
    builder->point_count = 0;

    double *ordinates = builder_extend(builder, count);

    open->count = open_count;
    for (size_t i = count; i-- > 0;)
    {
        memmove(&ordinates[3 * i], &ordinates[2 * i], 2 * sizeof(double));
        ordinates[3 * i + 2] = 0;
    }
}

/* An empty position adds nothing, and ordinates past the third are dropped. */
static bool
read_position(Reader *reader, void *unused)
{
    double ordinates[4] = {0};
    int count = 0;

    if (!reader_expect(reader, '['))
        return false;
    if (reader_accept(reader, ']'))
        return true;
    do
    {
        if (!read_number(reader, &ordinates[Min(count, 3)]))
            return false;
        count++;
    } while (reader_accept(reader, ','));
    if (count < 2)
        return reader_fail(reader, "a position needs at least two numbers");
    if (count > 2 && reader->builder.axes == AXES_XY)
        add_z_axis(&reader->builder);
    builder_add_point(&reader->builder, ordinates);
    return reader_accept(reader, ']') || reader_fail(reader, "expected \",\" or \"]\"");
}

/* Takes back the ring just read if it is empty. */
static bool
check_ring(Reader *reader, bool *shell_is_empty)
{
    GeometryBuilder *builder = &reader->builder;
    BuilderNode *polygon = &builder->nodes[builder->open];

    if (builder->nodes[builder->node_count - 1].count > 0)
        return !*shell_is_empty || reader_fail(reader, "a polygon has a hole but no shell");
    builder->node_count--;
    *shell_is_empty = --polygon->count == 0;
    return true;
}

static bool read_content(Reader *reader, GeometryType type);

static bool
read_ring(Reader *reader, void *shell_is_empty)
{
    return read_content(reader, GEOMETRY_RING) && check_ring(reader, shell_is_empty);
}

static bool
read_member(Reader *reader, void *container)
{
    return read_content(reader, type_of_parts(*(GeometryType *) container));
}

static bool
read_content(Reader *reader, GeometryType type)
{
    bool succeeded = reader_open(reader, type);

    if (!succeeded)
        return false;
    if (type == GEOMETRY_POINT)
        succeeded = read_position(reader, NULL);
    else if (type_has_points(type))
        succeeded = json_read_array(reader, read_position, NULL);
    else if (type == GEOMETRY_POLYGON)
        succeeded = json_read_array(reader, read_ring, &(bool){false});
    else
        succeeded =
            json_read_array(reader, type == GEOMETRY_COLLECTION ? read_object : read_member, &type);
    if (succeeded)
        builder_close(&reader->builder);
    return succeeded;
}

static bool
read_type(Reader *reader, GeometryType *type)
{
    JsonWord name;

    if (*type != NO_TYPE)
        return reader_fail(reader, "there is a second \"type\"");
    if (!json_read_word(reader, &name))
        return false;
    for (*type = GEOMETRY_POINT; *type <= GEOMETRY_COLLECTION; ++*type)
        if (pg_strcasecmp(name.text, geometry_type_name(*type)) == 0)
            return true;
    if (pg_strncasecmp(name.text, "Feature", strlen("Feature")) == 0)
        return reader_fail(reader, "a %s is not a geometry; ST_GeoJSONFeatures reads it",
                           name.text);
    return reader_fail(reader, "unknown geometry type \"%s\"", name.text);
}

/* A crs has a name, or in GeoJSON's drafts an authority as its type, and a code. */
typedef struct Crs
{
    JsonWord type, name;
    double code;
} Crs;

static bool
visit_crs_property(Reader *reader, const char *key, void *state)
{
    Crs *crs = state;

    if (pg_strcasecmp(key, "name") == 0)
        return json_read_word(reader, &crs->name);
    return pg_strcasecmp(key, "code") == 0 ? read_number(reader, &crs->code) : json_skip(reader);
}

static bool
visit_crs_member(Reader *reader, const char *key, void *state)
{
    if (pg_strcasecmp(key, "type") == 0 && reader_peek(reader) == '"')
        return json_read_word(reader, &((Crs *) state)->type);
    return pg_strcasecmp(key, "properties") == 0 && reader_peek(reader) == '{'
               ? json_read_object(reader, visit_crs_property, state)
               : json_skip(reader);
}

bool
read_geojson_crs(Reader *reader, int32 *srid)
{
    Crs crs = {0};

    *srid = NO_CRS;
    if (reader_accept_word(reader, "null"))
        return true;
    if (!(reader_peek(reader) == '"' ? json_read_word(reader, &crs.name)
                                     : json_read_object(reader, visit_crs_member, &crs)))
        return false;
    if (crs.name.text[0] == '\0')
        snprintf(crs.name.text, sizeof crs.name.text, "%.20s:%.15g", crs.type.text, crs.code);
    *srid = srid_from_name(crs.name.text, strlen(crs.name.text));
    return true;
}

static bool
read_geometry_crs(Reader *reader)
{
    int32 srid;

    if (!read_geojson_crs(reader, &srid))
        return false;
    if (srid == NO_CRS)
        return true;
    if (reader->has_crs && srid != reader->builder.srid)
        return reader_fail(reader, "all parts of a geometry must have one \"crs\"");
    reader->has_crs = true;
    return reader_set_srid(reader, srid);
}

static const char *
content_key(GeometryType type)
{
    return type == GEOMETRY_COLLECTION ? "geometries" : "coordinates";
}

static bool
visit_member(Reader *reader, const char *key, void *state)
{
    GeoJsonObject *object = state;

    if (pg_strcasecmp(key, "type") == 0)
        return read_type(reader, &object->type);
    if (pg_strcasecmp(key, "crs") == 0)
        return read_geometry_crs(reader);
    if (object->type != NO_TYPE && pg_strcasecmp(key, content_key(object->type)) == 0)
    {
        if (object->has_content)
            return reader_fail(reader, "there is a second \"%s\"", content_key(object->type));
        object->has_content = true;
        return read_content(reader, object->type);
    }
    if (pg_strcasecmp(key, "coordinates") == 0)
        object->coordinates = reader->next;
    else if (pg_strcasecmp(key, "geometries") == 0)
        object->geometries = reader->next;
    return json_skip(reader);
}

static bool
read_object(Reader *reader, void *unused)
{
    GeoJsonObject object = {.type = NO_TYPE};

    if (!json_read_object(reader, visit_member, &object))
        return false;
    if (object.has_content)
        return true;
    if (object.type == NO_TYPE)
        return reader_fail(reader, "a geometry needs a \"type\"");

    const char *content =
        object.type == GEOMETRY_COLLECTION ? object.geometries : object.coordinates;
    const char *after = reader->next;

    if (content == NULL)
        return reader_fail(reader, "a %s needs \"%s\"", geometry_type_name(object.type),
                           content_key(object.type));
    reader->next = content;
    if (!read_content(reader, object.type))
        return false;
    reader->next = after;
    return true;
}

bool
read_geojson(Reader *reader)
{
    reader->format = "GeoJSON";
    if (!read_object(reader, NULL))
        return false;
    reader_peek(reader);
    return true;
}

Geometry *
geometry_from_geojson(const char *text, size_t length, char **problem)
{
    Reader reader;

    reader_init(&reader, "GeoJSON", text, length, problem);
    reader.builder.srid = SRID_LON_LAT;
    return reader_finish(&reader, read_geojson(&reader));
}
