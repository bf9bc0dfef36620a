/* layer.h: a layer of a vector tile as it is gathered, with each key and each value held once. */
#ifndef GEOMETRY_LAYER_H
#define GEOMETRY_LAYER_H

#include "base/hash_index.h"
#include "geometry/geometry.h"
#include "geometry/tiles/vector_tile.h"

typedef struct Layer
{
    MemoryContext memory; /* whatever is added is copied to it */
    TileLayer message;
    int64 feature_capacity, key_capacity, value_capacity;
    HashIndex key_index, value_index;
    uint32 *tags; /* of the next feature */
    int64 tag_count, tag_capacity;
    int64 *tagged; /* by key, its place in the tags when it was last used */
    int64 tagged_capacity;
} Layer;

extern void layer_init(Layer *layer, MemoryContext memory, const char *name, uint32 extent);

/* The number of a key, which is added if it is new. */
extern uint32 layer_key(Layer *layer, const char *key, size_t length);

/* Gives the next feature a property, in place of any that it has under that key. */
extern void layer_add_tag(Layer *layer, uint32 key, const TileValue *value);

/*
 * A geometry in pixels, which is not empty and is no GeometryCollection. Rings are turned as the
 * specification wants them. A negative id is left out.
 */
extern void layer_add_feature(Layer *layer, const Geometry *geometry, int64 id);

/* Adds all the features of another layer. */
extern void layer_merge(Layer *layer, const TileLayer *other);

#endif
