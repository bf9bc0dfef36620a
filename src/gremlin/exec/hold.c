/* hold.c: copies traversers off the stack, and merges equal ones. */
#include "graticule.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "gremlin/exec/hold.h"
#include "gremlin/exec/operator.h"
#include "gremlin/exec/pipeline.h"

typedef struct HoldSlot
{
    uint32 hash;
    uint32 item; /* one more than its position, or zero */
} HoldSlot;

static MemoryContext
keeper_memory(Keeper *keeper)
{
    if (keeper->memory == NULL)
        keeper->memory = AllocSetContextCreate(keeper->stage->run->memory, "Gremlin traversers",
                                               ALLOCSET_DEFAULT_SIZES);
    return keeper->memory;
}

Value
keeper_value(Keeper *keeper, Value value)
{
    return value_is_self_contained(value) ? value : value_copy_to(keeper_memory(keeper), value);
}

static void
keeper_clear(Keeper *keeper)
{
    if (keeper->memory != NULL)
        MemoryContextReset(keeper->memory);
    keeper->id = 0;
}

static inline uint32
hash_value(Value value)
{
    return value.type == VALUE_VERTEX ? (uint32) term_hash(value.vertex) : value_hash(value);
}

/* A copy on a path has no use for a bulk, so it holds the hash of the path up to it there. */
static inline uint32
hash_past(const Keeper *keeper, const Traverser *past)
{
    if (past == NULL)
        return 0;
    return past->owner == keeper->id ? (uint32) past->bulk : murmurhash32((uintptr_t) past);
}

/* The traverser that the enclosing child runs for. It and its past outlive the keeper's copies. */
static const Traverser *
enclosing_start(const Keeper *keeper)
{
    for (Stage *stage = keeper->stage; !keeper->lasting && stage != NULL;
         stage = stage->pipeline->parent)
        if (stage->pipeline->start != NULL)
            return stage->pipeline->start;
    return NULL;
}

/* The keeper's copy of a traverser on a path, or NULL. */
static inline Traverser *
known_copy(const Keeper *keeper, Traverser *past)
{
    return past->owner == keeper->id ? past : past->copied_by == keeper->id ? past->copy : NULL;
}

/* Copies from the newest object back, with each copy pointing forward until the end is known. */
static Traverser *
keep_past(Keeper *keeper, Traverser *past)
{
    bool whole = (keeper->history & (HISTORY_PATH | HISTORY_PREVIOUS)) != 0;
    const Traverser *start = keeper->start != NULL ? keeper->start : enclosing_start(keeper);
    Traverser *oldest = NULL;

    if (keeper->id == 0)
        keeper->id = ++keeper->stage->run->keepers;
    for (; past != NULL && known_copy(keeper, past) == NULL; past = past->previous)
    {
        if (start != NULL && (past == start || past == start->previous))
            break;
        if (past->labels == NULL && !whole)
            continue;

        Traverser *copy = MemoryContextAlloc(keeper_memory(keeper), sizeof(Traverser));
        *copy = (Traverser){
            keeper_value(keeper, past->value), 0, oldest, past->labels, NULL, keeper->id};
        past->copied_by = keeper->id;
        past->copy = copy;
        oldest = copy;
    }
    if (past != NULL && known_copy(keeper, past) != NULL)
        past = known_copy(keeper, past);
    while (oldest != NULL)
    {
        Traverser *newer = oldest->previous;

        oldest->previous = past;
        oldest->bulk = hash_combine(hash_past(keeper, past), hash_value(oldest->value));
        past = oldest;
        oldest = newer;
    }
    return past;
}

static inline Traverser *
kept_past(Keeper *keeper, Traverser *traverser)
{
    Traverser *past = traverser->previous;

    if (keeper->history == 0 || past == NULL)
        return NULL;

    Traverser *copy = keeper->id == 0 ? NULL : known_copy(keeper, past);
    return copy != NULL ? copy : keep_past(keeper, past);
}

static const Value *
keep_sack(Keeper *keeper, Value sack)
{
    Value *copy = MemoryContextAlloc(keeper_memory(keeper), sizeof(Value));

    *copy = keeper_value(keeper, sack);
    return copy;
}

static inline Traverser
copy_with_past(Keeper *keeper, const Traverser *traverser, Traverser *past)
{
    return (Traverser){keeper_value(keeper, traverser->value), traverser->bulk, past,
                       keeper->history == 0 ? NULL : traverser->labels,
                       traverser->sack == NULL ? NULL : keep_sack(keeper, *traverser->sack)};
}

Hold
hold_make(Stage *stage, bool merges)
{
    Keeper *keeper = palloc(sizeof(Keeper));

    *keeper = (Keeper){stage, stage->step->history};
    return (Hold){keeper, merges};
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

static void
grow_slots(Hold *hold)
{
    HoldSlot *old = hold->slots;
    uint32 old_count = hold->slot_count;

    hold->slot_count = old_count == 0 ? 32 : old_count * 2;
    memory_limit_reserve(hold->slot_count * sizeof(HoldSlot));
    hold->slots = MemoryContextAllocZero(hold->keeper->stage->run->memory,
                                         hold->slot_count * sizeof(HoldSlot));
    for (uint32 i = 0; i < old_count; i++)
    {
        uint32 position = old[i].hash;

        if (old[i].item == 0)
            continue;
        while (hold->slots[position & (hold->slot_count - 1)].item != 0)
            position++;
        hold->slots[position & (hold->slot_count - 1)] = old[i];
    }
    if (old != NULL)
        pfree(old);
}

static void
merge_into(Keeper *keeper, Traverser *item, const Traverser *other)
{
    const Run *run = keeper->stage->run;

    if (!run->without_bulk)
        item->bulk = bulk_add(item->bulk, other->bulk);
    if (!value_is_null(run->sack_merger))
        item->sack =
            keep_sack(keeper, operator_apply(run->sack_merger.token, traverser_sack(run, item),
                                             traverser_sack(run, other)));
}

/* Merges the traverser into an equal item, or else notes that it will be the next item. */
static bool
try_merge(Hold *hold, const Traverser *traverser, const Traverser *past)
{
    Keeper *keeper = hold->keeper;
    uint32 hash = hash_value(traverser->value) ^ hash_past(keeper, past) * 0x9E3779B1;

    if (hold->count * 2 >= hold->slot_count)
        grow_slots(hold);
    for (uint32 position = hash;; position++)
    {
        HoldSlot *slot = &hold->slots[position & (hold->slot_count - 1)];

        if (slot->item == 0)
        {
            *slot = (HoldSlot){hash, hold->count + 1};
            return false;
        }

        Traverser *item = &hold->items[slot->item - 1];
        if (slot->hash == hash && same_value(item->value, traverser->value) &&
            (keeper->history == 0 ||
             (item->labels == traverser->labels && same_past(item->previous, past))))
        {
            merge_into(keeper, item, traverser);
            return true;
        }
    }
}

bool
hold_add(Hold *hold, Traverser *traverser)
{
    Run *run = hold->keeper->stage->run;
    Traverser *past = kept_past(hold->keeper, traverser);

    /* Sacks keep their traversers apart, unless there is a way to merge them. */
    if (hold->merges &&
        (value_is_null(traverser_sack(run, traverser)) || !value_is_null(run->sack_merger)) &&
        try_merge(hold, traverser, past))
        return false;
    if (unlikely(hold->count == hold->capacity))
    {
        MemoryContext caller = MemoryContextSwitchTo(run->memory);

        hold->items = array_grow(hold->items, &hold->capacity, hold->count + 1, sizeof(Traverser));
        MemoryContextSwitchTo(caller);
    }
    hold->items[hold->count++] = copy_with_past(hold->keeper, traverser, past);
    return true;
}

void
hold_empty(Hold *hold)
{
    if (hold->slots != NULL && hold->count > 0)
    {
        if (hold->count < hold->slot_count / 64)
        {
            pfree(hold->slots);
            hold->slots = NULL;
            hold->slot_count = 0;
        }
        else
            memset(hold->slots, 0, hold->slot_count * sizeof(HoldSlot));
    }
    hold->count = 0;
}

void
hold_clear(Hold *hold)
{
    hold_empty(hold);
    keeper_clear(hold->keeper);
}

bool
hold_push_all(Hold *hold, Stage *target)
{
    for (int64 i = 0; i < hold->count; i++)
    {
        query_tick();
        if (!target->push(target, &hold->items[i]))
            return false;
    }
    return true;
}

bool
hold_release(Hold *hold)
{
    bool more = hold_push_all(hold, hold->keeper->stage->next);

    hold_clear(hold);
    return more;
}
