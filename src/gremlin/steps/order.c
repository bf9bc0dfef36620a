/* order.c: order(), which keeps only the best so far when a limit follows. */
#include "graticule.h"

#include "utils/memutils.h"

#include "gremlin/exec/traverser_set.h"
#include "gremlin/steps/accessors.h"
#include "gremlin/steps/lookahead.h"
#include "gremlin/steps/random.h"
#include "gremlin/steps/steps.h"

#define FEWEST_BEFORE_PRUNING 32

/* The first key lies in the row, and decides most comparisons. */
typedef struct Row
{
    Value key;
    Value *more_keys;
    int64 position; /* of its traverser or item, which makes the sort stable */
} Row;

typedef struct Ordering
{
    const TermReader *terms;
    int count; /* of keys */
    Child **children;
    bool *descending;
    bool shuffles;
    Random random;
    Value *keys; /* of the traverser at hand */

    TraverserSet held;
    Row *rows;
    int64 row_count;
    int64 row_capacity;
    int64 wanted; /* zero for all */
    bool pruned;  /* the first wanted rows are sorted, and the last of them is the one to beat */
} Ordering;

static inline int
compare_keys(const Ordering *ordering, int position, Value left, Value right)
{
    int order;

    if (value_is_integer(left) && value_is_integer(right))
        order = (left.integer > right.integer) - (left.integer < right.integer);
    else if (left.type == VALUE_DOUBLE && right.type == VALUE_DOUBLE &&
             (left.real < right.real || left.real > right.real))
        order = left.real < right.real ? -1 : 1;
    else
        order = value_order(left, right, ordering->terms);
    return ordering->descending[position] ? (order < 0) - (order > 0) : order;
}

static inline int
compare_rows(const Row *left, const Row *right, const Ordering *ordering)
{
    int order = compare_keys(ordering, 0, left->key, right->key);

    for (int i = 1; order == 0 && i < ordering->count; i++)
        order = compare_keys(ordering, i, left->more_keys[i - 1], right->more_keys[i - 1]);
    return order != 0 ? order
                      : (left->position > right->position) - (left->position < right->position);
}

#define ST_SORT sort_rows
#define ST_ELEMENT_TYPE Row
#define ST_COMPARE_ARG_TYPE const Ordering
#define ST_COMPARE(left, right, ordering) compare_rows(left, right, ordering)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static void
arrange(Ordering *ordering)
{
    Row *rows = ordering->rows;

    if (!ordering->shuffles)
        sort_rows(rows, ordering->row_count, ordering);
    for (int64 left = ordering->row_count; ordering->shuffles && left > 1; left--)
    {
        int other = random_below(&ordering->random, left);
        Row row = rows[other];

        rows[other] = rows[left - 1];
        rows[left - 1] = row;
    }
}

/* A shuffle counts only as the last by(). */
static void
order_create(Stage *stage)
{
    STAGE_STATE(Ordering, ordering, stage);
    List *modulators = step_modulators(stage->step, "by");
    int most = Max(list_length(modulators), 1);
    Run *run = stage->run;

    ordering->terms = &run->terms;
    ordering->children = palloc(most * sizeof(Child *));
    ordering->descending = palloc(most * sizeof(bool));
    ordering->keys = palloc(most * sizeof(Value));
    for (int i = 0; i < most; i++)
    {
        const Step *by = modulators == NIL ? NULL : list_nth(modulators, i);
        Token order = by == NULL ? TOKEN_ORDER_ASC : step_order(by);

        ordering->shuffles = order == TOKEN_ORDER_SHUFFLE;
        if (ordering->shuffles && i < most - 1)
            continue;
        ordering->descending[ordering->count] = order == TOKEN_ORDER_DESC;
        ordering->children[ordering->count++] = child_from_by(stage, by);
    }
    if (ordering->shuffles)
        ordering->random = random_start(run);
    ordering->held =
        traverser_set_make(stage, !value_is_null(run->seed) || !value_is_null(run->sack_merger));
    if (!ordering->held.merges &&
        (step_flags_within(stage->step) & (STEP_SIDE_EFFECT | STEP_WRITES)) == 0)
        ordering->wanted = stage_wanted(stage);
    ordering->rows = array_grow(NULL, &ordering->row_capacity, 1, sizeof(Row));
}

/* False if a by() has no result, or if the traverser cannot be among the wanted. */
static inline bool
find_keys(Ordering *ordering, Traverser *traverser, const Row *to_beat)
{
    for (int i = 0; i < ordering->count; i++)
    {
        if (!child_first(ordering->children[i], traverser, &ordering->keys[i]))
            return false;
        if (to_beat == NULL)
            continue;

        int order = compare_keys(ordering, i, ordering->keys[i],
                                 i == 0 ? to_beat->key : to_beat->more_keys[i - 1]);
        if (order > 0)
            return false;
        if (order < 0)
            to_beat = NULL;
    }
    return to_beat == NULL;
}

bool
order_has_keys(const Stage *stage, Value value)
{
    Traverser start = traverser_start(value);

    return find_keys(stage->state, &start, NULL);
}

static void
add_row(Ordering *ordering, MemoryContext memory, int64 position)
{
    Row row = {value_copy_to(memory, ordering->keys[0]), NULL, position};

    if (ordering->count > 1)
        row.more_keys = MemoryContextAlloc(memory, (ordering->count - 1) * sizeof(Value));
    for (int i = 1; i < ordering->count; i++)
        row.more_keys[i - 1] = value_copy_to(memory, ordering->keys[i]);
    if (ordering->row_count == ordering->row_capacity)
        ordering->rows = array_grow(ordering->rows, &ordering->row_capacity,
                                    ordering->row_count + 1, sizeof(Row));
    ordering->rows[ordering->row_count++] = row;
}

/* Drops the rows that cannot be among the wanted, with their traversers. */
static void
prune(Ordering *ordering)
{
    Traverser *best =
        MemoryContextAllocHuge(CurrentMemoryContext, ordering->wanted * sizeof(Traverser));

    arrange(ordering);
    for (int64 i = 0; i < ordering->wanted; i++)
    {
        best[i] = ordering->held.items[ordering->rows[i].position];
        ordering->rows[i].position = i;
    }
    memcpy(ordering->held.items, best, ordering->wanted * sizeof(Traverser));
    pfree(best);
    ordering->held.count = ordering->row_count = ordering->wanted;
    ordering->pruned = true;
}

static bool
order_push(Stage *stage, Traverser *traverser)
{
    Ordering *ordering = stage->state;

    if (!find_keys(ordering, traverser,
                   ordering->pruned ? &ordering->rows[ordering->wanted - 1] : NULL))
        return true;
    if (traverser_set_add(&ordering->held, traverser))
        add_row(ordering, stage_memory(stage), ordering->held.count - 1);
    if (ordering->wanted > 0 && ordering->row_count >= FEWEST_BEFORE_PRUNING &&
        ordering->row_count / 2 >= ordering->wanted)
        prune(ordering);
    return true;
}

static void
order_reset(Stage *stage)
{
    Ordering *ordering = stage->state;

    traverser_set_clear(&ordering->held);
    ordering->row_count = 0;
    ordering->pruned = false;
}

static void
order_finish(Stage *stage)
{
    Ordering *ordering = stage->state;

    arrange(ordering);
    for (int64 i = 0; i < ordering->row_count; i++)
    {
        query_tick();
        if (!stage_pass(stage, &ordering->held.items[ordering->rows[i].position]))
            break;
    }
    order_reset(stage);
    if (stage->memory != NULL)
        MemoryContextReset(stage->memory);
}

static Value
order_local(Stage *stage, Value value)
{
    Ordering *ordering = stage->state;

    if (!value_is_collection(value) && !value_is_map(value))
        return value;

    const ValueList *items = value_is_map(value) ? map_entries(value.map) : value.list;
    ordering->row_count = 0;
    for (int i = 0; i < items->count; i++)
    {
        Traverser start = traverser_start(items->items[i]);

        query_tick();
        if (find_keys(ordering, &start, NULL))
            add_row(ordering, CurrentMemoryContext, i);
    }
    arrange(ordering);

    ValueList *sorted = value_list_create(ordering->row_count);
    for (int64 i = 0; i < ordering->row_count; i++)
        value_list_add(sorted, items->items[ordering->rows[i].position]);
    return value_is_map(value) ? value_map(map_from_entries(sorted)) : value_list(sorted);
}

static const char *
order_explain(Stage *stage)
{
    const Ordering *ordering = stage->state;

    return ordering->wanted == 0 || stage->step->local
               ? NULL
               : psprintf("keeps the first " INT64_FORMAT, ordering->wanted);
}

const StepDef order_steps[] = {
    {"order", "S?", STEP_BARRIER, "by", order_create, order_push, .local = order_local,
     .finish = order_finish, .reset = order_reset, .explain = order_explain},
    {0},
};
