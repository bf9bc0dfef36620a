/* id_set.c: sorts ids, and decides which words of a bitmap lie in an array. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "value/generated_id.h"
#include "value/id_set.h"

#define FIRST_REVIEW 32

/* How far the array may reach for each id, or in a frugal set for each word, that was hashed. */
#define BITS_FOR_AN_ID 8192
#define BITS_FOR_A_WORD 128
#define ARRAY_LIMIT (UINT64CONST(1) << 27)

#define ST_SORT sort_ids
#define ST_ELEMENT_TYPE TermId
#define ST_COMPARE(a, b) ((*(a) > *(b)) - (*(a) < *(b)))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void
ids_sort(TermId *ids, int64 count)
{
    sort_ids(ids, count);
}

int64
ids_sort_distinct(TermId *ids, int64 count)
{
    int64 kept = 0;

    sort_ids(ids, count);
    for (int64 i = 0; i < count; i++)
        if (kept == 0 || ids[i] != ids[kept - 1])
            ids[kept++] = ids[i];
    return kept;
}

IdSet *
id_set_create(MemoryContext memory)
{
    IdSet *set = MemoryContextAlloc(memory, sizeof(IdSet));

    *set = (IdSet){{memory}, .is_frugal = true};
    return set;
}

void
id_set_clear(IdSet *set)
{
    id_map_clear(&set->words);
    if (set->bits != NULL)
        pfree(set->bits);
    *set = (IdSet){set->words, .is_frugal = set->is_frugal};
}

void
id_set_free(IdSet *set)
{
    id_map_free(&set->words);
    id_set_clear(set);
    pfree(set);
}

static pg_attribute_always_inline int64 *
hashed_word(IdSet *set, uint64 number)
{
    if (set->words.count == set->words.capacity)
        id_map_grow(&set->words, !set->is_frugal);
    return id_map_enter(&set->words, number);
}

/* Gives the array room for twice the highest place, and moves the words that then fit into it. */
static void
widen_array(IdSet *set, TermId base, uint64 highest)
{
    IdMap old = set->words;
    uint64 count = 2 * highest / ID_WORD_BITS + 1;
    uint64 *bits = MemoryContextAllocZero(old.memory, count * sizeof(uint64));

    if (set->bits != NULL)
    {
        memcpy(bits, set->bits, set->span / BITS_PER_BYTE);
        pfree(set->bits);
    }
    *set = (IdSet){{old.memory}, 0, base, count * ID_WORD_BITS, bits, set->is_frugal};
    for (const IdMapEntry *word = old.entries; word < old.entries + old.count; word++)
    {
        uint64 position = word->term - base / ID_WORD_BITS;

        CHECK_FOR_INTERRUPTS();
        if (position < count)
            bits[position] = word->count;
        else
        {
            *hashed_word(set, word->term) = word->count;
            set->hashed += pg_popcount64(word->count);
        }
    }
    id_map_free(&old);
}

/* Widens the array to the ids in the first one's neighbourhood, if that costs little for each. */
static void
consider_array(IdSet *set)
{
    const IdMap *words = &set->words;
    TermRange near =
        term_neighbourhood(set->span != 0 ? set->base : words->entries[0].term * ID_WORD_BITS);
    uint64 affordable = set->is_frugal ? set->span + (uint64) words->count * BITS_FOR_A_WORD
                                       : Max(set->hashed * BITS_FOR_AN_ID, set->span * 4);
    uint64 highest = 0;

    for (uint32 i = 0; i < words->count; i++)
    {
        TermId last = words->entries[i].term * ID_WORD_BITS + ID_WORD_BITS - 1;

        if (last >= near.first && last <= near.last)
            highest = Max(highest, last - near.first);
    }
    if (highest >= set->span && highest <= Min(affordable, ARRAY_LIMIT))
        widen_array(set, near.first, highest);
}

bool
id_set_add_hashed(IdSet *set, uint64 id)
{
    uint64 *word = (uint64 *) hashed_word(set, id / ID_WORD_BITS);
    uint64 bit = UINT64CONST(1) << id % ID_WORD_BITS;

    if ((*word & bit) != 0)
        return false;
    *word |= bit;
    if (++set->hashed >= FIRST_REVIEW && (set->hashed & (set->hashed - 1)) == 0)
        consider_array(set);
    return true;
}
