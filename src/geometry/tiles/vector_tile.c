/* vector_tile.c: describes the messages to protobuf-c. Tables spare the build a code generator. */
#include "graticule.h"

#include "utils/memutils.h"

#include "geometry/tiles/vector_tile.h"

typedef struct VectorTile
{
    ProtobufCMessage base;
    size_t layer_count;
    TileLayer **layers;
} VectorTile;

#define FIELD(number, label, type, Message, member, quantifier)                                    \
#member, number, PROTOBUF_C_LABEL_##label, PROTOBUF_C_TYPE_##type, quantifier,                 \
        offsetof(Message, member)
#define REQUIRED(number, type, Message, member) FIELD(number, REQUIRED, type, Message, member, 0)
#define REPEATED(number, type, Message, member, count)                                             \
    FIELD(number, REPEATED, type, Message, member, offsetof(Message, count))
#define CHOICE(number, type, member)                                                               \
    FIELD(number, OPTIONAL, type, TileValue, member, offsetof(TileValue, kind)),                   \
        .flags = PROTOBUF_C_FIELD_FLAG_ONEOF

/* A range is the first of some consecutive field numbers, and its place. One more ends them. */
#define MESSAGE(Message, field_table, range_table)                                                 \
    {                                                                                              \
        PROTOBUF_C__MESSAGE_DESCRIPTOR_MAGIC, #Message,                                            \
            .sizeof_message = sizeof(Message), .n_fields = lengthof(field_table),                  \
            .fields = (field_table), .n_field_ranges = lengthof(range_table) - 1,                  \
            .field_ranges = (range_table)                                                          \
    }

static const ProtobufCFieldDescriptor value_fields[] = {
    {CHOICE(TILE_STRING, BYTES, string)}, {CHOICE(TILE_FLOAT, FLOAT, single)},
    {CHOICE(TILE_DOUBLE, DOUBLE, real)},  {CHOICE(TILE_INT, INT64, integer)},
    {CHOICE(TILE_UINT, UINT64, integer)}, {CHOICE(TILE_SINT, SINT64, integer)},
    {CHOICE(TILE_BOOL, BOOL, truth)},
};
static const ProtobufCIntRange value_ranges[] = {{1, 0}, {0, lengthof(value_fields)}};
const ProtobufCMessageDescriptor tile_value_message =
    MESSAGE(TileValue, value_fields, value_ranges);

static const ProtobufCFieldDescriptor feature_fields[] = {
    {FIELD(1, OPTIONAL, UINT64, TileFeature, id, offsetof(TileFeature, has_id))},
    {REPEATED(2, UINT32, TileFeature, tags, tag_count), .flags = PROTOBUF_C_FIELD_FLAG_PACKED},
    {REQUIRED(3, UINT32, TileFeature, type)},
    {REPEATED(4, UINT32, TileFeature, commands, command_count),
     .flags = PROTOBUF_C_FIELD_FLAG_PACKED},
};
static const ProtobufCIntRange feature_ranges[] = {{1, 0}, {0, lengthof(feature_fields)}};
const ProtobufCMessageDescriptor tile_feature_message =
    MESSAGE(TileFeature, feature_fields, feature_ranges);

static const ProtobufCFieldDescriptor layer_fields[] = {
    {REQUIRED(1, STRING, TileLayer, name)},
    {REPEATED(2, MESSAGE, TileLayer, features, feature_count), &tile_feature_message},
    {REPEATED(3, BYTES, TileLayer, keys, key_count)},
    {REPEATED(4, MESSAGE, TileLayer, values, value_count), &tile_value_message},
    {REQUIRED(5, UINT32, TileLayer, extent)},
    {REQUIRED(15, UINT32, TileLayer, version)},
};
static const ProtobufCIntRange layer_ranges[] = {{1, 0}, {15, 5}, {0, lengthof(layer_fields)}};
const ProtobufCMessageDescriptor tile_layer_message =
    MESSAGE(TileLayer, layer_fields, layer_ranges);

static const ProtobufCFieldDescriptor tile_fields[] = {
    {REPEATED(3, MESSAGE, VectorTile, layers, layer_count), &tile_layer_message},
};
static const ProtobufCIntRange tile_ranges[] = {{3, 0}, {0, lengthof(tile_fields)}};
static const ProtobufCMessageDescriptor tile_message =
    MESSAGE(VectorTile, tile_fields, tile_ranges);

bytea *
vector_tile_pack(const TileLayer *layer)
{
    TileLayer *layers[] = {unconstify(TileLayer *, layer)};
    VectorTile tile = {{&tile_message}, layer != NULL, layers};
    size_t size = VARHDRSZ + protobuf_c_message_get_packed_size(&tile.base);

    if (size > MaxAllocSize)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "the tile would be larger than the limit of 1 GB");

    bytea *bytes = palloc(size);

    SET_VARSIZE(bytes, size);
    protobuf_c_message_pack(&tile.base, (uint8 *) VARDATA(bytes));
    return bytes;
}

static void *
allocate(void *unused, size_t size)
{
    return palloc_extended(size, MCXT_ALLOC_HUGE);
}

static void
release(void *unused, void *memory)
{
    pfree(memory);
}

TileLayer *
vector_tile_unpack(const bytea *tile)
{
    const VectorTile *unpacked = (const VectorTile *) protobuf_c_message_unpack(
        &tile_message, &(ProtobufCAllocator){allocate, release}, VARSIZE_ANY_EXHDR(tile),
        (const uint8 *) VARDATA_ANY(tile));

    if (unpacked == NULL)
        fail(ERRCODE_DATA_CORRUPTED, "a parallel worker's tile is damaged");
    return unpacked->layer_count > 0 ? unpacked->layers[0] : NULL;
}
