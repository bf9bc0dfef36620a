/* vector_tile.h: the messages of Mapbox Vector Tile 2.1, as protobuf-c packs and unpacks them. */
#ifndef GEOMETRY_VECTOR_TILE_H
#define GEOMETRY_VECTOR_TILE_H

#include <protobuf-c/protobuf-c.h>

#define VECTOR_TILE_VERSION 2

/* Numbered as the fields of a value are. */
typedef enum TileValueKind
{
    TILE_STRING = 1,
    TILE_FLOAT,
    TILE_DOUBLE,
    TILE_INT,
    TILE_UINT,
    TILE_SINT,
    TILE_BOOL
} TileValueKind;

typedef struct TileValue
{
    ProtobufCMessage base;
    uint32 kind;
    union
    {
        ProtobufCBinaryData string;
        float single;
        double real;
        int64 integer;
        protobuf_c_boolean truth;
    };
} TileValue;

typedef struct TileFeature
{
    ProtobufCMessage base;
    protobuf_c_boolean has_id;
    uint64 id;
    size_t tag_count;
    uint32 *tags; /* the number of a key, then that of its value, and so on */
    uint32 type;  /* 1, 2 or 3 for points, lines or polygons */
    size_t command_count;
    uint32 *commands;
} TileFeature;

typedef struct TileLayer
{
    ProtobufCMessage base;
    char *name;
    size_t feature_count;
    TileFeature **features;
    size_t key_count;
    ProtobufCBinaryData *keys;
    size_t value_count;
    TileValue **values;
    uint32 extent;
    uint32 version;
} TileLayer;

extern const ProtobufCMessageDescriptor tile_value_message, tile_feature_message,
    tile_layer_message;

/* A tile of one layer, or of none for NULL. Raises 54000 past 1 GB. */
extern bytea *vector_tile_pack(const TileLayer *layer);

/* The layer of a tile that vector_tile_pack made, in the current memory context; or NULL. */
extern TileLayer *vector_tile_unpack(const bytea *tile);

#endif
