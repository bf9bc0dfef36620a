/* grouping.c: groupCount() and tree(), and what they share with group(). */
#include "graticule.h"

#include "gremlin/steps/grouping.h"
#include "gremlin/steps/steps.h"
#include "value/id_map.h"

bool
grouping_is_side_effect(const Stage *stage)
{
    return stage->step->count > 0;
}

void
grouping_start(Stage *stage, ValueType type)
{
    Grouping *grouping = stage->state;

    if (!grouping_is_side_effect(stage))
        return;
    effect_start(&grouping->effect, stage, VALUE_OF(type, .map = map_create(0)));
    if (!value_is_map(grouping->effect.side_effect->value))
        fail(ERRCODE_INVALID_PARAMETER_VALUE, "the side effect of %s must be a map",
             step_to_cstring(stage->step));
    grouping->effect.side_effect->shared_as_map = true;
}

MemoryContext
grouping_memory(Stage *stage)
{
    return grouping_is_side_effect(stage) ? stage->run->memory : stage_memory(stage);
}

ValueMap *
grouping_map(Stage *stage)
{
    Grouping *grouping = stage->state;

    if (grouping_is_side_effect(stage))
        return grouping->effect.side_effect->value.map;
    if (value_is_null(grouping->map))
        grouping->map = value_map(map_create_in(stage_memory(stage)));
    return grouping->map.map;
}

bool
grouping_pass(Stage *stage, Traverser *traverser)
{
    return !grouping_is_side_effect(stage) || effect_hold(stage->state, traverser);
}

void
grouping_reset(Stage *stage)
{
    ((Grouping *) stage->state)->map = value_null();
    if (grouping_is_side_effect(stage))
        effect_reset(stage);
}

typedef struct GroupCount
{
    Grouping grouping;
    Child *by;
    IdMap terms; /* keys that are counted undecoded */
    bool of_vertices;
} GroupCount;

static void
group_count_create(Stage *stage)
{
    STAGE_STATE(GroupCount, count, stage);

    grouping_start(stage, VALUE_MAP);
    count->by = child_from_only_by(stage, "GroupCount");
    count->terms.memory = stage->run->memory;
    count->of_vertices = child_is_identity(count->by);
}

static void
add_count(Stage *stage, Value key, int64 more)
{
    Value *slot = map_slot_in(grouping_map(stage), grouping_memory(stage), key);

    if (!value_is_null(*slot) && !value_is_integer(*slot))
        fail(ERRCODE_DATA_EXCEPTION, "groupCount() cannot add to %s", value_type_name(slot->type));
    *slot = value_long(bulk_add(value_is_null(*slot) ? 0 : slot->integer, more));
}

static bool
group_count_push(Stage *stage, Traverser *traverser)
{
    GroupCount *count = stage->state;
    Value key = traverser->value;
    TermId term = key.vertex;

    if (grouping_is_side_effect(stage))
        add_count(stage, child_require(count->by, traverser), traverser->bulk);
    else if (count->of_vertices ? key.type == VALUE_VERTEX
                                : child_first_term(count->by, key, &term))
    {
        int64 *sum = term == TERM_NONE ? NULL : id_map_enter(&count->terms, term);

        if (sum != NULL)
            *sum = bulk_add(*sum, traverser->bulk);
    }
    else if (child_first(count->by, traverser, &key))
        add_count(stage, key, traverser->bulk);
    return grouping_pass(stage, traverser);
}

static void
group_count_reset(Stage *stage)
{
    id_map_clear(&((GroupCount *) stage->state)->terms);
    grouping_reset(stage);
}

static void
group_count_finish(Stage *stage)
{
    GroupCount *count = stage->state;

    for (uint32 i = 0; i < count->terms.count; i++)
    {
        IdMapEntry entry = count->terms.entries[i];

        query_tick();
        add_count(stage,
                  count->of_vertices ? value_vertex(entry.term)
                                     : value_read_term(&stage->run->terms, entry.term),
                  entry.count);
    }
    if (grouping_is_side_effect(stage))
        effect_finish(stage);
    else
        stage_emit_new(stage, value_map(grouping_map(stage)));
    group_count_reset(stage);
}

typedef struct Tree
{
    Grouping grouping;
    ByRing ring;
} Tree;

static void
tree_create(Stage *stage)
{
    STAGE_STATE(Tree, tree, stage);

    grouping_start(stage, VALUE_TREE);
    tree->ring = by_ring_create(stage);
}

static bool
tree_push(Stage *stage, Traverser *traverser)
{
    Tree *tree = stage->state;
    const ValueList *objects = traverser_path(traverser).list;
    ValueMap *level = grouping_map(stage);
    Value key;

    for (int i = 0; i < objects->count; i++)
    {
        if (!child_first_of(by_ring_at(tree->ring, i), objects->items[i], &key))
            continue;

        Value *slot = map_slot_in(level, grouping_memory(stage), key);
        if (slot->type != VALUE_TREE)
            *slot = value_tree(map_create_in(grouping_memory(stage)));
        level = slot->map;
    }
    return grouping_pass(stage, traverser);
}

static void
tree_finish(Stage *stage)
{
    if (grouping_is_side_effect(stage))
        effect_finish(stage);
    else
        stage_emit_new(stage, value_tree(grouping_map(stage)));
    grouping_reset(stage);
}

const StepDef grouping_steps[] = {
    {"groupCount", "s?", STEP_BARRIER | STEP_REDUCES | STEP_KEYED | STEP_ANY_ORDER, "by",
     group_count_create, group_count_push, .finish = group_count_finish,
     .reset = group_count_reset},
    {"tree", "s?", STEP_BARRIER | STEP_REDUCES | STEP_KEYED | STEP_READS_PATH, "by", tree_create,
     tree_push, .finish = tree_finish, .reset = grouping_reset},
    {0},
};
