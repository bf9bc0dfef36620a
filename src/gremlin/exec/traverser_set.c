/* traverser_set.c: copies traversers off the stack, and merges equal ones. */
#include "graticule.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "gremlin/exec/combine.h"
#include "gremlin/exec/pipeline.h"
#include "gremlin/exec/traverser_set.h"

static MemoryContext
arena_memory(TraverserArena *arena)
{
    if (arena->memory == NULL)
        arena->memory = AllocSetContextCreate(arena->stage->run->memory, "Gremlin traversers",
                                              ALLOCSET_DEFAULT_SIZES);
    return arena->memory;
}

Value
arena_value(TraverserArena *arena, Value value)
{
    return value_is_self_contained(value) ? value : value_copy_to(arena_memory(arena), value);
}

static void
arena_clear(TraverserArena *arena)
{
    if (arena->memory != NULL)
        MemoryContextReset(arena->memory);
    arena->id = 0;
}

static inline uint32
hash_value(Value value)
{
    return value.type == VALUE_VERTEX ? (uint32) term_hash(value.vertex) : value_hash(value);
}

/* A copy on a path has no use for a bulk, so it holds the hash of the path up to it there. */
static inline uint32
hash_past(const TraverserArena *arena, const Traverser *past)
{
    if (past == NULL)
        return 0;
    return past->owner == arena->id ? (uint32) past->bulk : murmurhash32((uintptr_t) past);
}

/* The traverser that the enclosing child runs for. It and its past outlive the arena's copies. */
static const Traverser *
enclosing_start(const TraverserArena *arena)
{
    for (Stage *stage = arena->stage; !arena->lasting && stage != NULL;
         stage = stage->pipeline->parent)
        if (stage->pipeline->start != NULL)
            return stage->pipeline->start;
    return NULL;
}

/* The arena's copy of a traverser on a path, or NULL. */
static inline Traverser *
known_copy(const TraverserArena *arena, Traverser *past)
{
    return past->owner == arena->id ? past : past->copied_by == arena->id ? past->copy : NULL;
}

/* Copies from the newest object back, with each copy pointing forward until the end is known. */
static Traverser *
keep_past(TraverserArena *arena, Traverser *past)
{
    bool whole = (arena->history & (HISTORY_PATH | HISTORY_PREVIOUS)) != 0;
    const Traverser *start = arena->start != NULL ? arena->start : enclosing_start(arena);
    Traverser *oldest = NULL;

    if (arena->id == 0)
        arena->id = ++arena->stage->run->arenas;
    for (; past != NULL && known_copy(arena, past) == NULL; past = past->previous)
    {
        if (start != NULL && (past == start || past == start->previous))
            break;
        if (past->labels == NULL && !whole)
            continue;

        Traverser *copy = MemoryContextAlloc(arena_memory(arena), sizeof(Traverser));
        *copy =
            (Traverser){arena_value(arena, past->value), 0, oldest, past->labels, NULL, arena->id};
        past->copied_by = arena->id;
        past->copy = copy;
        oldest = copy;
    }
    if (past != NULL && known_copy(arena, past) != NULL)
        past = known_copy(arena, past);
    while (oldest != NULL)
    {
        Traverser *newer = oldest->previous;

        oldest->previous = past;
        oldest->bulk = hash_combine(hash_past(arena, past), hash_value(oldest->value));
        past = oldest;
        oldest = newer;
    }
    return past;
}

static inline Traverser *
kept_past(TraverserArena *arena, Traverser *traverser)
{
    Traverser *past = traverser->previous;

    if (arena->history == 0 || past == NULL)
        return NULL;

    Traverser *copy = arena->id == 0 ? NULL : known_copy(arena, past);
    return copy != NULL ? copy : keep_past(arena, past);
}

static const Value *
keep_sack(TraverserArena *arena, Value sack)
{
    Value *copy = MemoryContextAlloc(arena_memory(arena), sizeof(Value));

    *copy = arena_value(arena, sack);
    return copy;
}

static inline Traverser
copy_with_past(TraverserArena *arena, const Traverser *traverser, Traverser *past)
{
    return (Traverser){arena_value(arena, traverser->value), traverser->bulk, past,
                       arena->history == 0 ? NULL : traverser->labels,
                       traverser->sack == NULL ? NULL : keep_sack(arena, *traverser->sack)};
}

TraverserSet
traverser_set_make(Stage *stage, bool merges)
{
    TraverserArena *arena = palloc(sizeof(TraverserArena));

    *arena = (TraverserArena){stage, stage->step->history};
    return (TraverserSet){arena, merges};
}

static inline bool
same_value(Value left, Value right)
{
    if (left.type == VALUE_VERTEX)
        return right.type == VALUE_VERTEX && left.vertex == right.vertex;
    return value_same(left, right);
}

static bool
same_past(const Traverser *left, const Traverser *right)
{
    for (; left != right; left = left->previous, right = right->previous)
        if (left == NULL || right == NULL || left->labels != right->labels ||
            !same_value(left->value, right->value))
            return false;
    return true;
}

/* A traverser, and the arena's copy of its past. */
typedef struct Arrival
{
    const Traverser *traverser;
    const Traverser *past;
} Arrival;

static inline bool
item_matches(const void *owner, uint32 position, const void *key)
{
    const TraverserSet *set = owner;
    const Arrival *arrival = key;
    const Traverser *item = &set->items[position];

    return same_value(item->value, arrival->traverser->value) &&
           (set->arena->history == 0 || (item->labels == arrival->traverser->labels &&
                                         same_past(item->previous, arrival->past)));
}

static void
merge_into(TraverserArena *arena, Traverser *item, const Traverser *other)
{
    const Run *run = arena->stage->run;

    if (!run->without_bulk)
        item->bulk = bulk_add(item->bulk, other->bulk);
    if (!value_is_null(run->sack_merger))
        item->sack =
            keep_sack(arena, combine_values(run->sack_merger.token, traverser_sack(run, item),
                                            traverser_sack(run, other)));
}

/* Merges the traverser into an equal item, or else notes that it will be the next item. */
static bool
try_merge(TraverserSet *set, const Traverser *traverser, const Traverser *past)
{
    TraverserArena *arena = set->arena;
    uint32 hash = hash_value(traverser->value) ^ hash_past(arena, past) * 0x9E3779B1;

    if (hash_index_is_full(&set->index))
        hash_index_grow(&set->index, arena->stage->run->memory);

    HashSlot *slot =
        hash_index_slot(&set->index, hash, item_matches, set, &(Arrival){traverser, past});

    if (slot->number == 0)
    {
        hash_index_fill(&set->index, slot, hash, set->count);
        return false;
    }
    merge_into(arena, &set->items[slot->number - 1], traverser);
    return true;
}

bool
traverser_set_add(TraverserSet *set, Traverser *traverser)
{
    Run *run = set->arena->stage->run;
    Traverser *past = kept_past(set->arena, traverser);

    /* Sacks keep their traversers apart, unless there is a way to merge them. */
    if (set->merges &&
        (value_is_null(traverser_sack(run, traverser)) || !value_is_null(run->sack_merger)) &&
        try_merge(set, traverser, past))
        return false;
    if (unlikely(set->count == set->capacity))
    {
        MemoryContext caller = MemoryContextSwitchTo(run->memory);

        set->items = array_grow(set->items, &set->capacity, set->count + 1, sizeof(Traverser));
        MemoryContextSwitchTo(caller);
    }
    set->items[set->count++] = copy_with_past(set->arena, traverser, past);
    return true;
}

void
traverser_set_empty(TraverserSet *set)
{
    hash_index_clear(&set->index);
    set->count = 0;
}

void
traverser_set_clear(TraverserSet *set)
{
    traverser_set_empty(set);
    arena_clear(set->arena);
}

bool
traverser_set_push_all(TraverserSet *set, Stage *target)
{
    for (int64 i = 0; i < set->count; i++)
    {
        query_tick();
        if (!target->push(target, &set->items[i]))
            return false;
    }
    return true;
}

bool
traverser_set_release(TraverserSet *set)
{
    bool more = traverser_set_push_all(set, set->arena->stage->next);

    traverser_set_clear(set);
    return more;
}
