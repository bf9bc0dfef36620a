/* nearest_rows.c: keeps the best rows of a search in a heap, whose worst bounds the search. */
#include "graticule.h"

#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "geometry/join/nearest_rows.h"

static int
compare_tie_key(PairTest *test, TieKey *key, const Row *a, const Row *b)
{
    ExprContext *context = test->tree_side.context;
    bool nulls[2];
    Datum values[2];

    for (int i = 0; i < 2; i++)
    {
        pair_test_load(test, NULL, i == 0 ? a : b);
        values[i] = ExecEvalExpr(key->value, context, &nulls[i]);
        if (!nulls[i] && !key->by_value)
            values[i] = datumCopy(values[i], false, key->length);
    }
    return ApplySortComparator(values[0], nulls[0], values[1], nulls[1], &key->order);
}

static pg_noinline int
break_tie(NearestRows *nearest, const Row *a, const Row *b)
{
    ExprContext *context = nearest->test->tree_side.context;
    int order = 0;

    ResetExprContext(context);

    MemoryContext outer = MemoryContextSwitchTo(context->ecxt_per_tuple_memory);

    for (int i = 0; i < nearest->tie_key_count && order == 0; i++)
        order = compare_tie_key(nearest->test, &nearest->tie_keys[i], a, b);
    MemoryContextSwitchTo(outer);
    return order;
}

static inline bool
comes_before(NearestRows *nearest, Neighbour a, Neighbour b)
{
    return a.distance != b.distance ? a.distance < b.distance
                                    : break_tie(nearest, a.row, b.row) < 0;
}

static void
add_to_heap(NearestRows *nearest, Neighbour added)
{
    Neighbour *heap = nearest->found;
    uint32 place = nearest->count++;

    for (; place > 0 && comes_before(nearest, heap[(place - 1) / 2], added);
         place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = added;
}

/* In a heap of so many. */
static void
replace_worst(NearestRows *nearest, Neighbour added, uint32 count)
{
    Neighbour *heap = nearest->found;
    uint32 place = 0;

    for (uint32 child = 1; child < count; place = child, child = 2 * child + 1)
    {
        child += child + 1 < count && comes_before(nearest, heap[child], heap[child + 1]);
        if (!comes_before(nearest, added, heap[child]))
            break;
        heap[place] = heap[child];
    }
    heap[place] = added;
}

void
nearest_rows_offer(NearestRows *nearest, const Row *row)
{
    NearSearch *search = &nearest->search;
    Neighbour next = {.row = row};

    if (!pair_test_measure(nearest->test, nearest->probe, next.row, search->reach, &next.distance))
        return;
    if (nearest->count < nearest->wanted)
        add_to_heap(nearest, next);
    else if (comes_before(nearest, next, nearest->found[0]))
        replace_worst(nearest, next, nearest->count);
    if (nearest->count < nearest->wanted)
        return;
    search->reach = nearest->found[0].distance;
    if (search->reach == 0 && nearest->tie_key_count == 0)
        search->reach = -1;
}

static void
visit_row(NearSearch *search, uint32 item)
{
    NearestRows *nearest = (NearestRows *) search;

    nearest_rows_offer(nearest, nearest->test->tree.rows[item]);
}

void
nearest_rows_init(NearestRows *nearest, PairTest *test, PlanState *node, List *tie_keys,
                  List *orders)
{
    *nearest = (NearestRows){{.visit = visit_row},
                             test,
                             palloc0(list_length(tie_keys) * sizeof(TieKey)),
                             list_length(tie_keys)};
    for (int i = 0; i < nearest->tie_key_count; i++)
    {
        TieKey *key = &nearest->tie_keys[i];
        Node *value = list_nth(tie_keys, i);

        key->value = ExecInitExpr((Expr *) value, node);
        get_typlenbyval(exprType(value), &key->length, &key->by_value);
        key->order.ssup_cxt = CurrentMemoryContext;
        key->order.ssup_collation = exprCollation(value);
        key->order.ssup_nulls_first = list_nth_int(orders, 2 * i + 1);
        PrepareSortSupportFromOrderingOp((Oid) list_nth_int(orders, 2 * i), &key->order);
    }
}

void
nearest_rows_begin(NearestRows *nearest, const Row *probe, uint32 wanted, double radius)
{
    nearest->probe = probe;
    nearest->wanted = wanted;
    nearest->found = arena_alloc(&nearest->test->batch, wanted * sizeof(Neighbour));
    nearest->next = nearest->count = 0;
    nearest->search.probe = probe->box;
    nearest->search.reach = radius;
}

void
nearest_rows_search_tree(NearestRows *nearest)
{
    near_search(&nearest->search, &nearest->test->tree.tree);
}

void
nearest_rows_sort(NearestRows *nearest)
{
    for (uint32 count = nearest->count; count > 1; count--)
    {
        Neighbour worst = nearest->found[0];

        CHECK_FOR_INTERRUPTS();
        replace_worst(nearest, nearest->found[count - 1], count - 1);
        nearest->found[count - 1] = worst;
    }
}

bool
nearest_rows_next(NearestRows *nearest)
{
    if (nearest->next == nearest->count)
        return false;
    pair_test_load(nearest->test, NULL, nearest->found[nearest->next++].row);
    return true;
}
