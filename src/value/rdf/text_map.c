/* text_map.c: the server's simplehash, keyed by texts. */
#include "graticule.h"

#include "common/hashfn.h"

#include "base/memory_limit.h"
#include "value/rdf/text_map.h"

typedef struct TextEntry
{
    RdfText key;
    RdfText value;
    char status;
} TextEntry;

#define SH_PREFIX text_table
#define SH_ELEMENT_TYPE TextEntry
#define SH_KEY_TYPE RdfText
#define SH_KEY key
#define SH_HASH_KEY(table, text) hash_bytes((const unsigned char *) (text).data, (text).length)
#define SH_EQUAL(table, a, b) rdf_text_equal(a, b)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

TextMap *
text_map_create(void)
{
    return text_table_create(CurrentMemoryContext, 32, NULL);
}

const RdfText *
text_map_find(TextMap *map, RdfText key)
{
    TextEntry *entry = text_table_lookup(map, key);

    return entry == NULL ? NULL : &entry->value;
}

bool
text_map_put(TextMap *map, RdfText key, RdfText value)
{
    memory_limit_reserve((Size) key.length + value.length);

    MemoryContext caller = MemoryContextSwitchTo(map->ctx);
    RdfText copy = rdf_text_copy(value);
    bool found;
    TextEntry *entry = text_table_insert(map, key, &found);

    if (found)
        pfree(unconstify(char *, entry->value.data));
    else
        entry->key = rdf_text_copy(key);
    entry->value = copy;
    MemoryContextSwitchTo(caller);
    return !found;
}
