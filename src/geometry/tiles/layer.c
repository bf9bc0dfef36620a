/* layer.c: gathers the features of a layer, and encodes their geometries as commands. */
#include "graticule.h"

#include "common/hashfn.h"

#include "base/memory_limit.h"
#include "geometry/tiles/layer.h"

#define MOVE_TO 1
#define LINE_TO 2
#define CLOSE_PATH 7

/* Within this, the step from any pixel to any other fits in 32 bits. */
#define MAX_ENCODED_PIXEL (1 << 30)

typedef struct Pen
{
    uint32 *next;
    int32 at[2];
} Pen;

void
layer_init(Layer *layer, MemoryContext memory, const char *name, uint32 extent)
{
    *layer = (Layer){memory,
                     {{&tile_layer_message},
                      MemoryContextStrdup(memory, name),
                      .extent = extent,
                      .version = VECTOR_TILE_VERSION}};
}

static void *
keep(const Layer *layer, const void *bytes, size_t size)
{
    return size == 0 ? NULL : memcpy(MemoryContextAlloc(layer->memory, size), bytes, size);
}

/* Returns the array, with room for an item after count. */
static void *
with_room(const Layer *layer, void *array, int64 *capacity, size_t count, size_t item_size)
{
    MemoryContext caller = MemoryContextSwitchTo(layer->memory);

    array = array_grow(array, capacity, (int64) count + 1, item_size);
    MemoryContextSwitchTo(caller);
    return array;
}

static bool
same_bytes(ProtobufCBinaryData a, ProtobufCBinaryData b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.data, b.data, a.len) == 0);
}

static bool
is_key(const void *keys, uint32 position, const void *key)
{
    return same_bytes(((const ProtobufCBinaryData *) keys)[position],
                      *(const ProtobufCBinaryData *) key);
}

uint32
layer_key(Layer *layer, const char *key, size_t length)
{
    TileLayer *message = &layer->message;
    ProtobufCBinaryData bytes = {length, (uint8 *) key};
    uint32 hash = hash_bytes(bytes.data, (int) length);

    if (hash_index_is_full(&layer->key_index))
        hash_index_grow(&layer->key_index, layer->memory);

    HashSlot *slot = hash_index_slot(&layer->key_index, hash, is_key, message->keys, &bytes);

    if (slot->number == 0)
    {
        message->keys =
            with_room(layer, message->keys, &layer->key_capacity, message->key_count, sizeof bytes);
        layer->tagged = with_room(layer, layer->tagged, &layer->tagged_capacity, message->key_count,
                                  sizeof(int64));
        layer->tagged[message->key_count] = 0;
        message->keys[message->key_count] = (ProtobufCBinaryData){length, keep(layer, key, length)};
        hash_index_fill(&layer->key_index, slot, hash, message->key_count++);
    }
    return slot->number - 1;
}

static ProtobufCBinaryData
value_bytes(const TileValue *value)
{
    if (value->kind == TILE_STRING)
        return value->string;
    return (ProtobufCBinaryData){value->kind == TILE_FLOAT  ? sizeof value->single
                                 : value->kind == TILE_BOOL ? sizeof value->truth
                                                            : sizeof value->integer,
                                 (uint8 *) &value->integer};
}

static bool
is_value(const void *values, uint32 position, const void *sought)
{
    const TileValue *value = ((TileValue *const *) values)[position];

    return value->kind == ((const TileValue *) sought)->kind &&
           same_bytes(value_bytes(value), value_bytes(sought));
}

static uint32
layer_value(Layer *layer, const TileValue *value)
{
    TileLayer *message = &layer->message;
    uint32 hash = hash_bytes(value_bytes(value).data, (int) value_bytes(value).len);

    if (hash_index_is_full(&layer->value_index))
        hash_index_grow(&layer->value_index, layer->memory);

    HashSlot *slot = hash_index_slot(&layer->value_index, hash, is_value, message->values, value);

    if (slot->number == 0)
    {
        TileValue *copy = keep(layer, value, sizeof(TileValue));

        copy->base = (ProtobufCMessage){&tile_value_message};
        if (copy->kind == TILE_STRING)
            copy->string.data = keep(layer, value->string.data, value->string.len);
        message->values = with_room(layer, message->values, &layer->value_capacity,
                                    message->value_count, sizeof(TileValue *));
        message->values[message->value_count] = copy;
        hash_index_fill(&layer->value_index, slot, hash, message->value_count++);
    }
    return slot->number - 1;
}

void
layer_add_tag(Layer *layer, uint32 key, const TileValue *value)
{
    int64 place = layer->tagged[key];

    if (place >= layer->tag_count || layer->tags[place] != key)
    {
        place = layer->tagged[key] = layer->tag_count;
        layer->tags =
            with_room(layer, layer->tags, &layer->tag_capacity, place + 1, sizeof(uint32));
        layer->tag_count += 2;
    }
    layer->tags[place] = key;
    layer->tags[place + 1] = layer_value(layer, value);
}

static void
write_command(Pen *pen, uint32 command, int count)
{
    *pen->next++ = command | (uint32) count << 3;
}

/* The step from the last point, zigzag-encoded. Fractions of a pixel are cut off. */
static void
write_point(Pen *pen, const double *point)
{
    for (int axis = 0; axis < 2; axis++)
    {
        if (!(fabs(point[axis]) < MAX_ENCODED_PIXEL))
            ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                    errmsg("the coordinate %g is out of range for a tile", point[axis]),
                    errhint("ST_AsMVTGeom converts a geometry to the pixels of a tile."));

        int32 step = (int32) point[axis] - pen->at[axis];

        *pen->next++ = (uint32) step << 1 ^ (step < 0 ? PG_UINT32_MAX : 0);
        pen->at[axis] += step;
    }
}

static void
write_line(Pen *pen, Points line)
{
    write_command(pen, MOVE_TO, 1);
    write_point(pen, line.ordinates);
    write_command(pen, LINE_TO, line.count - 1);
    for (int i = 1; i < line.count; i++)
        write_point(pen, points_at(line, i));
}

/* A decoder tells a shell from a hole by its direction alone. */
static void
write_ring(Pen *pen, Points ring, bool is_hole)
{
    double area = points_signed_area(ring);
    bool is_backwards = is_hole ? area > 0 : area < 0;
    int corners = Max(ring.count - points_are_closed(ring), 1);

    write_command(pen, MOVE_TO, 1);
    write_point(pen, ring.ordinates);
    write_command(pen, LINE_TO, corners - 1);
    for (int i = 1; i < corners; i++)
        write_point(pen, points_at(ring, is_backwards ? corners - i : i));
    write_command(pen, CLOSE_PATH, 1);
}

static void
write_geometry(Pen *pen, const Geometry *geometry)
{
    ShapeWalk walk;
    Shape element;

    if (shape_dimension(geometry_shape(geometry)) == 0)
        write_command(pen, MOVE_TO, geometry_points(geometry).count);
    for (walk_elements(&walk, geometry_shape(geometry)); walk_next(&walk, &element);)
        if (element.type == GEOMETRY_POINT)
            write_point(pen, shape_points(element).ordinates);
        else if (element.type == GEOMETRY_LINESTRING)
            write_line(pen, shape_points(element));
        else
            for (int i = 0; i < element.count; i++)
                if (shape_part(element, i).count > 0)
                    write_ring(pen, shape_points(shape_part(element, i)), i > 0);
}

/* Gives it the tags that have been gathered. */
static void
append_feature(Layer *layer, TileFeature feature)
{
    TileLayer *message = &layer->message;

    feature.base = (ProtobufCMessage){&tile_feature_message};
    feature.tag_count = layer->tag_count;
    feature.tags = keep(layer, layer->tags, layer->tag_count * sizeof(uint32));
    feature.commands = keep(layer, feature.commands, feature.command_count * sizeof(uint32));
    layer->tag_count = 0;
    message->features = with_room(layer, message->features, &layer->feature_capacity,
                                  message->feature_count, sizeof(TileFeature *));
    message->features[message->feature_count++] = keep(layer, &feature, sizeof feature);
}

void
layer_add_feature(Layer *layer, const Geometry *geometry, int64 id)
{
    size_t paths =
        geometry_type(geometry) == GEOMETRY_POINT ? 1 : geometry_body(geometry)->node_count;
    uint32 *commands =
        palloc((2 * (size_t) geometry_points(geometry).count + 3 * paths) * sizeof(uint32));
    Pen pen = {commands};

    write_geometry(&pen, geometry);
    append_feature(layer, (TileFeature){.has_id = id >= 0,
                                        .id = id,
                                        .type = 1 + shape_dimension(geometry_shape(geometry)),
                                        .command_count = pen.next - commands,
                                        .commands = commands});
    pfree(commands);
}

void
layer_merge(Layer *layer, const TileLayer *other)
{
    uint32 *keys = palloc(other->key_count * sizeof(uint32));

    for (size_t i = 0; i < other->key_count; i++)
        keys[i] = layer_key(layer, (const char *) other->keys[i].data, other->keys[i].len);
    for (size_t i = 0; i < other->feature_count; i++)
    {
        const TileFeature *feature = other->features[i];

        CHECK_FOR_INTERRUPTS();
        for (size_t tag = 0; tag < feature->tag_count; tag += 2)
            layer_add_tag(layer, keys[feature->tags[tag]], other->values[feature->tags[tag + 1]]);
        append_feature(layer, *feature);
    }
    pfree(keys);
}
