/* pack_result.c: writes Cypher's values, from the typed JSON in which the extension gives them. */
#include <stdlib.h>

#include "base/failure.h"
#include "base/temporal.h"
#include "bolt/packstream.h"

#define SRID_CARTESIAN 7203
#define SRID_CARTESIAN_3D 9157
#define SRID_WGS84 4326
#define SRID_WGS84_3D 4979

static void
write_integer(Buffer *out, const Json *value)
{
    pack_integer(out, json_to_integer(value));
}

static void
write_real(Buffer *out, const Json *value)
{
    pack_real(out, json_to_real(value));
}

static void
write_items(Buffer *out, const Json *value)
{
    (value->kind == JSON_OBJECT ? pack_map : pack_list)(out, value->count);
    json_foreach (item, value)
    {
        if (value->kind == JSON_OBJECT)
            pack_string(out, item->key);
        pack_result(out, item);
    }
}

/* The older, numeric id. For an id that is no number it is a hash, and negative. */
static void
write_id(Buffer *out, const Json *element, const char *key)
{
    Text id = json_text(json_require(element, key));
    uint64_t hash = UINT64_C(0xCBF29CE484222325);

    if (id.length > 0 && id.length < 19 && strspn(id.data, "0123456789") == id.length)
    {
        pack_integer(out, strtoll(id.data, NULL, 10));
        return;
    }
    for (size_t i = 0; i < id.length; i++)
        hash = (hash ^ (unsigned char) id.data[i]) * UINT64_C(0x100000001B3);
    pack_integer(out, -1 - (int64_t) (hash >> 11));
}

static void
write_node(Buffer *out, const Json *node)
{
    pack_structure(out, TAG_NODE, 4);
    write_id(out, node, "_element_id");
    pack_json(out, json_require(node, "_labels"));
    write_items(out, json_require(node, "_properties"));
    pack_json(out, json_require(node, "_element_id"));
}

static void
write_relationship(Buffer *out, const Json *relationship)
{
    static const char *const ids[] = {"_element_id", "_start_node_element_id",
                                      "_end_node_element_id"};

    pack_structure(out, TAG_RELATIONSHIP, 8);
    for (size_t i = 0; i < lengthof(ids); i++)
        write_id(out, relationship, ids[i]);
    pack_json(out, json_require(relationship, "_type"));
    write_items(out, json_require(relationship, "_properties"));
    for (size_t i = 0; i < lengthof(ids); i++)
        pack_json(out, json_require(relationship, ids[i]));
}

static void
write_unbound(Buffer *out, const Json *relationship)
{
    pack_structure(out, TAG_UNBOUND_RELATIONSHIP, 4);
    write_id(out, relationship, "_element_id");
    pack_json(out, json_require(relationship, "_type"));
    write_items(out, json_require(relationship, "_properties"));
    pack_json(out, json_require(relationship, "_element_id"));
}

static bool
leaves(const Json *relationship, const Json *node)
{
    return text_is(json_text(json_get(json_get(relationship, "_value"), "_start_node_element_id")),
                   json_text(json_get(json_get(node, "_value"), "_element_id")).data);
}

/* Nodes and relationships alternate. Bolt lists each kind, and then the order and directions. */
static void
write_path(Buffer *out, const Json *path)
{
    uint32_t length = path->count / 2;
    int64_t step = 1;

    if (path->count % 2 == 0)
        fail(MALFORMED, "a path must end with a node");
    pack_structure(out, TAG_PATH, 3);
    pack_list(out, length + 1);
    for (const Json *node = path->first; node != NULL;
         node = node->next == NULL ? NULL : node->next->next)
        write_node(out, json_get(node, "_value"));
    pack_list(out, length);
    for (const Json *node = path->first; node->next != NULL; node = node->next->next)
        write_unbound(out, json_get(node->next, "_value"));
    pack_list(out, 2 * length);
    for (const Json *node = path->first; node->next != NULL; node = node->next->next, step++)
    {
        pack_integer(out, leaves(node->next, node) ? step : -step);
        pack_integer(out, step);
    }
}

static void
write_date(Buffer *out, const Json *value)
{
    Moment moment = moment_parse(json_text(value), MOMENT_DATE);

    pack_structure(out, TAG_DATE, 1);
    pack_integer(out, moment_days(&moment));
}

static void
write_local_time(Buffer *out, const Json *value)
{
    pack_structure(out, TAG_LOCAL_TIME, 1);
    pack_integer(out, moment_parse(json_text(value), MOMENT_TIME).nanos);
}

static void
write_time(Buffer *out, const Json *value)
{
    Moment moment = moment_parse(json_text(value), MOMENT_TIME);

    pack_structure(out, TAG_TIME, 2);
    pack_integer(out, moment.nanos);
    pack_integer(out, moment.offset);
}

static void
write_local_datetime(Buffer *out, const Json *value)
{
    Moment moment = moment_parse(json_text(value), MOMENT_DATE | MOMENT_TIME);

    pack_structure(out, TAG_LOCAL_DATETIME, 2);
    pack_integer(out, moment_seconds(&moment));
    pack_integer(out, moment.nanos % NANOS_PER_SECOND);
}

static void
write_datetime(Buffer *out, const Json *value)
{
    Moment moment = moment_parse(json_text(value), MOMENT_DATE | MOMENT_TIME);

    pack_structure(out, moment.zone.data != NULL ? TAG_ZONED_DATETIME : TAG_DATETIME, 3);
    pack_integer(out, moment_seconds(&moment) - moment.offset);
    pack_integer(out, moment.nanos % NANOS_PER_SECOND);
    if (moment.zone.data != NULL)
        pack_text(out, moment.zone);
    else
        pack_integer(out, moment.offset);
}

static void
write_duration(Buffer *out, const Json *value)
{
    Duration duration = duration_parse(json_text(value));

    pack_structure(out, TAG_DURATION, 4);
    pack_integer(out, duration.months);
    pack_integer(out, duration.days);
    pack_integer(out, duration.seconds);
    pack_integer(out, duration.nanos);
}

/* From "SRID=4326;POINT Z (1.0 2.0 3.0)". Neo4j has no SRID 0, and a system for each dimension. */
static void
write_point(Buffer *out, const Json *value)
{
    const char *text = json_text(value).data;
    char *next = strchr(text, '(');
    bool has_z = strchr(text, 'Z') != NULL;

    if (next == NULL)
        fail(MALFORMED, "a point has no coordinates");

    long srid = strtol(text + strcspn(text, "0123456789"), NULL, 10);

    if (srid == 0)
        srid = has_z ? SRID_CARTESIAN_3D : SRID_CARTESIAN;
    pack_structure(out, has_z ? TAG_POINT_3D : TAG_POINT, 3 + has_z);
    pack_integer(out, srid == SRID_WGS84 && has_z ? SRID_WGS84_3D : srid);
    next++;
    for (int i = 0; i < 2 + has_z; i++)
        pack_real(out, strtod(next, &next));
}

static const struct
{
    const char *name;
    void (*write)(Buffer *out, const Json *value);
} types[] = {
    {"String", pack_json},
    {"Integer", write_integer},
    {"Float", write_real},
    {"Boolean", pack_json},
    {"Node", write_node},
    {"Relationship", write_relationship},
    {"List", write_items},
    {"Map", write_items},
    {"Path", write_path},
    {"Date", write_date},
    {"LocalTime", write_local_time},
    {"Time", write_time},
    {"LocalDateTime", write_local_datetime},
    {"OffsetDateTime", write_datetime},
    {"ZonedDateTime", write_datetime},
    {"Duration", write_duration},
    {"Point", write_point},
    {"Geometry", pack_json},
};

void
pack_result(Buffer *out, const Json *typed)
{
    Text type = json_text(json_require(typed, "$type"));
    const Json *value = json_get(typed, "_value");
    size_t i = 0;

    while (i < lengthof(types) && !text_is(type, types[i].name))
        i++;
    if (value == NULL)
        pack_null(out);
    else if (i < lengthof(types))
        types[i].write(out, value);
    else
        fail(UNSUPPORTED, "Bolt has no type for a %.*s", EXCERPT(type));
}
