/* prefix_table.c: finds a prefix by its name, and chains those that share one. */
#include "graticule.h"

#include "common/hashfn.h"

#include "store/prefix_table.h"

typedef struct Declared
{
    Prefix prefix;
    const struct Declared *earlier; /* with the same name */
} Declared;

static uint32
hash_string(const char *string)
{
    return hash_bytes((const unsigned char *) string, strlen(string));
}

static bool
name_matches(const void *prefixes, uint32 position, const void *name)
{
    return strcmp(((const Prefix *) list_nth(prefixes, position))->name, name) == 0;
}

static bool
pair_matches(const void *prefixes, uint32 position, const void *key)
{
    const Prefix *known = list_nth(prefixes, position);
    const Prefix *sought = key;

    return strcmp(known->name, sought->name) == 0 && strcmp(known->iri, sought->iri) == 0;
}

static void
make_room(HashIndex *index)
{
    if (hash_index_is_full(index))
        hash_index_resize(index, CurrentMemoryContext, Max(index->size, 8));
}

static void
append_prefix(PrefixTable *table, Prefix prefix, uint32 name_hash, uint32 pair_hash)
{
    int position = list_length(table->prefixes);
    Declared *declared = palloc(sizeof(Declared));

    make_room(&table->pairs);
    make_room(&table->names);

    HashSlot *newest =
        hash_index_slot(&table->names, name_hash, name_matches, table->prefixes, prefix.name);

    *declared =
        (Declared){{pstrdup(prefix.name), pstrdup(prefix.iri), prefix.first_use},
                   newest->number == 0 ? NULL : list_nth(table->prefixes, newest->number - 1)};
    table->prefixes = lappend(table->prefixes, declared);
    table->bytes += sizeof(Declared) + strlen(prefix.name) + strlen(prefix.iri);
    hash_index_add(&table->pairs, pair_hash, position);
    if (newest->number == 0)
        hash_index_fill(&table->names, newest, name_hash, position);
    else
        newest->number = position + 1;
}

bool
prefix_table_add(PrefixTable *table, MemoryContext memory, Prefix prefix)
{
    uint32 name_hash = hash_string(prefix.name);
    uint32 pair_hash = hash_combine(name_hash, hash_string(prefix.iri));

    CHECK_FOR_INTERRUPTS();
    if (hash_index_find(&table->pairs, pair_hash, pair_matches, table->prefixes, &prefix) >= 0)
        return false;

    MemoryContext caller = MemoryContextSwitchTo(memory);

    append_prefix(table, prefix, name_hash, pair_hash);
    MemoryContextSwitchTo(caller);
    return true;
}

List *
prefix_table_iris(const PrefixTable *table, const char *name)
{
    int64 position =
        hash_index_find(&table->names, hash_string(name), name_matches, table->prefixes, name);
    List *iris = NIL;

    for (const Declared *each = position < 0 ? NULL : list_nth(table->prefixes, position);
         each != NULL; each = each->earlier)
        iris = lappend(iris, pstrdup(each->prefix.iri));
    return iris;
}
