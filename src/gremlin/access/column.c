/* column.c: reads the values of one key in order, to count them or to find the extreme ones. */
#include "graticule.h"

#include "gremlin/access/column.h"
#include "store/model/temporal_terms.h"
#include "store/cursor.h"
#include "store/model/elements.h"

/* The leaders are not looked for among more than this share of a column. */
#define LEADING_SHARE 8

Column
column_open(Run *run, ValueType type, Value key)
{
    Fact fact = {.predicate = view_name_term(run, TAG_KEY, key)};

    return (Column){run, type, fact.predicate, graph_count(run->graph, ORDER_POSX, &fact, 1)};
}

static inline bool
is_of_type(const Column *column, TermId element)
{
    return column->type == VALUE_VERTEX ? term_is_vertex(element) : term_is_edge(element);
}

bool
column_each_run(const Column *column, const IdSet *only, bool single, RunVisitor visit,
                void *context)
{
    FactCursor *cursor = cursor_open(column->run->graph, ORDER_POSX, WANT_SUBJECT | WANT_OBJECT);
    IdSet seen = id_set_make(CurrentMemoryContext);
    TermId value = TERM_NONE;
    TermId example = TERM_NONE;
    int64 count = 0;

    cursor_seek(cursor, &(Fact){.predicate = column->key}, 1);
    for (FactBatch batch; cursor_next(cursor, &batch); query_tick())
    {
        const TermId *elements = batch.column[FACT_SUBJECT];
        const TermId *values = batch.column[FACT_OBJECT];

        for (int i = 0; i < batch.count; i++)
        {
            if (only != NULL ? !id_set_contains(only, elements[i])
                             : !is_of_type(column, elements[i]))
                continue;
            if (single && !id_set_add(&seen, elements[i]) &&
                !visit(context, values[i], 1, elements[i]))
                return false;
            if (values[i] != value)
            {
                if (count > 0 && !visit(context, value, count, example))
                    return false;
                value = values[i];
                example = elements[i];
                count = 0;
            }
            count++;
        }
    }
    return count == 0 || visit(context, value, count, example);
}

/* The value of the fact that has rank others before it in a range; it may be TERM_NONE. */
static TermId
value_at(const Column *column, FactCursor *cursor, TermRange range, int64 rank)
{
    Fact fact = {.predicate = column->key};

    cursor_seek_range(cursor, &fact, 1, range);
    cursor_advance(cursor, rank);
    return cursor_next_fact(cursor, &fact) ? fact.object : TERM_NONE;
}

static int64
count_in(const Column *column, FactCursor *cursor, TermRange range)
{
    cursor_seek_range(cursor, &(Fact){.predicate = column->key}, 1, range);
    return cursor_count(cursor);
}

/* Adds the elements in a range that pass the test, which may be NULL. */
static void
add_range(const Column *column, FactCursor *cursor, TermRange range, ElementTest test,
          void *context, IdMap *leaders)
{
    Fact fact = {.predicate = column->key};

    cursor_seek_range(cursor, &fact, 1, range);
    while (cursor_next_fact(cursor, &fact))
    {
        query_tick();
        if (is_of_type(column, fact.subject) && (test == NULL || test(context, fact.subject)))
            id_map_enter(leaders, fact.subject);
    }
}

/* Ids order as their values do only within one tag of numbers or dates, so all other values are
 * leaders. */
bool
column_leaders(const Column *column, bool descending, int64 wanted, ElementTest test, void *context,
               IdMap *leaders)
{
    FactCursor *cursor = cursor_open(column->run->graph, ORDER_POSX, 0);
    TermTag tag = term_tag(value_at(column, cursor, (TermRange){0, TERM_MAX}, column->count / 2));
    TermRange numbers = term_tag_range(tag);
    TermId variants = tag == TAG_INTEGER || tag == TAG_DECIMAL ? TERM_VARIANT_MASK
                      : tag == TAG_DATETIME                    ? TERM_OFFSET_MASK
                                                               : 0;
    int64 most = column->count / LEADING_SHARE;
    int64 count = count_in(column, cursor, numbers);

    if (tag < TAG_INTEGER || tag == TAG_FLOAT || column->count - count > most)
        return false;
    for (int64 depth = wanted; leaders->count < wanted; depth *= 4)
    {
        if (depth > most)
            return false;

        TermId last = value_at(column, cursor, numbers, descending ? count - depth : depth - 1);
        if (last == TERM_NONE)
            continue;

        TermRange best = descending ? (TermRange){last & ~variants, numbers.last}
                                    : (TermRange){numbers.first, last | variants};
        if (count_in(column, cursor, best) > most)
            return false;
        add_range(column, cursor, best, test, context, leaders);
    }
    if (count < column->count)
    {
        add_range(column, cursor, (TermRange){0, numbers.first - 1}, NULL, NULL, leaders);
        if (numbers.last < TERM_MAX)
            add_range(column, cursor, (TermRange){numbers.last + 1, TERM_MAX}, NULL, NULL, leaders);
    }
    id_map_sort(leaders);
    return true;
}
