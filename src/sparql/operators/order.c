/* order.c: ORDER BY, which under a LIMIT keeps only the rows that may still be among the first. */
#include "graticule.h"

#include "utils/memutils.h"

#include "sparql/functions/ordering.h"
#include "sparql/operators/operators.h"

/* A top-k sort lets this many rows, or as many as it wants, gather before it drops the worst. */
#define MIN_SURPLUS 64

/* The later keys of a row follow its Entry, and its columns follow them. */
typedef struct Entry
{
    int64 arrival; /* breaks ties, so that the sort is stable */
    int64 count;
    SortKey later_keys[FLEXIBLE_ARRAY_MEMBER];
} Entry;

typedef struct Item
{
    SortKey key;
    Entry *entry;
} Item;

typedef struct Order
{
    Operator base;
    int key_count;
    OrderCondition *conditions;
    int64 wanted;
    bool is_moot; /* nothing later can tell one row from another */
    Columns columns;
    TermId *row;

    MemoryContext context; /* of entries and keys */
    Item *items;
    int64 count;
    int64 capacity;
    int64 arrivals;
    int64 last_wanted; /* the item that a new row must beat, or -1 */
} Order;

static inline int
compare_keys(const Order *order, int key, const SortKey *a, const SortKey *b)
{
    return order->conditions[key].descending ? sort_key_compare(b, a) : sort_key_compare(a, b);
}

static inline int
compare_items(const Item *a, const Item *b, const Order *order)
{
    int result = compare_keys(order, 0, &a->key, &b->key);

    for (int key = 1; result == 0 && key < order->key_count; key++)
        result = compare_keys(order, key, &a->entry->later_keys[key - 1],
                              &b->entry->later_keys[key - 1]);
    if (result != 0)
        return result;
    return (a->entry->arrival > b->entry->arrival) - (a->entry->arrival < b->entry->arrival);
}

#define ST_SORT sort_items
#define ST_ELEMENT_TYPE Item
#define ST_COMPARE(a, b, order) compare_items(a, b, order)
#define ST_COMPARE_ARG_TYPE Order
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static TermId *
entry_values(const Order *order, Entry *entry)
{
    return (TermId *) &entry->later_keys[order->key_count - 1];
}

static void
free_item(const Order *order, Item *item)
{
    sort_key_free(&item->key);
    for (int key = 1; key < order->key_count; key++)
        sort_key_free(&item->entry->later_keys[key - 1]);
    pfree(item->entry);
}

static void
drop_unwanted(Order *order)
{
    int64 kept = 0;

    sort_items(order->items, order->count, order);
    for (int64 missing = order->wanted; missing > 0; kept++)
        missing -= order->items[kept].entry->count;
    while (order->count > kept)
        free_item(order, &order->items[--order->count]);
    order->last_wanted = kept - 1;
}

static inline SortKey
make_key(Order *order, int key, const TermId *row)
{
    TermId value = operator_evaluate(&order->base, order->conditions[key].expression, row);
    MemoryContext outer = MemoryContextSwitchTo(order->context);
    SortKey made = sort_key_make(order->base.execution->graph, value);

    MemoryContextSwitchTo(outer);
    return made;
}

static void
keep_row(Order *order, SortKey first_key, const TermId *row, int64 count)
{
    Size size = offsetof(Entry, later_keys) + (order->key_count - 1) * sizeof(SortKey) +
                order->columns.count * sizeof(TermId);
    Item item = {first_key, MemoryContextAlloc(order->context, size)};

    query_tick();
    item.entry->arrival = order->arrivals++;
    item.entry->count = count;
    for (int key = 1; key < order->key_count; key++)
        item.entry->later_keys[key - 1] = make_key(order, key, row);
    if (order->last_wanted >= 0 &&
        compare_items(&item, &order->items[order->last_wanted], order) > 0)
    {
        free_item(order, &item);
        return;
    }
    columns_read(order->columns, row, entry_values(order, item.entry));
    order->items = array_grow(order->items, &order->capacity, order->count + 1, sizeof(Item));
    order->items[order->count++] = item;
    if (order->wanted != NO_LIMIT &&
        order->count - order->wanted >= Max(order->wanted, MIN_SURPLUS))
        drop_unwanted(order);
}

static bool
order_push(Operator *self, TermId *row, int64 count)
{
    Order *order = (Order *) self;

    if (order->is_moot)
        return operator_emit(self, row, count);

    SortKey key = make_key(order, 0, row);

    if (order->last_wanted >= 0 &&
        compare_keys(order, 0, &key, &order->items[order->last_wanted].key) > 0)
        sort_key_free(&key);
    else
        keep_row(order, key, row, count);
    return true;
}

static void
order_finish(Operator *self)
{
    Order *order = (Order *) self;

    if (order->count == 0)
        return;
    sort_items(order->items, order->count, order);
    for (int64 i = 0; i < order->count; i++)
    {
        Entry *entry = order->items[i].entry;

        query_tick();
        columns_write(order->columns, order->row, entry_values(order, entry));
        if (!operator_emit(self, order->row, entry->count))
            break;
    }
    order->count = 0;
    order->last_wanted = -1;
    MemoryContextReset(order->context);
}

static VariableSet *
order_prepare(Operator *self)
{
    Order *order = (Order *) self;
    VariableSet *needed = bms_copy(self->needed);

    order->is_moot = self->execution->optimize && bms_is_empty(needed);
    order->columns = columns_of(needed);
    order->row = execution_new_row(self->execution);
    for (int key = 0; !order->is_moot && key < order->key_count; key++)
        needed = expression_add_variables(needed, order->conditions[key].expression);
    return needed;
}

static const char *
order_note(const Operator *self)
{
    const Order *order = (const Order *) self;

    if (order->is_moot)
        return "skipped";
    return order->wanted == NO_LIMIT ? NULL : psprintf("top %lld", (long long) order->wanted);
}

static const OperatorClass order_class = {"Order", order_push, order_prepare, order_finish,
                                          order_note};

Operator *
order_create(List *conditions, int64 wanted)
{
    Order *order = operator_create(&order_class, sizeof(Order));

    order->key_count = list_length(conditions);
    order->conditions = palloc(order->key_count * sizeof(OrderCondition));
    for (int key = 0; key < order->key_count; key++)
        order->conditions[key] = *(OrderCondition *) list_nth(conditions, key);
    order->wanted = wanted == 0 ? 1 : wanted;
    order->last_wanted = -1;
    order->context =
        AllocSetContextCreate(CurrentMemoryContext, "SPARQL sort", ALLOCSET_DEFAULT_SIZES);
    return &order->base;
}
