/* text_map.h: a hash table from texts to texts, as for prefixes and their IRIs. */
#ifndef TEXT_MAP_H
#define TEXT_MAP_H

#include "value/rdf/rdf_term.h"

typedef struct text_table_hash TextMap;

/* The map and its copies of keys and values live in the current memory context. */
extern TextMap *text_map_create(void);

/* NULL if the key is absent. The pointer lasts until the map next changes. */
extern const RdfText *text_map_find(TextMap *map, RdfText key);

/* Adds or replaces. True if the key is new. */
extern bool text_map_put(TextMap *map, RdfText key, RdfText value);

#endif
